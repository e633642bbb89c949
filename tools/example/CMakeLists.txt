cmake_minimum_required(VERSION 3.22)
project(mixdown_example LANGUAGES CXX)

find_package(mixdown 1 REQUIRED)

add_executable(example example.cpp)
target_link_libraries(example PRIVATE mixdown::mixdown)
