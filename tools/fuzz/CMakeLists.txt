# Compiled with the tests, so that it cannot rot. Only tools/fuzz.sh links it, with Clang.
add_library(fuzz_readers OBJECT readers.cpp)
target_link_libraries(fuzz_readers PUBLIC runtime PkgConfig::WORKBOOKS)
add_dependencies(tests fuzz_readers)
add_executable(kindred_fuzz)
target_link_libraries(kindred_fuzz PRIVATE fuzz_readers)
target_link_options(kindred_fuzz PRIVATE -fsanitize=fuzzer)
