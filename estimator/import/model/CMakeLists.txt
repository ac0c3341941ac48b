find_package(meshoptimizer REQUIRED)
find_library(DRAWCOST_MODP NAMES modpbase64 REQUIRED)

drawcost_layer(import_model USES asset import_image LINKS meshoptimizer::meshoptimizer ${DRAWCOST_MODP})

# Their headers alone: drawcost_services links them.
foreach(library assimp::assimp draco::draco)
    target_include_directories(drawcost_import_model SYSTEM PRIVATE
                               $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()
