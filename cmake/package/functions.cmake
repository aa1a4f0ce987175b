cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

# Defines arrayc::arrayc, and arrayc::runtime with its two versions for GPUs.
function(arrayc_import prefix)
    add_executable(arrayc::arrayc IMPORTED GLOBAL)
    set_target_properties(arrayc::arrayc PROPERTIES IMPORTED_LOCATION ${prefix}/bin/arrayc)
    arrayc_find_triple(triple)
    foreach(runtime runtime runtime_cuda runtime_opencl)
        add_library(arrayc::${runtime} STATIC IMPORTED GLOBAL)
        set_target_properties(arrayc::${runtime} PROPERTIES
            IMPORTED_LOCATION ${prefix}/lib/arrayc/${triple}/libarrayc_${runtime}.a
            INTERFACE_LINK_LIBRARIES "-lm;-pthread;-ldl")
    endforeach()
endfunction()

# Sets `variable` to the options, with each folder of -I made absolute.
function(_arrayc_resolve_folders variable)
    set(resolved "")
    set(previous "")
    foreach(option IN LISTS ARGN)
        if(option MATCHES "^-I(.+)" AND NOT previous STREQUAL "-I")
            set(option ${CMAKE_MATCH_1})
            set(previous -I)
            list(APPEND resolved -I)
        endif()
        if(previous STREQUAL "-I" AND NOT option MATCHES "^[$]<")
            cmake_path(ABSOLUTE_PATH option NORMALIZE)
        endif()
        list(APPEND resolved "${option}")
        set(previous "${option}")
    endforeach()
    set(${variable} "${resolved}" PARENT_SCOPE)
endfunction()

# Sets `variable` to the start of the compiler's command line.
function(_arrayc_command variable name sources options)
    if(";${options}" MATCHES ";(--target|--header|-MF|-o)")
        message(FATAL_ERROR "${CMAKE_MATCH_1} cannot be among the OPTIONS of ${name}, since CMake chooses that")
    endif()
    set(command arrayc::arrayc)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        list(APPEND command ${source})
    endforeach()
    _arrayc_resolve_folders(options ${options})
    arrayc_find_triple(triple)
    set(${variable} ${command} ${options} --target=${triple} PARENT_SCOPE)
endfunction()

# An object library has only the objects that it compiles itself. So it gets an empty source, and a launcher that puts
# `object` in the place of what the C compiler would make.
function(_arrayc_adopt_object name object language)
    set(extension c)
    if(language STREQUAL "CXX")
        set(extension cpp)
    endif()
    set(placeholder ${object}.${extension})
    file(CONFIGURE OUTPUT ${placeholder} CONTENT "typedef int arrayc_placeholder;\n")
    target_sources(${name} PRIVATE ${placeholder})
    set_source_files_properties(${placeholder} PROPERTIES
        OBJECT_DEPENDS ${object} SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
    set_property(TARGET ${name} PROPERTY ${language}_COMPILER_LAUNCHER
                 sh ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/adopt_object.sh ${object})
endfunction()

# arrayc_add_library(name [STATIC | SHARED | OBJECT] SOURCES file... [OPTIONS option...] [HEADER file.h])
function(arrayc_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "HEADER" "SOURCES;OPTIONS")
    if(NOT given_SOURCES OR NOT "${given_UNPARSED_ARGUMENTS}" MATCHES "^(STATIC|SHARED|OBJECT|)$")
        message(FATAL_ERROR "The call must be of the form arrayc_add_library(${name} [STATIC | SHARED | OBJECT] "
                            "SOURCES file... [OPTIONS option...] [HEADER file.h])")
    endif()
    if(";${given_OPTIONS}" MATCHES ";(-l|-L)")
        message(FATAL_ERROR "${CMAKE_MATCH_1} cannot be among the OPTIONS of ${name}; use target_link_libraries")
    endif()
    if(CMAKE_C_COMPILER_LOADED)
        set(language C)
    elseif(CMAKE_CXX_COMPILER_LOADED)
        set(language CXX)
    else()
        message(FATAL_ERROR "arrayc_add_library needs a project with the language C or CXX")
    endif()
    if(NOT given_HEADER)
        set(given_HEADER ${name}.h)
    endif()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.arrayc)
    set(object ${folder}/${name}.o)
    set(header ${folder}/include/${given_HEADER})
    cmake_path(GET header PARENT_PATH header_folder)
    _arrayc_command(command ${name} "${given_SOURCES}" "${given_OPTIONS}")
    add_custom_command(
        OUTPUT ${object} ${header}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${header_folder}
        COMMAND ${command} -o ${object} --header ${header} -MF ${object}.d
        DEPENDS ${given_SOURCES} $<TARGET_FILE:arrayc::arrayc>
        DEPFILE ${object}.d
        COMMENT "Compiling ${name} with arrayc"
        COMMAND_EXPAND_LISTS VERBATIM)

    add_library(${name} ${given_UNPARSED_ARGUMENTS} ${header})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language} PUBLIC_HEADER ${header})
    target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${folder}/include>)
    get_target_property(type ${name} TYPE)
    if(type STREQUAL "OBJECT_LIBRARY")
        _arrayc_adopt_object(${name} ${object} ${language})
    else()
        target_sources(${name} PRIVATE ${object})
    endif()

    set(runtime arrayc::runtime)
    if(";${given_OPTIONS};" MATCHES ".*;--device[=;]([a-z]+);" AND NOT CMAKE_MATCH_1 STREQUAL "cpu")
        string(APPEND runtime _${CMAKE_MATCH_1})
    endif()
    # These are properties, so that the caller may use either form of target_link_libraries.
    if(type STREQUAL "SHARED_LIBRARY")
        set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES -Wl,--whole-archive ${runtime} -Wl,--no-whole-archive)
        target_link_options(${name} PRIVATE LINKER:--gc-sections,-Bsymbolic)
    else()
        set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${runtime})
    endif()
endfunction()

# arrayc_add_python_module(name SOURCES file... [OPTIONS option...] [DESTINATION folder])
function(arrayc_add_python_module name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "DESTINATION" "SOURCES;OPTIONS")
    if(NOT given_SOURCES OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "The call must be of the form arrayc_add_python_module(${name} SOURCES file... "
                            "[OPTIONS option...] [DESTINATION folder])")
    endif()
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
    _arrayc_command(command ${name} "${given_SOURCES}" "${given_OPTIONS}")
    add_custom_command(
        OUTPUT ${stem}.abi3.so ${stem}.pyi
        COMMAND ${command} --python -o ${stem}.abi3.so -MF ${stem}.d
        DEPENDS ${given_SOURCES} $<TARGET_FILE:arrayc::arrayc>
        DEPFILE ${stem}.d
        COMMENT "Compiling ${name} with arrayc"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${name} ALL DEPENDS ${stem}.abi3.so)
    if(given_DESTINATION)
        install(PROGRAMS ${stem}.abi3.so DESTINATION ${given_DESTINATION})
        install(FILES ${stem}.pyi DESTINATION ${given_DESTINATION})
    endif()
endfunction()

cmake_policy(POP)
