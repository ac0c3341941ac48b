find_package(absl REQUIRED)

drawcost_layer(import_shader EXCLUDE "${worker_only}" USES asset LINKS absl::flat_hash_map absl::flat_hash_set)
drawcost_registry(import_shader FUNCTION importers::all_dialects TYPE Dialect HEADER estimator/import/shader/dialect.h
                  SUFFIX _dialect FILES dialects/*.cpp)
