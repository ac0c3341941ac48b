find_package(meshoptimizer REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(DRAWCOST_MODP NAMES modpbase64 REQUIRED)

drawcost_layer(import_model EXCLUDE "${worker_only}" USES asset import_image
               LINKS meshoptimizer::meshoptimizer yaml-cpp ${DRAWCOST_MODP})
