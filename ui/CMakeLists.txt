fernbench_library(fernbench_ui
    appearance.cpp
    editor/distribution_picture.cpp
    editor/generator_page.cpp
    editor/phase_page.cpp
    editor/profile_editor.cpp
    experiment_form.cpp
    export_dialog.cpp
    figure_view.cpp
    history_panel.cpp
    load_dialog.cpp
    main_window.cpp
    profile_picker.cpp
    row_table.cpp
    run_controller.cpp
    run_view.cpp
    server_dialog.cpp
    stall_panel.cpp
    target_picker.cpp
    tree_panel.cpp
    tuning_bar.cpp
    view_controls.cpp)
target_link_libraries(fernbench_ui PUBLIC fernbench_charts fernbench_run Qt6::Concurrent)
set_target_properties(fernbench_ui PROPERTIES AUTOMOC ON)
