# The target fernbench_alone checks that each header and source compiles by itself, since in a
# folder's one unit an earlier file can supply an include that a later one lacks.

get_property(sources GLOBAL PROPERTY FERNBENCH_UNITY_SOURCES)
list(APPEND sources ${PROJECT_SOURCE_DIR}/harness/targets/without_rocksdb.cpp)
list(REMOVE_DUPLICATES sources)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     app/*.h charts/*.h engine/*.h harness/*.h tests/*.h ui/*.h)
foreach(header IN LISTS headers)
    # A source that begins with its own header checks that too.
    cmake_path(REPLACE_EXTENSION header .cpp OUTPUT_VARIABLE source)
    set(first "")
    if(EXISTS ${PROJECT_SOURCE_DIR}/${source})
        file(STRINGS ${source} first REGEX "^#include" LIMIT_COUNT 1)
    endif()
    if(NOT first STREQUAL "#include \"${header}\"")
        file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include \"${header}\"\n")
        list(APPEND sources ${PROJECT_BINARY_DIR}/alone/${header}.cpp)
    endif()
endforeach()

add_library(fernbench_alone OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(fernbench_alone PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(fernbench_alone PRIVATE -O0 -fsyntax-only)
# It takes the layers' settings, and not the layers, so that nothing need be built first.
foreach(layer ft table mysql workload targets search charts ui app harness_tests ui_tests)
    target_include_directories(fernbench_alone SYSTEM PRIVATE
        $<FILTER:$<TARGET_PROPERTY:fernbench_${layer},INCLUDE_DIRECTORIES>,EXCLUDE,^${PROJECT_SOURCE_DIR}$>)
    target_compile_definitions(fernbench_alone PRIVATE $<TARGET_PROPERTY:fernbench_${layer},COMPILE_DEFINITIONS>)
endforeach()
target_include_directories(fernbench_alone PRIVATE ${PROJECT_SOURCE_DIR})
