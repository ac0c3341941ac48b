#include "estimator/import/level/unity/made_shapes.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "estimator/import/engine/unity/serialized_file.h"
#include "estimator/import/level/particles.h"

namespace drawcost::unity {
namespace {

/// A constant, or the middle of two. A curve is taken at half its height.
float middle_of(const Value& curve, float usual) {
    const float most = curve["scalar"].real(usual);
    const int mode = curve["minMaxState"].integer();
    if (mode == 3) return (most + curve["minScalar"].real(most)) / 2;
    return mode == 0 ? most : most / 2;
}

}  // namespace

std::vector<glm::mat4> particles_of(const Part& system, const glm::mat4& world, const Camera& camera,
                                    float mesh_scale) {
    const Value& initial = system["InitialModule"];
    const Value& emission = system["EmissionModule"];
    const Value& shape = system["ShapeModule"];
    if (!system["looping"].flag(true) || !system["playOnAwake"].flag(true) || !emission["enabled"].flag(true))
        return {};
    float rate = middle_of(emission.either("rateOverTime", "rate"), 10);
    for (const Value& burst : emission["m_Bursts"].items)
        rate += middle_of(burst["countCurve"], 0) / std::max(system["lengthInSec"].real(5), 0.01F);
    const float lifetime = middle_of(initial["startLifetime"], 5);
    Emitter emitter{
        .count = static_cast<int>(
            std::clamp(std::min(rate * lifetime, initial["maxNumParticles"].real(1000)), 0.0F, float{max_particles})),
        .lifetime = lifetime,
        .direction = {0, 0, 1},
        .speed = middle_of(initial["startSpeed"], 5),
        .gravity =
            glm::transpose(glm::mat3(world)) * glm::vec3(0, -9.81F * middle_of(initial["gravityModifier"], 0), 0),
        .scale = middle_of(initial["startSize"], 1) * (system["SizeModule"]["enabled"].flag() ? 0.6F : 1) * mesh_scale};
    if (shape["enabled"].flag()) {
        constexpr int cone = 4;
        const bool is_box = shape["type"].integer() == cone + 1;
        emitter.extent =
            shape["m_Scale"].vec3(glm::vec3(1)) * (is_box ? 0.5F : shape["radius"]["value"].real(1) * 0.8F);
        if (!is_box) emitter.spread = glm::radians(shape["type"].integer() < cone ? 180 : shape["angle"].real(25));
    }
    std::vector<glm::mat4> particles = steady_particles(emitter);
    const float size = emitter.scale * largest_scale(world);
    for (glm::mat4& particle : particles)
        particle = {-camera.world[0] * size, camera.world[1] * size, -camera.world[2] * size, world * particle[3]};
    return particles;
}

glm::vec2 sprite_size(const Value& importer, const Value& sprite, glm::vec2 texels) {
    for (const Value& part : importer["spriteSheet"]["sprites"].items)
        if (part["internalID"].text == sprite["fileID"].text)
            texels = {part["rect"]["width"].real(), part["rect"]["height"].real()};
    return texels / std::max(importer["spritePixelsToUnits"].real(100), 0.001F);
}

Terrain terrain_of(const Part& component, Assets& assets) {
    const std::string path = assets.path_of(component["m_TerrainData"], component.where);
    if (path.empty()) return {};
    const SerializedFile file(assets.files.read(path));
    const auto entry = std::ranges::find(file.entries(), ClassId::terrain_data, &SerializedFile::Entry::class_id);
    if (entry == file.entries().end()) throw InputError({path}, "holds no terrain");
    const Value data = file.read(*entry);
    const std::vector<double>& heights = data["m_Heightmap"]["m_Heights"].numbers;
    const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(heights.size())));
    if (side < 2) return {};
    const auto steps = static_cast<float>(side - 1);
    constexpr float highest = 32766;
    const glm::vec3 size = data["m_Heightmap"]["m_Scale"].vec3() * glm::vec3(-steps, 1 / highest, steps);
    // A guess: 128 cells a side at the default error of five pixels.
    const float cells =
        std::clamp(128 * std::sqrt(5 / std::max(component["m_HeightmapPixelError"].real(5), 1.0F)), 1.0F, steps);
    const Value& plants = data["m_DetailDatabase"];
    Terrain terrain{.has_plants =
                        component["m_DrawTreesAndFoliage"].flag(true) &&
                        !(plants["m_TreeInstances"].items.empty() && plants["m_DetailPrototypes"].items.empty())};
    terrain.mesh.add_grid(std::floor(cells), std::floor(cells), [&](glm::vec2 uv) {
        const std::size_t at =
            (static_cast<std::size_t>((1 - uv.x) * steps) * side) + static_cast<std::size_t>(uv.y * steps);
        return MeshData::Vertex{size * glm::vec3(1 - uv.x, heights[std::min(at, heights.size() - 1)], uv.y), {0, 1, 0}};
    });
    return terrain;
}

}  // namespace drawcost::unity
