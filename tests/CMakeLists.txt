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
    target_compile_options(${name} PRIVATE -O0)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

fernbench_test(fernbench_engine_tests
    engine/ft/model_test.cpp
    engine/ft/store_test.cpp
    engine/ft/upsert_test.cpp
    engine/schema/create_table_test.cpp
    engine/schema/value_test.cpp
    engine/table/table_test.cpp)

if(FERNBENCH_ENGINE_ONLY)
    return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

fernbench_library(fernbench_harness_test_support
    support/example_run.cpp
    support/sandbox.cpp)
target_link_libraries(fernbench_harness_test_support
    PUBLIC fernbench_test_support fernbench_run nlohmann_json::nlohmann_json)
target_compile_definitions(fernbench_harness_test_support
    INTERFACE FERNBENCH_PROGRAM="${PROJECT_BINARY_DIR}/fernbench")

fernbench_test(fernbench_harness_tests
    harness/results/figures_test.cpp
    harness/results/history_test.cpp
    harness/run/recording_test.cpp
    harness/targets/conformance_test.cpp
    harness/targets/server_test.cpp
    harness/workload/csv_test.cpp
    harness/workload/profile_test.cpp
    harness/workload/settings_test.cpp)
target_link_libraries(fernbench_harness_tests PRIVATE fernbench_harness_test_support ZLIB::ZLIB)

fernbench_test(fernbench_app_tests
    app/commands_test.cpp
    app/interruption_test.cpp)
target_link_libraries(fernbench_app_tests PRIVATE fernbench_harness_test_support)
add_dependencies(fernbench_app_tests fernbench)

find_package(Qt6 REQUIRED COMPONENTS Test)
fernbench_test(fernbench_ui_tests
    charts/figure_test.cpp
    ui/main.cpp
    ui/window_test.cpp)
target_link_libraries(fernbench_ui_tests PRIVATE fernbench_harness_test_support fernbench_ui Qt6::Test)
add_dependencies(fernbench_ui_tests fernbench)
