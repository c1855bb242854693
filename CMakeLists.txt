cmake_minimum_required(VERSION 3.25)
project(Fernbench VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON) # __int128 and statement expressions
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(FERNBENCH_TESTS "Build the tests" OFF)
option(FERNBENCH_FUZZERS "Build the fuzzers, which needs clang" OFF)
option(FERNBENCH_ENGINE_ONLY "Build the engine alone, without Qt or MySQL" OFF)

include(cmake/toolchain.cmake)

add_subdirectory(engine)
if(FERNBENCH_FUZZERS OR NOT FERNBENCH_ENGINE_ONLY)
    add_subdirectory(harness)
endif()
if(NOT FERNBENCH_ENGINE_ONLY)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg Concurrent)
    add_subdirectory(charts)
    add_subdirectory(ui)
    add_subdirectory(app)
    include(cmake/program_package.cmake)
endif()

if(FERNBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
    if(NOT FERNBENCH_ENGINE_ONLY)
        add_subdirectory(benchmarks)
        include(cmake/compile_alone.cmake)
    endif()
endif()
