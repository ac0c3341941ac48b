#include "estimator/asset/frame/frame.h"

#include <cmath>
#include <glm/geometric.hpp>

#include "base/text/names.h"

namespace drawcost::inline assets {

Resolution Attachment::size_at(Resolution frame) const {
    const auto scaled = [&](int side) {
        return std::clamp(static_cast<int>(std::lround(side * scale)), 1, Resolution::max_side);
    };
    return size.value_or(Resolution{scaled(frame.width), scaled(frame.height)});
}

glm::mat4 looking_along(glm::vec3 position, glm::vec3 direction, glm::vec3 up) {
    const glm::vec3 back = -glm::normalize(direction);
    glm::vec3 right = glm::cross(up, back);
    if (glm::length(right) < 1e-6F)
        right = glm::cross(std::abs(back.z) < 0.5F ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0), back);
    right = glm::normalize(right);
    return {glm::vec4(right, 0), glm::vec4(glm::cross(back, right), 0), glm::vec4(back, 0), glm::vec4(position, 1)};
}

void DrawSettings::overlay(const DrawSettings& other) {
    for (std::size_t stage = 0; stage < shaders.size(); ++stage)
        if (other.shaders.at(stage).module) shaders.at(stage) = other.shaders.at(stage);
    for (const auto& [name, binding] : other.textures) textures.insert_or_assign(name, binding);
    for (const auto& [name, buffer] : other.buffers) buffers.insert_or_assign(name, buffer);
    uniforms.insert(uniforms.end(), other.uniforms.begin(), other.uniforms.end());
    attributes.insert(attributes.end(), other.attributes.begin(), other.attributes.end());
    const auto take = [&](auto... fields) { ((this->*fields = other.*fields ? other.*fields : this->*fields), ...); };
    take(&DrawSettings::blend, &DrawSettings::depth_test, &DrawSettings::depth_write, &DrawSettings::cull,
         &DrawSettings::alpha_test, &DrawSettings::filter, &DrawSettings::anisotropy, &DrawSettings::mips,
         &DrawSettings::lights, &DrawSettings::tessellation, &DrawSettings::amplification);
    take(&DrawSettings::blend_equations, &DrawSettings::color_mask, &DrawSettings::viewport, &DrawSettings::scissor,
         &DrawSettings::stencil, &DrawSettings::depth_bias, &DrawSettings::depth_clamp,
         &DrawSettings::alpha_to_coverage, &DrawSettings::sample_shading, &DrawSettings::polygon_mode,
         &DrawSettings::line_width);
}

bool MaterialRule::applies_to(const Pass& pass) const {
    return passes.empty() ? !pass.depth_only() : std::ranges::count(passes, pass.name) > 0;
}

bool MaterialRule::matches(std::string_view name) const {
    return is_exact ? name == pattern : matches_wildcards(pattern, name);
}

}  // namespace drawcost::inline assets
