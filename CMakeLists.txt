cmake_minimum_required(VERSION 3.25)
# The time goes on the models, which set their own level. More would only slow the build of the rest.
set(CMAKE_CXX_FLAGS_RELEASE "-O1" CACHE STRING "Flags for release builds")
project(kindred VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Warnings stop the build in CI, and with the compiler and flags that we use. Others' must not stop a user: at -O3,
# GCC 12 warns about sound code in fmt and in its own library.
if(DEFINED ENV{KINDRED_STRICT})
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON CACHE BOOL "Stop the build at a warning")
elseif(NOT DEFINED CMAKE_COMPILE_WARNING_AS_ERROR AND "${CMAKE_CXX_FLAGS}${CMAKE_CXX_FLAGS_RELEASE}" MATCHES "^-O[01]$"
       AND "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" STREQUAL "GNU 12.2.0")
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Designated initializers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(WIN32)
  # GCC cannot align AVX values on Windows's stack, and a folder has more sections than a plain object file can hold.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_path(PCG_INCLUDE_DIR pcg_random.hpp REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(CLI11 REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(WORKBOOKS REQUIRED IMPORTED_TARGET libzip expat)
pkg_check_modules(UNICODE REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(SCREEN REQUIRED IMPORTED_TARGET sdl2 SDL2_image SDL2_ttf harfbuzz fribidi fontconfig imgui stb libexif lcms2)

# The build folder has the shape of an installation, so the program finds its files by one rule.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/kindred)
set(shipped_folders assets configs docs)
foreach(folder ${shipped_folders})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/kindred/${folder} SYMBOLIC)
endforeach()
file(CREATE_LINK bin/kindred ${PROJECT_BINARY_DIR}/kindred SYMBOLIC)

include(tools/compile_by_folder.cmake)

file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS models/*.cpp)
add_library(models STATIC ${model_sources})
target_include_directories(models PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(models SYSTEM PUBLIC $<BUILD_INTERFACE:${PCG_INCLUDE_DIR}>)
target_compile_options(models PRIVATE $<$<CONFIG:Release>:-O2> $<$<CONFIG:Sanitize>:-O1>)
set_source_files_properties(models/fit/kernel.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# Eigen is slow to compile, so it is kept apart from the files that change.
set_source_files_properties(models/core/eigen_system.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS $<IF:$<CONFIG:Release>,-O1,-O0>)
target_link_libraries(models PUBLIC fmt::fmt PRIVATE hwy::hwy Threads::Threads $<BUILD_INTERFACE:Eigen3::Eigen>)

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
list(FILTER runtime_sources EXCLUDE REGEX /runtime/platform/)
file(GLOB platform_sources CONFIGURE_DEPENDS runtime/platform/${system}/*.cpp)
file(GLOB_RECURSE gui_sources CONFIGURE_DEPENDS runtime/display/*.cpp runtime/app/use_cases/*.cpp runtime/console/*.cpp
     runtime/platform/${system}/windowed/*.cpp)
file(GLOB_RECURSE stimulus_sources CONFIGURE_DEPENDS runtime/drawing/*.cpp runtime/stimuli/*.cpp)
list(REMOVE_ITEM runtime_sources ${gui_sources} ${stimulus_sources})
add_library(runtime STATIC ${runtime_sources} ${platform_sources})
# The one part of the runtime that sees SDL. It paints in memory, so it needs no display.
add_library(stimuli OBJECT ${stimulus_sources})
target_link_libraries(stimuli PRIVATE models Boost::headers PkgConfig::SCREEN PkgConfig::UNICODE pugixml::pugixml)
target_link_libraries(runtime PRIVATE stimuli)
target_link_libraries(runtime PUBLIC models PRIVATE nlohmann_json::nlohmann_json ${CSV_LIBRARY} Boost::headers
                      PkgConfig::UNICODE PkgConfig::WORKBOOKS pugixml::pugixml)
set_source_files_properties(runtime/common/version.cpp PROPERTIES COMPILE_DEFINITIONS KINDRED_VERSION="${PROJECT_VERSION}")

add_library(gui STATIC ${gui_sources})
set_target_properties(gui PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(gui PUBLIC runtime PRIVATE PkgConfig::SCREEN PkgConfig::UNICODE)

file(GLOB command_sources CONFIGURE_DEPENDS tools/commands/*.cpp)
add_executable(kindred tools/main.cpp ${command_sources})
target_link_libraries(kindred PRIVATE gui CLI11::CLI11)

foreach(target models stimuli runtime gui kindred)
  compile_by_folder(${target})
endforeach()

include(runtime/platform/${system}/libraries.cmake)
if(WIN32)
  include(packaging/windows/install.cmake)
else()
  include(packaging/install.cmake)
  include(packaging/debian.cmake)
endif()

enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL)
if(NOT WIN32)
  add_subdirectory(tools/benchmark EXCLUDE_FROM_ALL)
  add_subdirectory(tools/fuzz EXCLUDE_FROM_ALL)
  add_subdirectory(tools/key_benchmark EXCLUDE_FROM_ALL)
endif()
