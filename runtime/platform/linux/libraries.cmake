# What the code in this folder links to.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(wxWidgets REQUIRED COMPONENTS base)
pkg_check_modules(DESKTOP REQUIRED IMPORTED_TARGET gl x11)
target_link_libraries(runtime PRIVATE OpenSSL::Crypto ${wxWidgets_LIBRARIES})
target_link_libraries(gui PRIVATE PkgConfig::DESKTOP)
# Only this file sees wxWidgets' headers.
list(TRANSFORM wxWidgets_INCLUDE_DIRS PREPEND -isystem)
set_source_files_properties(runtime/platform/linux/encodings.cpp PROPERTIES COMPILE_OPTIONS "${wxWidgets_INCLUDE_DIRS}"
                            COMPILE_DEFINITIONS "${wxWidgets_DEFINITIONS};wxUSE_GUI=0")
