add_test(NAME hooks COMMAND ${DRAWCOST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/hooks_test.py)
set_tests_properties(hooks PROPERTIES ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:$<TARGET_FILE_DIR:drawcost>")
