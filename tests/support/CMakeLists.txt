drawcost_layer(test_support USES cli LINKS ${DRAWCOST_STB})
set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS DRAWCOST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(drawcost_test_support drawcost-worker)
