# Debian's glslang links these by name without finding them itself.
find_package(SPIRV-Tools QUIET)
find_package(SPIRV-Tools-opt QUIET)
find_package(SPIRV-Tools-link QUIET)
find_package(glslang REQUIRED)
find_package(absl REQUIRED)

drawcost_layer(import_shader USES asset LINKS glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits
               absl::flat_hash_map absl::flat_hash_set)
drawcost_registry(import_shader FUNCTION all_dialects TYPE Dialect HEADER estimator/import/shader/dialect.h
                  SUFFIX _dialect FILES dialects/*.cpp)

if(DRAWCOST_SANITIZE)
    # glslang is built without the type information that this check reads.
    set_source_files_properties(glslang_service.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
