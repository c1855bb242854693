find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

fernbench_library(fernbench_settings settings)
target_link_libraries(fernbench_settings PUBLIC fernbench_ft)

fernbench_library(fernbench_results results)
target_link_libraries(fernbench_results
    PUBLIC fernbench_settings
    PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3 PkgConfig::zstd)

fernbench_library(fernbench_workload import workload)
target_link_libraries(fernbench_workload
    PUBLIC fernbench_schema fernbench_results
    PRIVATE fernbench_mysql nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ICU::i18n ICU::uc
        ZLIB::ZLIB PkgConfig::zstd Threads::Threads)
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
find_package(OpenSSL 3 REQUIRED)
find_path(MYSQL_CONNECTOR_INCLUDE cppconn/driver.h REQUIRED)
find_library(MYSQL_CONNECTOR_LIBRARY mysqlcppconn REQUIRED)

file(GLOB target_parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} targets/*)
list(FILTER target_parts EXCLUDE REGEX "rocksdb|\\.h$")
fernbench_library(fernbench_targets ${target_parts})
target_include_directories(fernbench_targets SYSTEM PRIVATE ${MYSQL_CONNECTOR_INCLUDE})
target_link_libraries(fernbench_targets
    PUBLIC fernbench_workload fernbench_sql
    PRIVATE fernbench_mysql ${MYSQL_CONNECTOR_LIBRARY} PkgConfig::secret OpenSSL::SSL)

option(FERNBENCH_ROCKSDB "Build the rocksdb target, if its library is installed" ON)
set(FERNBENCH_ROCKSDB_PREFIX "" CACHE PATH "The folder of a RocksDB to use in place of the system's")
pkg_check_modules(rocksdb QUIET rocksdb)
if(FERNBENCH_ROCKSDB AND FERNBENCH_ROCKSDB_PREFIX)
    find_library(other_rocksdb librocksdb.so PATHS ${FERNBENCH_ROCKSDB_PREFIX}
        PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE} NO_DEFAULT_PATH NO_CACHE)
    if(NOT other_rocksdb OR NOT EXISTS ${FERNBENCH_ROCKSDB_PREFIX}/include/rocksdb/db.h)
        message(FATAL_ERROR "${FERNBENCH_ROCKSDB_PREFIX} lacks lib/librocksdb.so or include/rocksdb")
    endif()
    fernbench_sources(fernbench_targets targets/rocksdb)
    target_include_directories(fernbench_targets SYSTEM PRIVATE ${FERNBENCH_ROCKSDB_PREFIX}/include)
    # It may need a newer libstdc++ than the compiler's. The program then loads the one beside it.
    target_link_libraries(fernbench_targets PRIVATE ${other_rocksdb} -Wl,--allow-shlib-undefined)
elseif(FERNBENCH_ROCKSDB AND rocksdb_FOUND)
    fernbench_sources(fernbench_targets targets/rocksdb)
    target_link_libraries(fernbench_targets PRIVATE ${rocksdb_LINK_LIBRARIES})
else()
    fernbench_sources(fernbench_targets targets/without_rocksdb.cpp)
endif()

fernbench_library(fernbench_run workspace replay inference plan trial worker run watch)
target_link_libraries(fernbench_run
    PUBLIC fernbench_targets
    PRIVATE fernbench_mysql tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(fernbench_run PUBLIC FERNBENCH_VERSION="${PROJECT_VERSION}")

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
fernbench_library(fernbench_search tuning/search)
target_link_libraries(fernbench_search PUBLIC fernbench_results PRIVATE Eigen3::Eigen)

file(GLOB tuner_parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tuning/*.cpp)
fernbench_library(fernbench_tuning tuning/space ${tuner_parts})
target_link_libraries(fernbench_tuning
    PUBLIC fernbench_run fernbench_search
    PRIVATE nlohmann_json::nlohmann_json)
