target_link_libraries(test_library PRIVATE drawcost::drawcost)
