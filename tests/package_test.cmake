# Installs the engine, builds an example and each public header against that copy alone, and runs it.
set(folder ${BUILD}/package-test/${NAME})
file(REMOVE_RECURSE ${folder})

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY OUTPUT_VARIABLE output)
    set(output ${output} PARENT_SCOPE)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --component engine --prefix ${folder}/prefix)
file(GLOB_RECURSE headers ${folder}/prefix/*.h)
list(TRANSFORM headers PREPEND "-include")
run(${COMPILER} -std=gnu++20 -fsyntax-only -I${folder}/prefix/include/fernbench ${headers} -x c++ /dev/null)

run(${CMAKE_COMMAND} -S ${EXAMPLE} -B ${folder}/build -G Ninja
    -DCMAKE_PREFIX_PATH=${folder}/prefix -DCMAKE_CXX_COMPILER=${COMPILER})
run(${CMAKE_COMMAND} --build ${folder}/build)
run(${folder}/build/embed ${folder}/store fern tree fern)
run(${folder}/build/embed ${folder}/store fern)
if(NOT output STREQUAL "fern 3\ntree 1\n")
    message(FATAL_ERROR "The example printed: ${output}")
endif()

run(ldd ${folder}/build/embed)
if(output MATCHES "Qt|mysql|maria")
    message(FATAL_ERROR "The example links more than the engine needs: ${output}")
endif()
