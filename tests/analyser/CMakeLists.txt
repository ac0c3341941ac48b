find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(spirv_cross_core REQUIRED)

target_link_libraries(test_analyser PRIVATE SPIRV-Tools-opt spirv-cross-core)
