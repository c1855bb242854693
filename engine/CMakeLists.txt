find_package(fmt REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tl-expected REQUIRED)
find_path(ROBIN_MAP_INCLUDE tsl/robin_map.h REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)

fernbench_library(fernbench_base
    base/bytes.cpp
    base/result.cpp
    base/text.cpp)
target_link_libraries(fernbench_base PUBLIC fmt::fmt tl::expected PRIVATE PkgConfig::xxhash)

fernbench_library(fernbench_ft
    ft/cursor.cpp
    ft/draft.cpp
    ft/key_range.cpp
    ft/loader.cpp
    ft/message.cpp
    ft/options.cpp
    ft/scheduler.cpp
    ft/snapshot.cpp
    ft/storage/block.cpp
    ft/storage/block_codec.cpp
    ft/storage/block_writer.cpp
    ft/storage/cache.cpp
    ft/storage/compression.cpp
    ft/storage/data_file.cpp
    ft/storage/log_format.cpp
    ft/storage/log_replay.cpp
    ft/storage/log_writer.cpp
    ft/storage/planes.cpp
    ft/storage/posix_file_system.cpp
    ft/storage/run.cpp
    ft/storage/run_pool.cpp
    ft/storage/run_reader.cpp
    ft/storage/space_map.cpp
    ft/storage/superblock.cpp
    ft/store.cpp
    ft/tree/arena.cpp
    ft/tree/chain.cpp
    ft/tree/checkpointer.cpp
    ft/tree/commit_record.cpp
    ft/tree/flush_execute.cpp
    ft/tree/flush_install.cpp
    ft/tree/flush_plan.cpp
    ft/tree/forest.cpp
    ft/tree/merger.cpp
    ft/tree/node.cpp
    ft/tree/optimizer.cpp
    ft/tree/ordering.cpp
    ft/tree/shape.cpp
    ft/tree/sorting.cpp
    ft/tree/store_parts.cpp
    ft/tree/upkeep.cpp
    ft/tree/verifier.cpp
    ft/tree/version_file.cpp
    ft/upsert.cpp
    ft/write_batch.cpp)
target_link_libraries(fernbench_ft
    PUBLIC fernbench_base
    PRIVATE PkgConfig::zstd PkgConfig::lz4 ZLIB::ZLIB LibLZMA::LibLZMA Threads::Threads)

fernbench_library(fernbench_schema
    schema/column_type.cpp
    schema/create_table.cpp
    schema/inner/column_reader.cpp
    schema/inner/table_reader.cpp
    schema/row_codec.cpp
    schema/table_schema.cpp
    schema/tokens.cpp
    schema/value.cpp)
target_link_libraries(fernbench_schema PUBLIC fernbench_base)

fernbench_library(fernbench_table
    table/bulk_load.cpp
    table/check.cpp
    table/database.cpp
    table/inner/backfill.cpp
    table/inner/blind_upsert.cpp
    table/inner/catalog.cpp
    table/inner/lock_table.cpp
    table/inner/row_writer.cpp
    table/inner/write_set.cpp
    table/reading.cpp
    table/table.cpp
    table/transaction.cpp)
target_include_directories(fernbench_table SYSTEM PRIVATE ${ROBIN_MAP_INCLUDE})
target_link_libraries(fernbench_table PUBLIC fernbench_ft fernbench_schema)

fernbench_library(fernbench_sql
    sql/inner/insert_head.cpp
    sql/inner/plan.cpp
    sql/inner/values.cpp
    sql/inner/virtual_table.cpp
    sql/session.cpp)
target_link_libraries(fernbench_sql PUBLIC fernbench_table PRIVATE SQLite::SQLite3)

foreach(layer base ft schema table)
    fernbench_optimize(fernbench_${layer})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/engine_package.cmake)
