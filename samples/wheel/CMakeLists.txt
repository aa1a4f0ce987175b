cmake_minimum_required(VERSION 3.21)
project(geometry LANGUAGES NONE)

find_package(arrayc REQUIRED)
arrayc_add_python_module(geometry SOURCES geometry.arr DESTINATION .)
