# What `cmake --install` puts where. The program finds its files from its own place, as bin/../share/kindred, so those
# two folders are fixed and the prefix can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(generated ${PROJECT_BINARY_DIR}/packaging)
file(MAKE_DIRECTORY ${generated})

add_custom_command(OUTPUT ${generated}/kindred.1.gz DEPENDS kindred WORKING_DIRECTORY ${generated}
                   COMMAND kindred man-page > kindred.1 COMMAND gzip -9nf kindred.1)
add_custom_target(man_page ALL DEPENDS ${generated}/kindred.1.gz)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS kindred DESTINATION bin)
install(DIRECTORY ${shipped_folders} DESTINATION share/kindred)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/kindred)
install(FILES CITATION.cff DESTINATION share/kindred OPTIONAL)
install(FILES packaging/copyright DESTINATION share/doc/kindred)
file(CREATE_LINK ../../kindred/docs ${generated}/manual SYMBOLIC)
install(FILES ${generated}/manual DESTINATION share/doc/kindred)
install(FILES ${generated}/kindred.1.gz DESTINATION share/man/man1)
install(FILES packaging/kindred.desktop DESTINATION share/applications)
install(FILES packaging/kindred.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME kindred)
install(FILES packaging/completion.zsh DESTINATION share/zsh/site-functions RENAME _kindred COMPONENT zsh)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Kindred)
set_target_properties(models PROPERTIES OUTPUT_NAME kindred_models)
target_compile_features(models INTERFACE cxx_std_20)
# Users write <kindred/models/...>; the headers name each other without the prefix.
install(TARGETS models EXPORT KindredTargets INCLUDES DESTINATION include include/kindred)
install(DIRECTORY models DESTINATION include/kindred FILES_MATCHING PATTERN *.hpp PATTERN simd EXCLUDE)
install(EXPORT KindredTargets NAMESPACE Kindred:: DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/KindredConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES packaging/KindredConfig.cmake ${generated}/KindredConfigVersion.cmake DESTINATION ${package_folder})
