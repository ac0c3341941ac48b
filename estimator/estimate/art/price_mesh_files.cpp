#include "estimator/estimate/art/price_mesh_files.h"

#include "estimator/estimate/art/mesh_files.h"

namespace drawcost::inline estimates {
namespace {

MeshAdvice after(std::vector<MeshFix> fixes, const Scene& scene, const MeshPricer& pricer) {
    const MeshFigures figures = measure_mesh(scene, pricer.reuse());
    MeshAdvice advice{std::move(fixes), figures.vertices, figures.geometry_bytes()};
    for (const DeviceMeshCost& cost : pricer.price(scene, figures)) advice.devices.push_back(cost.total);
    return advice;
}

/// By a hundredth or more: of memory, or of a device's cycles or traffic.
bool saves(const MeshAdvice& advice, const PricedMesh& now) {
    const auto falls = [](auto from, auto to) { return to.real() < from.real() * 0.99; };
    bool any = falls(now.figures.geometry_bytes(), advice.geometry_bytes);
    for (std::size_t device = 0; device < advice.devices.size(); ++device)
        any = any || falls(now.devices[device].total.vertex_cycles, advice.devices[device].vertex_cycles) ||
              falls(now.devices[device].total.bytes(), advice.devices[device].bytes());
    return any;
}

std::vector<MeshAdvice> advise(const Scene& scene, const PricedMesh& now, const MeshPricer& pricer) {
    std::vector<MeshAdvice> list;
    std::vector<MeshFix> useful;
    Scene combined;
    for (const MeshFix fix : {MeshFix::reorder, MeshFix::quantize, MeshFix::split_positions}) {
        Scene fixed = scene;
        apply_fix(fix, fixed);
        MeshAdvice advice = after({fix}, fixed, pricer);
        if (!saves(advice, now)) continue;
        list.push_back(std::move(advice));
        if (useful.empty())
            combined = std::move(fixed);
        else
            apply_fix(fix, combined);
        useful.push_back(fix);
    }
    if (useful.size() > 1) list.push_back(after(useful, combined, pricer));
    return list;
}

PricedMesh price_file(const std::string& path, const MeshJob& job, const MeshPricer& pricer, const FileSource& files) {
    const Scene scene = read_scene(path, files, job.scene_for(path));
    PricedMesh mesh{.file = path,
                    .format = scene.format,
                    .scene_names = scene.scene_names,
                    .extensions = scene.extensions,
                    .cameras = scene.cameras.size(),
                    .lights = scene.lights.size(),
                    .figures = measure_mesh(scene, pricer.reuse()),
                    .assumptions = scene.assumptions};
    for (const Material& material : scene.materials) mesh.material_names.push_back(material.name);
    mesh.devices = pricer.price(scene, mesh.figures);
    for (const Image& image : scene.images) mesh.textures.push_back(price_image(image, path, job.textures));
    mesh.texture_totals = total_of(mesh.textures, job.textures);
    if (job.advise) mesh.advice = advise(scene, mesh, pricer);

    for (const Assumption& assumption : mesh.figures.assumptions) note_once(mesh.assumptions, assumption);
    for (const PricedTexture& texture : mesh.textures)
        for (const Assumption& assumption : texture.assumptions) note_once(mesh.assumptions, assumption);
    if (!mesh.devices.empty()) mesh.assumptions.push_back(MeshPricer::assumption());
    return mesh;
}

}  // namespace

std::vector<InputError> PricedMesh::errors() const {
    if (error) return {*error};
    std::vector<InputError> faults;
    for (const PricedTexture& texture : textures)
        if (texture.error) faults.push_back(*texture.error);
    return faults;
}

PricedMeshes price_mesh_files(const std::vector<std::string>& paths, const MeshJob& job, const FileSource& files,
                              const Progress& progress) {
    const MeshPricer pricer(job.devices);
    PricedMeshes result{std::vector<PricedMesh>(paths.size())};
    parallel_for_with_progress(paths.size(), progress, [&](std::size_t index) {
        try {
            result.meshes[index] = price_file(paths[index], job, pricer, files);
        } catch (const InputError& error) {
            result.meshes[index] = {.file = paths[index], .error = error};
        } catch (const std::bad_alloc&) {
            result.meshes[index] = {.file = paths[index],
                                    .error = InputError({paths[index]}, "needs more memory than there is")};
        }
    });

    MeshTotals& totals = result.totals;
    std::vector<PricedTexture> textures;
    for (const PricedMesh& mesh : result.meshes) {
        if (mesh.error) continue;
        ++totals.files;
        totals.triangles_stored += mesh.figures.triangles_stored;
        totals.triangles_drawn += mesh.figures.triangles_drawn;
        totals.draws += mesh.figures.draws;
        totals.vertices += mesh.figures.vertices;
        totals.geometry_bytes += mesh.figures.geometry_bytes();
        textures.insert(textures.end(), mesh.textures.begin(), mesh.textures.end());
    }
    totals.textures = total_of(textures, job.textures);
    return result;
}

}  // namespace drawcost::inline estimates
