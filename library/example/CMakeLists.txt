cmake_minimum_required(VERSION 3.16)
project(drawcost_example LANGUAGES CXX)

if(NOT TARGET drawcost::drawcost)
    find_package(drawcost 0.1 REQUIRED)
endif()

add_executable(price_assets price_assets.cpp)
target_link_libraries(price_assets PRIVATE drawcost::drawcost)
