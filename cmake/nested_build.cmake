# Adds the target `name`, which builds another CMake project without the flags of this one. It runs only when a file in
# DEPENDS is newer than the OUTPUT. OPTIONS go to that project's configuration.
function(arrayc_add_nested_build name)
    cmake_parse_arguments(PARSE_ARGV 1 nested "" "SOURCE;BINARY;TARGET" "OUTPUT;DEPENDS;OPTIONS")
    include(ProcessorCount)
    ProcessorCount(jobs)
    set(cmake ${CMAKE_COMMAND} -E env)
    foreach(variable CC CXX CFLAGS CXXFLAGS LDFLAGS MAKEFLAGS CMAKE_TOOLCHAIN_FILE)
        list(APPEND cmake --unset=${variable})
    endforeach()
    list(APPEND cmake ${CMAKE_COMMAND})
    string(REPLACE " Multi-Config" "" generator ${CMAKE_GENERATOR})
    add_custom_command(
        OUTPUT ${nested_OUTPUT}
        COMMAND ${cmake} -S ${nested_SOURCE} -B ${nested_BINARY} -G ${generator} --log-level=WARNING
                -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
                ${nested_OPTIONS}
        COMMAND ${cmake} --build ${nested_BINARY} --parallel ${jobs} --target ${nested_TARGET}
        COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${nested_OUTPUT}
        DEPENDS ${nested_DEPENDS}
        COMMENT "Building ${name}"
        USES_TERMINAL VERBATIM)
    add_custom_target(${name} DEPENDS ${nested_OUTPUT})
endfunction()
