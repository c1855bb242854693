fernbench_library(fernbench_charts
    bar_picture.cpp
    course_figure.cpp
    export/chart_drawing.cpp
    export/drawing.cpp
    export/export.cpp
    export/report.cpp
    export/report_html.cpp
    export/report_pages.cpp
    export/sheet.cpp
    figure.cpp
    figure_cursor.cpp
    figure_events.cpp
    figure_frame.cpp
    figure_layout.cpp
    figure_scene.cpp
    folded_figures.cpp
    lettering.cpp
    outcome_picture.cpp
    scale.cpp
    shape_picture.cpp
    summary_picture.cpp
    table_layout.cpp
    table_picture.cpp
    theme.cpp)
target_link_libraries(fernbench_charts
    PUBLIC fernbench_results Qt6::Widgets
    PRIVATE Qt6::Charts Qt6::Svg)
