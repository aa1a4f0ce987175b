# The runtime goes into users' programs. So it is optimised in every kind of build, and uses nothing of the C++
# library but headers, which lets a C compiler link it.
function(add_runtime_part name kind folder)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/${folder}/*.cpp)
    add_library(${name} ${kind} ${sources} ${ARGN})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_options(${name} PRIVATE
        -O2 -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections -U_GLIBCXX_ASSERTIONS)
    set_target_properties(${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

add_runtime_part(arrayc_runtime STATIC .)
add_runtime_part(arrayc_runtime_gpu OBJECT gpu)

# Each kind of GPU has a whole archive of its own, so a library for the CPU holds no code for either.
foreach(device cuda opencl)
    add_custom_command(OUTPUT ${device}_merges.cpp COMMAND merge_kernels ${device} ${device}_merges.cpp
                       DEPENDS merge_kernels VERBATIM)
    add_runtime_part(arrayc_runtime_${device} STATIC ${device} ${CMAKE_CURRENT_BINARY_DIR}/${device}_merges.cpp
                     $<TARGET_OBJECTS:arrayc_runtime> $<TARGET_OBJECTS:arrayc_runtime_gpu>)
    add_dependencies(arrayc_runtime_${device} arrayc_runtime)
endforeach()
