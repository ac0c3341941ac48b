// Unity's bundles and objects, and Godot's resources. Shaders are only unpacked, since a worker compiles them.

#include <span>
#include <string_view>

#include "estimator/import/engine/godot/resource_file.h"
#include "estimator/import/engine/unity/bundle.h"
#include "estimator/import/level/unity/saved_objects.h"
#include "estimator/import/shader/unity/built_programs.h"
#include "tools/development/fuzz/fuzz.h"

namespace drawcost {

void fuzz(std::string_view input) {
    const FileData file{"a.res", std::as_bytes(std::span(input))};
    if (input.starts_with("RS") || input.starts_with("[gd_")) {
        (void)godot::read_resource_file(file);
        return;
    }
    if (unity::is_bundle(input) || unity::is_cached_program(input)) (void)unity::built_programs(file);
    (void)world_bounds(unity::read_saved_objects(file));
}

}  // namespace drawcost
