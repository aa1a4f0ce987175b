cmake_minimum_required(VERSION 3.25)
# LLVM's package needs C for its own checks.
project(arrayc VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# No NDEBUG: a failed assertion is better than wrong code.
set(CMAKE_CXX_FLAGS_RELEASE -O2)
# Partial designated initialisers are the project's style.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

set(ARRAYC_SANITIZERS "" CACHE STRING "What -fsanitize= gets, for the compiler and its unit tests")

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(CLI11 REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)

add_subdirectory(runtime)
add_subdirectory(compiler)
add_subdirectory(tools)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()

# The compiler looks for the runtime in ../lib, whatever the system calls its library folder.
install(TARGETS arrayc DESTINATION bin)
install(TARGETS arrayc_runtime arrayc_runtime_cuda arrayc_runtime_opencl DESTINATION lib)
