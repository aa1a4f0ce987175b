# The runtime goes into users' programs. So it is optimised in every kind of build, and uses nothing of the C++
# library but headers, which lets a C compiler link it.
function(add_runtime name)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/*.cpp)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_options(${name} PRIVATE
        -O2 -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections -U_GLIBCXX_ASSERTIONS)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

add_runtime(arrayc_runtime)
set_target_properties(arrayc_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
