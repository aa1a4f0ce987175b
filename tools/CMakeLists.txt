add_executable(arrayc-interpret interpret.cpp)
target_link_libraries(arrayc-interpret PRIVATE arrayc_driver ${CMAKE_DL_LIBS})
set_target_properties(arrayc-interpret PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(merge_kernels merge_kernels.cpp)
target_link_libraries(merge_kernels PRIVATE arrayc_codegen)
