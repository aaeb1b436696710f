# Libraries that only the tests need are linked by name, so that Kindred configures and builds without them.

# Tests spend their time inside the libraries; optimising the tests themselves only slows the build.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC runtime)
compile_by_folder(test_support)
set_source_files_properties(support/main.cpp support/privacy.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(support/folders.cpp PROPERTIES COMPILE_DEFINITIONS KINDRED_SOURCE="${PROJECT_SOURCE_DIR}")
add_custom_target(tests)

# One program for each folder, named after it: tests/runtime/design becomes build/bin/design_tests.
function(add_suite folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
    compile_by_folder(${name}_tests)
    add_dependencies(tests ${name}_tests)
    add_test(NAME ${name} COMMAND ${name}_tests ${${name}_arguments})
    set_tests_properties(${name} PROPERTIES TIMEOUT $<IF:$<CONFIG:Sanitize>,3600,1500>)
  endif()
endfunction()

if(WIN32)
  # Three quarters of this suite's time go on these, and they ask nothing of the system that its other tests do not.
  set(analysis_arguments "--test-case-exclude=Groups of guessers*,Devraj*60 learners*,Verdicts are right for people*")
endif()
add_suite(models hwy::hwy nlopt)
foreach(folder common data design session storage analysis planning report)
  add_suite(runtime/${folder})
endforeach()
target_sources(analysis_tests PRIVATE models/oracle.cpp)
target_link_libraries(common_tests PRIVATE PkgConfig::WORKBOOKS)
add_suite(runtime/display gui PkgConfig::SCREEN)
add_suite(runtime/console gui PkgConfig::SCREEN)
if(WIN32)
  target_link_directories(models_tests PRIVATE ${windows_libraries}/lib)
  # It compares Windows's program with Linux's, which is in the build folder above.
  add_test(NAME downloads COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/windows/downloads_test.sh ${download}
           ${PROJECT_BINARY_DIR}/../bin/kindred)
  # The slowest under Wine start first.
  set_tests_properties(downloads storage PROPERTIES TIMEOUT 1500 COST 600)
else()
  # These drive Linux's processes, packages and X server.
  add_suite(end_to_end gui PkgConfig::SCREEN PkgConfig::DESKTOP Xtst)
  add_dependencies(end_to_end_tests kindred man_page)
  # It takes as long as all the others, so it starts first.
  set_tests_properties(end_to_end PROPERTIES COST 600)
  # Xlib has a Display and a KeyPress of its own.
  set_source_files_properties(end_to_end/virtual_desktop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
