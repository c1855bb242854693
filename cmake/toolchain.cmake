# Compiler settings and helpers shared by every layer.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Paths are hashed relative to the checkout, so that clones share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
        ${CCACHE_PROGRAM})
endif()

find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM)
    add_link_options(-fuse-ld=mold)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # gcc 12 reports overlapping copies inside std::string that cannot happen (its bug 105329).
    add_compile_options(-Wno-restrict)
endif()

# Gives a target each source that is named, or that lies in or below a named folder.
# Those of a folder are compiled as one unit: most of the time of the compiler, and nearly all of
# clang-tidy's, goes to the headers that they share. So a file's private names must be unique in its folder.
function(fernbench_sources name)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(place IN LISTS ARGN)
        set(sources ${place})
        if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${place})
            file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${place}/*.cpp)
        endif()
        target_sources(${name} PRIVATE ${sources})
        foreach(source IN LISTS sources)
            cmake_path(GET source PARENT_PATH folder)
            string(MAKE_C_IDENTIFIER "in/${folder}" group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
            set_property(GLOBAL APPEND PROPERTY FERNBENCH_UNITY_SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/${source})
        endforeach()
    endforeach()
endfunction()

# A layer: a static library whose headers are included by their path from the project's root.
function(fernbench_library name)
    add_library(${name} STATIC)
    fernbench_sources(${name} ${ARGN})
    target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
endfunction()

# For the layers that every row passes through. At -O2, gcc stops inlining in units as large as ours.
function(fernbench_optimize name)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE MATCHES "^Rel")
        # The last option is for clang-tidy, which reads the same command line.
        target_compile_options(${name} PRIVATE
            -O3 --param=inline-unit-growth=200 -Wno-unused-command-line-argument)
    endif()
endfunction()
