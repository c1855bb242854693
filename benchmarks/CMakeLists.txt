find_package(Qt6 REQUIRED COMPONENTS Test)

add_executable(fernbench_window_benchmark window_benchmark.cpp)
target_link_libraries(fernbench_window_benchmark PRIVATE fernbench_ui Qt6::Test)
target_compile_definitions(fernbench_window_benchmark PRIVATE FERNBENCH_PROGRAM="${PROJECT_BINARY_DIR}/fernbench")
add_dependencies(fernbench_window_benchmark fernbench)

find_package(benchmark REQUIRED)
add_executable(fernbench_engine_benchmark engine_benchmark.cpp)
target_link_libraries(fernbench_engine_benchmark PRIVATE fernbench_ft fernbench_workload benchmark::benchmark_main)
if(TCMALLOC_LIBRARY)
    target_link_libraries(fernbench_engine_benchmark PRIVATE ${TCMALLOC_LIBRARY})
endif()

add_executable(fernbench_cliffs_benchmark cliffs_benchmark.cpp)
target_link_libraries(fernbench_cliffs_benchmark PRIVATE fernbench_table)

find_package(Python3 REQUIRED)
add_test(NAME Benchmark.FiguresOfATrial COMMAND Python3::Interpreter -B -m doctest ${CMAKE_CURRENT_SOURCE_DIR}/trials.py)
add_test(NAME Benchmark.EachLoopRuns COMMAND fernbench_engine_benchmark --benchmark_min_time=0)
