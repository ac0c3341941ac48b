add_test(NAME page COMMAND ${DRAWCOST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py)
set_tests_properties(page PROPERTIES TIMEOUT 600 ENVIRONMENT_MODIFICATION
                     "PATH=path_list_prepend:$<TARGET_FILE_DIR:drawcost>")
