#include "estimator/import/level/godot/context.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

namespace drawcost::godot {

std::size_t Context::add_target(std::string name, const char* format, double scale, int samples) const {
    const std::size_t index = builder.add_attachment(std::move(name), format, scale, samples);
    if (Attachment& made = builder.attachment(index); settings["display/window/stretch/mode"].text == "viewport")
        made.size = made.size_at(viewport);
    return index;
}

void Context::bind_hinted(std::size_t first_material, std::string_view hint,
                          const std::function<std::size_t()>& attachment) const {
    for (MaterialRule& rule : std::span(builder.frame.materials).subspan(first_material))
        if (const auto& fragment = rule.settings.shaders.at(static_cast<std::size_t>(Stage::fragment)).module;
            fragment && rule.passes.empty())
            for (const std::string& name : uniforms_with({fragment}, hint))
                rule.settings.textures[name].attachment = attachment();
}

void Context::copy_screen(std::size_t copy, std::size_t source) const {
    const Attachment whole = builder.attachment(copy);
    builder.add_post(whole.name, copy, {source}, {});
    const bool is_blurred = std::ranges::any_of(builder.frame.materials, [&](const MaterialRule& rule) {
        const auto& fragment = rule.settings.shaders.at(static_cast<std::size_t>(Stage::fragment)).module;
        return fragment &&
               std::ranges::any_of(uniforms_with({fragment}, "filter_linear_mipmap"), [&](const std::string& name) {
                   return rule.settings.textures.contains(name) && rule.settings.textures.at(name).attachment == copy;
               });
    });
    constexpr int levels = 5;
    for (int level = 1; level <= levels && is_blurred; ++level) {
        const std::string name = fmt::format("{} blur {}", whole.name, level);
        const std::size_t smaller = add_target(name, "rgb10a2", std::ldexp(whole.scale, -level));
        builder.attachment(smaller).kept = true;
        builder.add_post(name, smaller, {std::exchange(copy, smaller)}, {"TAPS=13"});
    }
}

}  // namespace drawcost::godot
