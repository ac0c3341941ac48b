find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)

target_link_libraries(test_analyser PRIVATE SPIRV-Tools-opt)
