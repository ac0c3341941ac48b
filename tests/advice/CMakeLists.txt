find_package(meshoptimizer REQUIRED)

target_sources(test_advice PRIVATE ../frames/scenes.cpp)
target_link_libraries(test_advice PRIVATE meshoptimizer::meshoptimizer)
