find_library(MPFR_LIBRARY mpfr REQUIRED)

add_executable(ulp angles.cpp arguments.cpp exhaustive.cpp functions.cpp library.cpp main.cpp)
target_link_libraries(ulp PRIVATE ${MPFR_LIBRARY} fmt::fmt ${CMAKE_DL_LIBS})
set_target_properties(ulp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
