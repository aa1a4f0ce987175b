# Sets `variable` to what --target calls the machine that this project is built for.
function(arrayc_find_triple variable)
    string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" processor)
    if(processor MATCHES "^(x86_64|amd64)$")
        set(${variable} x86_64-linux-gnu PARENT_SCOPE)
    elseif(processor MATCHES "^(aarch64|arm64)$")
        set(${variable} aarch64-linux-gnu PARENT_SCOPE)
    elseif(processor MATCHES "^(ppc64le|ppc64el|powerpc64le)$")
        set(${variable} powerpc64le-linux-gnu PARENT_SCOPE)
    else()
        message(FATAL_ERROR "arrayc compiles for x86_64, aarch64 and ppc64le, "
                            "but CMAKE_SYSTEM_PROCESSOR is '${CMAKE_SYSTEM_PROCESSOR}'")
    endif()
endfunction()
