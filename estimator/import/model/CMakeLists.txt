find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_library(DRAWCOST_MODP NAMES modpbase64 REQUIRED)

drawcost_layer(import_model USES asset import_image
               LINKS assimp::assimp draco::draco meshoptimizer::meshoptimizer ${DRAWCOST_MODP})
