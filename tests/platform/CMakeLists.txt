add_executable(test-worker worker_main.cpp)
target_link_libraries(test-worker PRIVATE drawcost_platform)
add_dependencies(test_platform test-worker)
