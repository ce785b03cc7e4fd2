cmake_minimum_required(VERSION 3.21)
project(probe LANGUAGES CXX)

find_package(kerf 0.1 REQUIRED)

add_executable(probe probe.cpp)
target_link_libraries(probe PRIVATE kerf::kerf kerf::io)
