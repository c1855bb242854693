find_package(GTest REQUIRED)
include(GoogleTest)

fernbench_library(fernbench_test_support
    support/simulated_disk.cpp
    support/simulation.cpp
    support/temp_folder.cpp)
target_link_libraries(fernbench_test_support PUBLIC fernbench_table GTest::gmock)

# A test program, whose cases are listed when the tests run.
function(fernbench_test name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE fernbench_test_support GTest::gmock_main)
    target_compile_options(${name} PRIVATE -O1)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

fernbench_test(fernbench_engine_tests
    engine/ft/model_test.cpp)

if(FERNBENCH_ENGINE_ONLY)
    return()
endif()
