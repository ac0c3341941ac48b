find_package(meshoptimizer REQUIRED)
find_library(XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)
drawcost_layer(import_level USES import_frame LINKS meshoptimizer::meshoptimizer ${XXHASH_LIBRARY})

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.glsl *.gdshader)
drawcost_embed(import_level FUNCTION levels::level_shaders FILES ${shaders})
