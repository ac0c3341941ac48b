find_package(meshoptimizer REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(absl REQUIRED)

drawcost_layer(import_model EXCLUDE "${worker_only}" USES asset import_image
               LINKS meshoptimizer::meshoptimizer yaml-cpp absl::strings)
