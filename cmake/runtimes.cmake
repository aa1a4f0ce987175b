# The runtime for this machine, and for each other one whose cross compiler is installed. The compiler looks for them
# in ../lib/arrayc, whatever the system calls its library folder.

option(ARRAYC_CROSS_RUNTIMES "Build the runtimes that --target needs, where there is a cross compiler" ON)

set(ARRAYC_MERGES_FOLDER ${PROJECT_BINARY_DIR}/merges)
file(MAKE_DIRECTORY ${ARRAYC_MERGES_FOLDER})
set(merges "")
foreach(device cuda opencl)
    set(source ${ARRAYC_MERGES_FOLDER}/${device}_merges.cpp)
    add_custom_command(OUTPUT ${source} COMMAND merge_kernels ${device} ${source} DEPENDS merge_kernels VERBATIM)
    list(APPEND merges ${source})
endforeach()
add_custom_target(arrayc_merges DEPENDS ${merges})

set(ARRAYC_RUNTIME_FOLDER ${PROJECT_BINARY_DIR}/lib/arrayc/${ARRAYC_TRIPLE})
add_subdirectory(runtime)
add_dependencies(arrayc_runtime_cuda arrayc_merges)
add_dependencies(arrayc_runtime_opencl arrayc_merges)

add_custom_target(arrayc_cross_runtimes)
file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS runtime/*)
foreach(triple x86_64-linux-gnu aarch64-linux-gnu powerpc64le-linux-gnu)
    find_program(ARRAYC_CXX_${triple} ${triple}-g++)
    if(triple STREQUAL ARRAYC_TRIPLE OR NOT ARRAYC_CROSS_RUNTIMES OR NOT ARRAYC_CXX_${triple})
        continue()
    endif()
    set(folder ${PROJECT_BINARY_DIR}/lib/arrayc/${triple})
    arrayc_add_nested_build(arrayc_runtime_${triple}
        SOURCE ${PROJECT_SOURCE_DIR}/runtime
        BINARY ${PROJECT_BINARY_DIR}/cross/${triple}
        TARGET all
        OUTPUT ${folder}/libarrayc_runtime.a ${folder}/libarrayc_runtime_cuda.a ${folder}/libarrayc_runtime_opencl.a
               ${folder}/libarrayc_runtime_python.a
        DEPENDS ${runtime_files} ${merges}
        OPTIONS -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER=${ARRAYC_CXX_${triple}}
                -DARRAYC_RUNTIME_FOLDER=${folder} -DARRAYC_MERGES_FOLDER=${ARRAYC_MERGES_FOLDER})
    add_dependencies(arrayc_runtime_${triple} arrayc_merges)
    add_dependencies(arrayc_cross_runtimes arrayc_runtime_${triple})
endforeach()
