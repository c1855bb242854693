fernbench_library(fernbench_charts
    bar_picture.cpp
    export.cpp
    figure.cpp
    figure_frame.cpp
    figure_layout.cpp
    figure_scene.cpp
    lettering.cpp
    report_page.cpp
    scale.cpp
    shape_picture.cpp
    summary_picture.cpp
    table_picture.cpp
    theme.cpp)
target_link_libraries(fernbench_charts
    PUBLIC fernbench_results Qt6::Widgets
    PRIVATE Qt6::Charts Qt6::Svg)
