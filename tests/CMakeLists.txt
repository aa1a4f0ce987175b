find_package(Catch2 REQUIRED CONFIG)

add_library(arrayc_catch INTERFACE)
target_include_directories(arrayc_catch INTERFACE unit)
target_link_libraries(arrayc_catch INTERFACE Catch2::Catch2WithMain)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources} ${PROJECT_BINARY_DIR}/compiler/empty.cpp)
target_link_libraries(unit_tests PRIVATE arrayc_driver arrayc_catch)
# Optimising Catch2's macros takes longer than running the tests.
target_compile_options(unit_tests PRIVATE -O0)
add_test(NAME unit COMMAND unit_tests)
