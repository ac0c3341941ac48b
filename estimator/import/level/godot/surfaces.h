// A mesh as Godot keeps it on the GPU.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "estimator/import/level/godot/library.h"

namespace drawcost::godot {

struct Surface {
    struct Level {
        Primitive primitive;
        Primitive for_shadows;
        float error = 0;  ///< How far it strays from the full mesh.
    };
    std::vector<Level> levels;  ///< From the full mesh on.
    Value material;
};

struct GpuMesh {
    std::string name;
    std::vector<Surface> surfaces;
    Box bounds;
    std::uint64_t skinned_vertices = 0;
};

/// With Godot's streams and formats. `is_compressed` is for what it imports.
[[nodiscard]] Primitive packed(Primitive primitive, bool is_compressed);

/// The surfaces of an ArrayMesh. Throws InputError.
[[nodiscard]] std::vector<Surface> saved_surfaces(const Asset& mesh, Storage& storage);

/// One of a model's primitives, with the levels of detail and the shadow mesh that its import settings ask for.
[[nodiscard]] Surface imported_surface(const Primitive& primitive, bool generates_lods, bool has_shadow_mesh,
                                       bool is_compressed, Storage& storage);

}  // namespace drawcost::godot
