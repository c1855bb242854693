find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

fernbench_library(fernbench_results
    results/analysis/cycles.cpp
    results/analysis/entries.cpp
    results/analysis/findings.cpp
    results/analysis/notes.cpp
    results/analysis/outcomes.cpp
    results/analysis/overtaking.cpp
    results/analysis/series.cpp
    results/analysis/stall_list.cpp
    results/analysis/time_left.cpp
    results/answer.cpp
    results/csv_export.cpp
    results/format.cpp
    results/histogram.cpp
    results/index_shape.cpp
    results/json_export.cpp
    results/record.cpp
    results/stalls.cpp
    results/storage/bundle.cpp
    results/storage/cbor_guard.cpp
    results/storage/encoding.cpp
    results/storage/history.cpp
    results/storage/packing.cpp
    results/storage/run_owner.cpp
    results/storage/sqlite.cpp
    results/tables/figure_tables.cpp
    results/tables/phase_tables.cpp
    results/tables/published_table.cpp
    results/tables/setup_tables.cpp
    results/tables/text_table.cpp
    results/thinning.cpp)
target_link_libraries(fernbench_results
    PUBLIC fernbench_base
    PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3 PkgConfig::zstd)

fernbench_library(fernbench_workload
    workload/equal_work.cpp
    workload/experiment.cpp
    workload/files/byte_file.cpp
    workload/files/cell_text.cpp
    workload/files/column_evidence.cpp
    workload/files/csv_columns.cpp
    workload/files/csv_layout.cpp
    workload/files/csv_notation.cpp
    workload/files/csv_options.cpp
    workload/files/csv_pipeline.cpp
    workload/files/csv_records.cpp
    workload/files/csv_rows.cpp
    workload/files/csv_survey.cpp
    workload/files/option_file.cpp
    workload/files/option_lines.cpp
    workload/files/schema_file.cpp
    workload/files/sysbench_log.cpp
    workload/files/text_file.cpp
    workload/generators/expression.cpp
    workload/generators/group_functions.cpp
    workload/generators/number_functions.cpp
    workload/generators/preview.cpp
    workload/generators/random.cpp
    workload/generators/row_maker.cpp
    workload/generators/suggestions.cpp
    workload/generators/text_functions.cpp
    workload/index_plan.cpp
    workload/making/load_profile.cpp
    workload/making/profile_draft.cpp
    workload/making/starter_workload.cpp
    workload/making/ycsb_profile.cpp
    workload/phase_stream.cpp
    workload/profile.cpp
    workload/profile_source.cpp
    workload/settings.cpp
    workload/sql_names.cpp
    workload/sql_text.cpp
    workload/sweep.cpp
    workload/toml/document.cpp
    workload/toml/operation_reader.cpp
    workload/toml/phase_reader.cpp
    workload/toml/profile_parts.cpp
    workload/toml/profile_reader.cpp
    workload/toml/profile_section.cpp
    workload/toml/published_reader.cpp
    workload/units.cpp)
target_link_libraries(fernbench_workload
    PUBLIC fernbench_schema fernbench_results
    PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB PkgConfig::zstd Threads::Threads)
fernbench_optimize(fernbench_workload)

# The shipped profiles are compiled in, so that the program runs from anywhere.
file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles})
foreach(profile IN LISTS profiles)
    cmake_path(GET profile STEM name)
    file(READ ${profile} text)
    string(APPEND entries "{\"${name}\", R\"profile(${text})profile\"},\n")
endforeach()
file(CONFIGURE OUTPUT shipped_profiles.inc CONTENT "@entries@" @ONLY)
target_include_directories(fernbench_workload PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(FERNBENCH_ENGINE_ONLY)
    return() # The fuzzers need only the readers of files.
endif()

pkg_check_modules(secret REQUIRED IMPORTED_TARGET libsecret-1)
find_path(MYSQL_CONNECTOR_INCLUDE cppconn/driver.h REQUIRED)
find_library(MYSQL_CONNECTOR_LIBRARY mysqlcppconn REQUIRED)

fernbench_library(fernbench_targets
    targets/ft_client.cpp
    targets/ft_target.cpp
    targets/mysql/client_file.cpp
    targets/mysql/connection.cpp
    targets/mysql/fairness.cpp
    targets/mysql/innodb_pages.cpp
    targets/mysql/innodb_probe.cpp
    targets/mysql/keychain.cpp
    targets/mysql/load_client.cpp
    targets/mysql/private_server.cpp
    targets/mysql/probe.cpp
    targets/mysql/rocks_probe.cpp
    targets/mysql/server_address.cpp
    targets/mysql/server_engine.cpp
    targets/mysql/server_settings.cpp
    targets/mysql/server_target.cpp
    targets/mysql/sql_client.cpp
    targets/mysql/step_sql.cpp
    targets/mysql/table_maker.cpp
    targets/mysql/user_server.cpp
    targets/mysql/watchdog.cpp
    targets/process/child_process.cpp
    targets/process/process_figures.cpp
    targets/process/scratch_folder.cpp
    targets/range_reading.cpp
    targets/target.cpp
    targets/target_list.cpp)
target_include_directories(fernbench_targets SYSTEM PRIVATE ${MYSQL_CONNECTOR_INCLUDE})
target_link_libraries(fernbench_targets
    PUBLIC fernbench_workload fernbench_sql
    PRIVATE ${MYSQL_CONNECTOR_LIBRARY} PkgConfig::secret)

option(FERNBENCH_ROCKSDB "Build the rocksdb target, if its library is installed" ON)
pkg_check_modules(rocksdb QUIET rocksdb)
set(rocksdb_sources targets/rocksdb/absent.cpp)
if(FERNBENCH_ROCKSDB AND rocksdb_FOUND)
    set(rocksdb_sources
        targets/rocksdb/rocks_client.cpp
        targets/rocksdb/rocks_cursor.cpp
        targets/rocksdb/rocks_tables.cpp
        targets/rocksdb/rocks_target.cpp)
    target_link_libraries(fernbench_targets PRIVATE ${rocksdb_LINK_LIBRARIES})
endif()
target_sources(fernbench_targets PRIVATE ${rocksdb_sources})
fernbench_compile_by_folder(fernbench_targets ${rocksdb_sources})

fernbench_library(fernbench_run
    run/briefing.cpp
    run/channel.cpp
    run/client_group.cpp
    run/contents.cpp
    run/disk_room.cpp
    run/importing.cpp
    run/leftovers.cpp
    run/logical_size.cpp
    run/mark_keeper.cpp
    run/observer.cpp
    run/order.cpp
    run/outbox.cpp
    run/pacer.cpp
    run/parameters.cpp
    run/phase_clients.cpp
    run/phase_recorder.cpp
    run/preferences.cpp
    run/preflight.cpp
    run/read_back.cpp
    run/recovery_step.cpp
    run/request.cpp
    run/request_command.cpp
    run/run_recorder.cpp
    run/runner.cpp
    run/stall_recorder.cpp
    run/store_query.cpp
    run/supervisor.cpp
    run/table_plans.cpp
    run/trial.cpp
    run/trial_notes.cpp
    run/trial_plan.cpp
    run/worker.cpp)
target_link_libraries(fernbench_run
    PUBLIC fernbench_targets
    PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(fernbench_run PUBLIC FERNBENCH_VERSION="${PROJECT_VERSION}")
