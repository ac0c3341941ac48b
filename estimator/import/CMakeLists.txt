find_package(assimp REQUIRED)
find_package(draco REQUIRED)

add_subdirectory(shader)
add_subdirectory(image)
add_subdirectory(model)
add_subdirectory(frame)

drawcost_layer(import FLAT USES import_shader import_image import_model import_frame)

# Draco exports a copy of stb, so ours must come before it.
add_library(drawcost_services STATIC)
target_link_libraries(drawcost_services PUBLIC drawcost_import_shader drawcost_import_model drawcost_import_image
                      ${DRAWCOST_STB} assimp::assimp draco::draco)
drawcost_registry(services FUNCTION import_services TYPE WorkerService HEADER estimator/import/services.h
                  FILES */*_service.cpp)
