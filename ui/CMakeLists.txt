fernbench_library(fernbench_ui
    appearance.cpp
    data_view.cpp
    dialogs/briefing_dialog.cpp
    dialogs/export_dialog.cpp
    dialogs/load_dialog.cpp
    dialogs/manual_window.cpp
    dialogs/scratch_dialog.cpp
    dialogs/server_dialog.cpp
    dialogs/server_fields.cpp
    editor/distribution_picture.cpp
    editor/generator_page.cpp
    editor/phase_page.cpp
    editor/profile_editor.cpp
    experiment_form.cpp
    figure_view.cpp
    file_opener.cpp
    form_field.cpp
    history_panel.cpp
    leftover_banner.cpp
    main_window.cpp
    menus.cpp
    note_actions.cpp
    profile_picker.cpp
    remembered.cpp
    row_table.cpp
    run_controller.cpp
    run_starter.cpp
    run_view.cpp
    stall_panel.cpp
    target_picker.cpp
    tree_panel.cpp
    tuning_bar.cpp
    view_controls.cpp
    widgets.cpp)
target_link_libraries(fernbench_ui PUBLIC fernbench_charts fernbench_run Qt6::Concurrent)
set_target_properties(fernbench_ui PROPERTIES AUTOMOC ON)

file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*)
qt_add_resources(fernbench_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
