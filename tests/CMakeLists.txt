find_package(GTest REQUIRED)
include(GoogleTest)

fernbench_library(fernbench_test_support
    support/database_test.cpp
    support/scenario.cpp
    support/simulated_disk.cpp
    support/simulation.cpp
    support/superblock_faults.cpp
    support/temp_folder.cpp)
target_link_libraries(fernbench_test_support PUBLIC fernbench_sql GTest::gmock)
target_compile_definitions(fernbench_test_support INTERFACE FERNBENCH_SOURCE="${PROJECT_SOURCE_DIR}")

# A test program, whose cases are listed when the tests run.
function(fernbench_test name)
    cmake_parse_arguments(test "" "" PROPERTIES ${ARGN})
    add_executable(${name})
    fernbench_sources(${name} ${test_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE fernbench_test_support GTest::gmock_main)
    target_compile_options(${name} PRIVATE -O0)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ${test_PROPERTIES})
endfunction()

fernbench_test(fernbench_engine_tests engine)
fernbench_test(fernbench_mysql_tests mysql support/session_test.cpp)
target_link_libraries(fernbench_mysql_tests PRIVATE fernbench_mysql)

add_subdirectory(fuzz)

if(FERNBENCH_ENGINE_ONLY)
    return()
endif()

# Compiled here too, so that the warnings and clang-tidy cover it.
add_library(fernbench_example OBJECT ../examples/embed/main.cpp)
target_link_libraries(fernbench_example PRIVATE fernbench_sql)
function(fernbench_package_test name example)
    add_test(NAME Package.${name}
             COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DEXAMPLE=${PROJECT_SOURCE_DIR}/${example} -DBUILD=${PROJECT_BINARY_DIR}
                     -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/package_test.cmake)
endfunction()
fernbench_package_test(TheExampleBuildsAndRunsOnAnInstalledEngine examples/embed)
fernbench_package_test(AReleasedExampleStillBuildsAndRuns tests/released/8f6efdb/embed)

find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

fernbench_library(fernbench_harness_test_support
    support/example_run.cpp
    support/example_tuning.cpp
    support/sandbox.cpp
    support/users_server.cpp)
target_link_libraries(fernbench_harness_test_support
    PUBLIC fernbench_test_support fernbench_tuning nlohmann_json::nlohmann_json)
target_compile_definitions(fernbench_harness_test_support
    INTERFACE FERNBENCH_PROGRAM="${PROJECT_BINARY_DIR}/fernbench" FERNBENCH_CPACK="${CMAKE_CPACK_COMMAND}")

fernbench_test(fernbench_harness_tests harness)
target_link_libraries(fernbench_harness_tests PRIVATE fernbench_harness_test_support ZLIB::ZLIB)
add_dependencies(fernbench_harness_tests fernbench)

fernbench_test(fernbench_comparison_tests comparison support/session_test.cpp)
target_link_libraries(fernbench_comparison_tests PRIVATE fernbench_mysql fernbench_targets)

fernbench_test(fernbench_app_tests app)
target_link_libraries(fernbench_app_tests PRIVATE fernbench_harness_test_support)
add_dependencies(fernbench_app_tests fernbench fernbench_man_page)

find_package(Qt6 REQUIRED COMPONENTS Test)
# Two windows on one display would take the focus from each other. So these run one at a time, and
# start first, beside the other tests.
fernbench_test(fernbench_ui_tests charts ui PROPERTIES RESOURCE_LOCK display COST 100)
target_link_libraries(fernbench_ui_tests PRIVATE fernbench_harness_test_support fernbench_ui Qt6::Test)
add_dependencies(fernbench_ui_tests fernbench)
