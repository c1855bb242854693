find_package(fmt REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tl-expected REQUIRED)
find_path(ROBIN_MAP_INCLUDE tsl/robin_map.h REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)

fernbench_library(fernbench_base base)
target_link_libraries(fernbench_base PUBLIC fmt::fmt tl::expected PRIVATE PkgConfig::xxhash)

fernbench_library(fernbench_ft ft)
target_include_directories(fernbench_ft SYSTEM PRIVATE ${ROBIN_MAP_INCLUDE})
target_link_libraries(fernbench_ft
    PUBLIC fernbench_base
    PRIVATE PkgConfig::zstd PkgConfig::lz4 ZLIB::ZLIB LibLZMA::LibLZMA Threads::Threads)

fernbench_library(fernbench_schema schema)
target_link_libraries(fernbench_schema PUBLIC fernbench_base)

fernbench_library(fernbench_table table)
target_include_directories(fernbench_table SYSTEM PRIVATE ${ROBIN_MAP_INCLUDE})
target_link_libraries(fernbench_table PUBLIC fernbench_ft fernbench_schema)

fernbench_library(fernbench_sql sql)
target_link_libraries(fernbench_sql PUBLIC fernbench_table PRIVATE SQLite::SQLite3)

# The program's alone: it is not installed, so the engine's package needs neither OpenSSL nor ICU.
if(FERNBENCH_TESTS OR NOT FERNBENCH_ENGINE_ONLY)
    find_package(OpenSSL 3 REQUIRED)
    find_package(ICU REQUIRED COMPONENTS uc i18n)
    find_package(nlohmann_json REQUIRED)
    fernbench_library(fernbench_mysql mysql)
    target_link_libraries(fernbench_mysql PUBLIC fernbench_table PRIVATE OpenSSL::Crypto ICU::uc ICU::i18n ZLIB::ZLIB
        nlohmann_json::nlohmann_json)
    target_compile_definitions(fernbench_mysql PRIVATE FERNBENCH_VERSION="${PROJECT_VERSION}")
    fernbench_optimize(fernbench_mysql)
endif()

foreach(layer base ft schema table)
    fernbench_optimize(fernbench_${layer})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/engine_package.cmake)
