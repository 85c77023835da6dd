cmake_minimum_required(VERSION 3.20)
project(compare_versions LANGUAGES CXX)

find_package(playprobe 0.1 REQUIRED)
add_executable(compare_versions main.cpp)
target_link_libraries(compare_versions PRIVATE playprobe::playprobe)
