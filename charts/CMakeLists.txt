fernbench_library(fernbench_charts .)
target_link_libraries(fernbench_charts
    PUBLIC fernbench_results Qt6::Widgets
    PRIVATE Qt6::Charts Qt6::Svg)
