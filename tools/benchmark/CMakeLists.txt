# NLopt is linked by name, so that Kindred itself configures and builds without it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(kindred_benchmark ${sources})
target_compile_options(kindred_benchmark PRIVATE -O2)
target_link_libraries(kindred_benchmark PRIVATE gui hwy::hwy CLI11::CLI11 PkgConfig::SCREEN nlopt)
add_dependencies(kindred_benchmark kindred)
compile_by_folder(kindred_benchmark)
# Highway includes the one again for each instruction set. The other only reads options, and is slow to optimise.
set_source_files_properties(peak/multiply_add.cpp main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
add_dependencies(tests kindred_benchmark)
