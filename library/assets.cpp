#include "estimator/estimate/art/mesh_files.h"
#include "jobs/price/asset_job.h"
#include "library/state.h"

namespace drawcost {
namespace {

TextureForm form_of(const TextureLayout& layout) {
    return {layout.width, layout.height, layout.levels, std::string(layout.format.name), layout.gpu_bytes().value};
}

TextureEstimate estimate_of(const PricedTexture& texture) {
    if (texture.error) throw InputError(*texture.error);
    TextureEstimate estimate{.file = texture.file,
                             .has_alpha = texture.info.has_alpha,
                             .stored = form_of(texture.info.layout),
                             .assumptions = guesses_of(texture.assumptions)};
    if (!texture.tiers.empty()) estimate.shipped = form_of(texture.tiers.front().layout);
    return estimate;
}

MeshEstimate estimate_of(const PricedMesh& mesh) {
    if (const std::vector<InputError> errors = mesh.errors(); !errors.empty()) throw InputError(errors.front());
    const MeshFigures& figures = mesh.figures;
    MeshEstimate estimate{.triangles_stored = figures.triangles_stored,
                          .triangles_drawn = figures.triangles_drawn,
                          .degenerate_triangles = figures.degenerate_triangles,
                          .vertices = figures.vertices,
                          .vertex_bytes = figures.vertex_bytes.value,
                          .index_bytes = figures.index_bytes.value,
                          .draws = figures.draws,
                          .assumptions = guesses_of(mesh.assumptions)};
    for (const DeviceMeshCost& cost : mesh.devices)
        estimate.devices.push_back({.device = cost.device->name,
                                    .clocks = cost.total.clocks.value,
                                    .time_ms = cost.time.value * 1e3,
                                    .bytes_read = cost.total.read.value,
                                    .bytes_written = cost.total.written.value});
    for (const PricedTexture& texture : mesh.textures) estimate.textures.push_back(estimate_of(texture));
    return estimate;
}

}  // namespace

MeshEstimate Estimator::mesh(const Source& source, const MeshRequest& request) const {
    MeshEstimate estimate;
    state_->run(source, [&](const FileSource& files) {
        const MeshJob job = mesh_job(state_->project, state_->tiers(request.tier), request.devices, source.path);
        estimate = estimate_of(price_mesh_files({source.path}, job, files).meshes.at(0));
    });
    return estimate;
}

TextureEstimate Estimator::texture(const Source& source, const TextureRequest& request) const {
    TextureEstimate estimate;
    state_->run(source, [&](const FileSource& files) {
        if (is_model_file(source.path)) throw InputError({source.path}, "is a model; its textures come with mesh()");
        const TextureJob job = texture_job(state_->project, state_->tiers(request.tier), {}, source.path);
        estimate = estimate_of(price_texture_files({source.path}, job, files).at(0));
    });
    return estimate;
}

}  // namespace drawcost
