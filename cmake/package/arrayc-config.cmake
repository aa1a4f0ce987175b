# find_package(arrayc) reads this from PREFIX/lib/cmake/arrayc, wherever that has been moved.

if(CMAKE_VERSION VERSION_LESS 3.21)
    set(arrayc_FOUND FALSE)
    set(arrayc_NOT_FOUND_MESSAGE "arrayc needs CMake 3.21 or later")
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/triple.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/functions.cmake)
if(NOT TARGET arrayc::arrayc)
    # The folder may have been found through the link from /lib to /usr/lib.
    get_filename_component(arrayc_PREFIX ${CMAKE_CURRENT_LIST_DIR} REALPATH)
    get_filename_component(arrayc_PREFIX ${arrayc_PREFIX}/../../.. ABSOLUTE)
    arrayc_import(${arrayc_PREFIX})
endif()
