find_package(meshoptimizer REQUIRED)
drawcost_layer(import_level USES import_frame LINKS meshoptimizer::meshoptimizer)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.glsl *.gdshader)
drawcost_embed(import_level FUNCTION levels::level_shaders FILES ${shaders})
