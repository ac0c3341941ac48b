add_executable(drawcost-worker main.cpp)
target_link_libraries(drawcost-worker PRIVATE drawcost_services)
