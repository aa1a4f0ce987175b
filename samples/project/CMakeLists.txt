cmake_minimum_required(VERSION 3.21)
project(blur LANGUAGES C CXX)

set(ARRAYC_GIT_URL "" CACHE STRING "Where to fetch arrayc from; without it, an installed one is used")
if(ARRAYC_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(arrayc GIT_REPOSITORY ${ARRAYC_GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(arrayc)
else()
    find_package(arrayc 0.1 REQUIRED)
endif()

arrayc_add_library(blur SOURCES blur.arr)

add_executable(from_c main.c)
target_link_libraries(from_c PRIVATE blur)

add_executable(from_cxx main.cpp)
target_compile_features(from_cxx PRIVATE cxx_std_20)
target_link_libraries(from_cxx PRIVATE blur)
