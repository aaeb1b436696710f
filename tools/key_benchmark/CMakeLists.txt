# A program of its own, since it alone needs a window and an X server. It borrows the tests' virtual desktop.
set(borrowed end_to_end/process.cpp end_to_end/virtual_desktop.cpp support/folders.cpp)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/tests/)
add_executable(kindred_key_benchmark main.cpp ${borrowed})
set_target_properties(kindred_key_benchmark PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(kindred_key_benchmark PRIVATE KINDRED_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(kindred_key_benchmark PRIVATE gui PkgConfig::SCREEN PkgConfig::DESKTOP Xtst)
add_dependencies(tests kindred_key_benchmark)
