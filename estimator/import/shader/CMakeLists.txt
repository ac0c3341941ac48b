find_package(absl REQUIRED)

drawcost_layer(import_shader EXCLUDE "${worker_only}" USES asset import_engine LINKS absl::strings absl::flat_hash_map absl::flat_hash_set)
drawcost_registry(import_shader FUNCTION importers::all_dialects TYPE Dialect HEADER estimator/import/shader/dialect.h
                  SUFFIX _dialect FILES dialects/*.cpp)

file(GLOB godot_code CONFIGURE_DEPENDS godot/engine/*.glsl)
drawcost_embed(import_shader FUNCTION shader_import::godot_engine_files BASE ${CMAKE_CURRENT_SOURCE_DIR}/godot/engine
               FILES ${godot_code})
