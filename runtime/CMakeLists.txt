# A project of its own, so that a cross compiler can build it. It puts its archives in ARRAYC_RUNTIME_FOLDER, and finds
# the sources of the kernels that merge in ARRAYC_MERGES_FOLDER.
cmake_minimum_required(VERSION 3.25)
project(arrayc_runtime LANGUAGES CXX)

# The runtime goes into users' programs. So it is optimised in every kind of build, and uses nothing of the C++
# library but headers, which lets a C compiler link it.
function(add_runtime_part name kind folder)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/*.cpp)
    add_library(${name} ${kind} ${sources} ${ARGN})
    target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/..)
    target_compile_options(${name} PRIVATE
        -O2 -ffp-contract=off -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections -U_GLIBCXX_ASSERTIONS)
    set_target_properties(${name} PROPERTIES
        CXX_STANDARD 20 POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${ARRAYC_RUNTIME_FOLDER})
add_runtime_part(arrayc_runtime STATIC .)
add_runtime_part(arrayc_runtime_gpu OBJECT gpu)

# Each kind of GPU has a whole archive of its own, so a library for the CPU holds no code for either.
foreach(device cuda opencl)
    set(merges ${ARRAYC_MERGES_FOLDER}/${device}_merges.cpp)
    set_source_files_properties(${merges} PROPERTIES GENERATED ON)
    add_runtime_part(arrayc_runtime_${device} STATIC ${device} ${merges}
                     $<TARGET_OBJECTS:arrayc_runtime> $<TARGET_OBJECTS:arrayc_runtime_gpu>)
    add_dependencies(arrayc_runtime_${device} arrayc_runtime)
endforeach()

# A Python module holds this and one of the others.
add_runtime_part(arrayc_runtime_python STATIC python)
