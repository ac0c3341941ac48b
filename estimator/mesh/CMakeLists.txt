find_package(meshoptimizer REQUIRED)

drawcost_layer(mesh USES asset LINKS meshoptimizer::meshoptimizer)
