# With clang's libFuzzer these are programs and tests. Other builds only compile them.
foreach(name block create_table log)
    set(fuzzer fernbench_${name}_fuzzer)
    if(FERNBENCH_FUZZERS)
        add_executable(${fuzzer} ${name}_fuzzer.cpp)
        target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
        file(GLOB seeds ${name}_seeds)
        file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}_corpus)
        add_test(NAME Fuzz.${name}
                 COMMAND sh -c "exec \"$0\" -seed=1 -max_total_time=\${FERNBENCH_FUZZ_SECONDS:-10} \"$@\""
                         $<TARGET_FILE:${fuzzer}> ${name}_corpus ${seeds})
    else()
        add_library(${fuzzer} OBJECT ${name}_fuzzer.cpp)
    endif()
    target_link_libraries(${fuzzer} PRIVATE fernbench_test_support)
endforeach()
