# Gives Fernbench::ft, Fernbench::table and Fernbench::sql, each with those before it.

include(CMakeFindDependencyMacro)
foreach(package fmt tl-expected LibLZMA PkgConfig SQLite3 Threads ZLIB)
    find_dependency(${package})
endforeach()
foreach(library lz4 xxhash zstd)
    pkg_check_modules(${library} REQUIRED QUIET IMPORTED_TARGET lib${library})
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/FernbenchTargets.cmake)
