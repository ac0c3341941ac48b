#pragma once

// The library's front door for the whole of `drawcost mesh`.

#include <optional>
#include <string>
#include <vector>

#include "base/process/progress.h"
#include "estimator/asset/model/scene_options.h"
#include "estimator/estimate/art/mesh_pricer.h"
#include "estimator/estimate/art/price_textures.h"
#include "estimator/mesh/mesh_fixes.h"

namespace drawcost::inline estimates {

struct MeshJob {
    std::function<SceneOptions(const std::string& file)> scene_for;
    std::vector<const Device*> devices;
    TextureJob textures;
    bool advise = false;
};

/// The model as it would be after some fixes.
struct MeshAdvice {
    std::vector<MeshFix> fixes;
    std::uint64_t vertices = 0;
    Bytes geometry_bytes;  ///< Vertices, indices and morph targets.
    std::vector<GeometryCost> devices;
};

struct PricedMesh {
    std::string file;
    /// The model's own fault, and then nothing else is set.
    std::optional<InputError> error;
    std::string format;
    std::vector<std::string> scene_names;
    std::vector<std::string> material_names;
    std::vector<std::string> extensions;
    std::size_t cameras = 0;
    std::size_t lights = 0;
    MeshFigures figures;
    std::vector<DeviceMeshCost> devices;
    std::vector<PricedTexture> textures;  ///< Each may have a fault of its own.
    TextureTotals texture_totals;
    /// When asked for: each fix that saves something, and then all of those together.
    std::optional<std::vector<MeshAdvice>> advice;
    std::vector<Assumption> assumptions;

    /// Its own, or else those of its textures.
    [[nodiscard]] std::vector<InputError> errors() const;
};

struct MeshTotals {
    std::size_t files = 0;
    std::uint64_t triangles_stored = 0;
    std::uint64_t triangles_drawn = 0;
    std::uint64_t draws = 0;
    std::uint64_t vertices = 0;
    Bytes geometry_bytes;
    TextureTotals textures;  ///< One that several models use counts once.
};

struct PricedMeshes {
    std::vector<PricedMesh> meshes;  ///< In the order of the paths.
    MeshTotals totals;
};

[[nodiscard]] PricedMeshes price_mesh_files(const std::vector<std::string>& paths, const MeshJob& job,
                                            const FileSource& files, const Progress& progress = {});

}  // namespace drawcost::inline estimates
