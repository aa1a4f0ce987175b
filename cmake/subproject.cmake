# For add_subdirectory and FetchContent. The compiler is built apart, so it is optimised and runs on this machine
# whatever the outer project's flags and toolchain are. That project then uses it like an installed one.

set(prefix ${PROJECT_BINARY_DIR}/host)
arrayc_find_triple(triple)

set(options -DBUILD_TESTING=OFF -DARRAYC_CROSS_RUNTIMES=${CMAKE_CROSSCOMPILING})
set(inherited LLVM_DIR CLI11_DIR fmt_DIR CMAKE_PREFIX_PATH CMAKE_C_COMPILER CMAKE_CXX_COMPILER)
foreach(variable IN LISTS inherited)
    if(${variable} AND NOT CMAKE_CROSSCOMPILING)
        string(REPLACE ";" "$<SEMICOLON>" value "${${variable}}")
        list(APPEND options "-D${variable}=${value}")
    endif()
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cmake/* compiler/* runtime/*)
set(runtime ${prefix}/lib/arrayc/${triple}/libarrayc_runtime)
arrayc_add_nested_build(arrayc_compiler
    SOURCE ${PROJECT_SOURCE_DIR}
    BINARY ${prefix}
    TARGET arrayc
    OUTPUT ${prefix}/bin/arrayc ${runtime}.a ${runtime}_cuda.a ${runtime}_opencl.a ${runtime}_python.a
    DEPENDS ${sources} CMakeLists.txt tools/merge_kernels.cpp
    OPTIONS ${options})

include(cmake/package/functions.cmake)
arrayc_import(${prefix})
foreach(target arrayc runtime runtime_cuda runtime_opencl)
    add_dependencies(arrayc::${target} arrayc_compiler)
endforeach()
