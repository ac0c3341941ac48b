// .gltf and .glb files, through to their figures and the fixes. Assimp and Draco run in workers, and are left out.

#include "estimator/import/model/gltf/gltf.h"

#include "estimator/mesh/mesh_figures.h"
#include "estimator/mesh/mesh_fixes.h"
#include "tools/development/fuzz/fuzz.h"

namespace drawcost {

void fuzz(std::string_view input) {
    if (input.find("KHR_draco") != std::string_view::npos) return;
    // What follows a zero byte is the buffer of a .gltf, whose JSON can then grow with no length to mend.
    const std::size_t end = input.starts_with("glTF") ? input.size() : std::min(input.find('\0'), input.size());
    FuzzedFiles files;
    files.add("a.gltf", input.substr(0, end));
    files.add("a.bin", input.substr(std::min(end + 1, input.size())));

    // A few bytes may rightly ask for seconds of work, so the limits are small.
    const ModelLimits limits{.decoded = {100'000}, .elements = 50'000, .copies = 2000, .posed_vertices = 50'000};
    std::optional<Scene> scene = read_gltf(files.read("a.gltf"), files, {}, limits);
    if (!scene) return;
    const std::vector<VertexReuse> reuse{{}, {.run_length = 4}, {.batch_triangles = 32}};
    (void)measure_mesh(*scene, reuse);
    for (const MeshFix fix : {MeshFix::reorder, MeshFix::quantize, MeshFix::split_positions}) apply_fix(fix, *scene);
    (void)measure_mesh(*scene, reuse);
}

}  // namespace drawcost
