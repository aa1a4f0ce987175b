# Every preset compiles these, so that they keep up with the compiler. Only one has the coverage that a fuzzer needs.
add_library(fuzz_objects OBJECT front_end.cpp libfuzzer.cpp mutator.cpp)
target_link_libraries(fuzz_objects PUBLIC arrayc_passes)

if(ARRAYC_SANITIZERS MATCHES "fuzzer")
    add_executable(fuzz_front_end)
    target_link_libraries(fuzz_front_end PRIVATE fuzz_objects)
    target_link_options(fuzz_front_end PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_front_end PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
