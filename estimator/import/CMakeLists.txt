add_subdirectory(shader)
add_subdirectory(image)
add_subdirectory(model)
add_subdirectory(frame)

drawcost_layer(import FLAT USES import_shader import_image import_model import_frame)
