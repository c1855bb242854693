find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

fernbench_library(fernbench_app allocator.cpp command_list.cpp commands options terminal)
target_link_libraries(fernbench_app
    PUBLIC fernbench_tuning fernbench_sql fernbench_mysql
    PRIVATE fernbench_ui CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(fernbench main.cpp)
target_link_libraries(fernbench PRIVATE fernbench_app)
# glibc's allocator keeps freed memory apart for each thread, which can double a worker's size.
find_library(TCMALLOC_LIBRARY NAMES tcmalloc_minimal libtcmalloc_minimal.so.4)
if(TCMALLOC_LIBRARY)
    target_link_libraries(fernbench PRIVATE ${TCMALLOC_LIBRARY})
endif()
set_target_properties(fernbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
