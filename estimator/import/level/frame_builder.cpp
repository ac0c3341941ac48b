#include "estimator/import/level/frame_builder.h"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "base/embedded_file.h"
#include "estimator/import/frame_file/frame_reader.h"
#include "estimator/import/shader/import_shader.h"

namespace drawcost::inline levels {

std::span<const EmbeddedFile> level_shaders();

std::string_view level_shader(std::string_view path) { return find_embedded(level_shaders(), path)->content; }

Modules compile_own_shader(const std::string& name, const std::string& text, const ShaderImportOptions& options) {
    static std::mutex mutex;
    static std::map<std::tuple<std::string, std::string, std::vector<std::string>, std::optional<Api>>, Modules> known;
    const auto key = std::tuple(name, text, options.defines, options.api);
    if (const std::scoped_lock lock(mutex); known.contains(key)) return known.at(key);
    Modules modules;
    for (ShaderModule& module : import_shader(FileData::from_text(name, text), options, FileSource()).modules) {
        module.has_engine_code = true;
        modules.push_back(std::make_shared<const ShaderModule>(std::move(module)));
    }
    constexpr std::size_t most_kept = 1024;
    const std::scoped_lock lock(mutex);
    if (known.size() == most_kept) known.clear();
    return known.try_emplace(key, std::move(modules)).first->second;
}

DrawSettings settings_of(const Modules& modules) {
    DrawSettings settings;
    for (const std::shared_ptr<const ShaderModule>& module : modules) {
        settings.shaders.at(static_cast<std::size_t>(module->stage)).module = module;
        if (module->render_state) take_state(*module->render_state, settings);
    }
    return settings;
}

void give(DrawSettings& settings, std::string name, std::span<const double> numbers, bool steers) {
    if (numbers.empty()) return;
    settings.uniforms.push_back(std::make_shared<const GivenValue>(
        GivenValue{std::move(name), {numbers.begin(), numbers.end()}, {}, true, !steers}));
}

void give(DrawSettings& settings, std::string name, std::initializer_list<double> numbers) {
    give(settings, std::move(name), std::span(numbers));
}

void give(DrawSettings& settings, std::string name, std::string quantity) {
    settings.uniforms.push_back(
        std::make_shared<const GivenValue>(GivenValue{std::move(name), {std::move(quantity)}, {}, true, true}));
}

TextureBinding plain_texture(std::string name, std::optional<glm::vec4> color, Resolution size, std::string_view format,
                             bool mips) {
    const auto side = [](int texels) {
        return static_cast<std::uint32_t>(std::clamp(texels, 1, Resolution::max_side));
    };
    TextureBinding binding{.name = std::move(name),
                           .layout = {texture_format(format), side(size.width), side(size.height)},
                           .is_stand_in = true};
    if (mips) binding.layout.levels = binding.layout.full_levels();
    if (color) binding.color = {color->r, color->g, color->b, color->a};
    return binding;
}

FrameBuilder::FrameBuilder(const std::string& file, Engine engine)
    : frame{.file = file, .origin = WindowOrigin::top_left, .engine = engine} {
    Attachment& screen = attachment(add_attachment(std::string(screen_attachment), "rgba8"));
    screen.kept = true;
    screen.srgb = false;
}

std::size_t FrameBuilder::add_scene() {
    frame.scenes.push_back({{.file = frame.file}});
    return frame.scenes.size() - 1;
}

std::uint32_t FrameBuilder::add_material(std::size_t scene, std::string name, DrawSettings settings,
                                         const SourceLocation& where, std::vector<std::string> passes) {
    if (const int count = ++material_names_[name]; count > 1) name += fmt::format(" #{}", count);
    std::vector<Material>& materials = frame.scenes[scene].scene.materials;
    materials.push_back(
        {.name = name, .alpha_mode = settings.blend.value_or(false) ? AlphaMode::blend : AlphaMode::opaque});
    frame.materials.push_back({std::move(name), where, std::move(passes), std::move(settings), true});
    return static_cast<std::uint32_t>(materials.size() - 1);
}

void FrameBuilder::place(std::size_t scene, const Primitive& primitive, const std::string& mesh_name,
                         std::uint32_t material, Placement placement) {
    if (primitive.element_count() == 0) return;
    Scene& into = frame.scenes[scene].scene;
    const auto [known, is_new] = meshes_.try_emplace({scene, &primitive, material}, into.meshes.size());
    if (is_new) into.meshes.emplace_back(Mesh{mesh_name, {primitive}}).primitives.front().material = material;
    placement.mesh = known->second;
    into.placements.push_back(std::move(placement));
}

std::size_t FrameBuilder::add_attachment(std::string name, std::string_view format, double scale, int samples) {
    frame.attachments.push_back({.name = std::move(name),
                                 .where = {frame.file},
                                 .format = texture_format(format),
                                 .scale = scale,
                                 .samples = samples});
    return frame.attachments.size() - 1;
}

Pass& FrameBuilder::add_pass(std::string name, PassKind kind, std::vector<PassTarget> targets) {
    return frame.passes.emplace_back(Pass{std::move(name), {frame.file}, kind, std::move(targets)});
}

void FrameBuilder::draw_scene(Pass& pass, std::string name, std::size_t scene, MaterialSet materials, DrawOrder order) {
    pass.draws.push_back({std::move(name), pass.where, {}, order, SceneDraw{scene, materials}});
}

Pass& FrameBuilder::add_post(std::string name, std::size_t target, const std::vector<std::size_t>& sources,
                             std::vector<std::string> defines) {
    defines.push_back(fmt::format("SOURCES={}", sources.size()));
    DrawSettings settings = settings_of(compile_own_shader("engine:post", std::string(level_shader("post.glsl")),
                                                           {.defines = std::move(defines), .stage = Stage::fragment}));
    for (std::size_t i = 0; i < sources.size(); ++i)
        settings.textures[fmt::format("source{}", i)].attachment = sources[i];
    give(settings, "texel", "texel_size(source0)");
    Pass& pass = add_pass(name, PassKind::post, {{target}});
    pass.draws.push_back({std::move(name), pass.where, std::move(settings), DrawOrder::as_stored, ScreenDraw{}});
    return pass;
}

Pass& FrameBuilder::add_blit(std::string name, std::size_t target, std::size_t source) {
    Pass& pass = add_pass(name, PassKind::resolve, {{target}});
    pass.reads = {source};
    pass.draws.push_back({std::move(name), pass.where, {}, DrawOrder::as_stored, ScreenDraw{}});
    return pass;
}

void FrameBuilder::add_skinning(std::uint64_t vertices) {
    if (vertices == 0) return;
    constexpr Bytes vertex_size{20};
    constexpr Bytes weights_size{16};
    const Modules modules =
        compile_own_shader("engine:skinning", std::string(level_shader("skinning.glsl")), {.stage = Stage::compute});
    Pass& pass = add_pass("skinning", PassKind::compute, {});
    pass.draws.push_back({"skinning", pass.where, settings_of(modules), DrawOrder::as_stored,
                          DispatchDraw{DispatchDraw::Extent{vertices, 1, 1},
                                       {},
                                       (vertex_size + weights_size) * vertices,
                                       vertex_size * vertices}});
}

void FrameBuilder::assume(std::string kind, std::string message, SourceLocation where) {
    if (where.file.empty()) where = {frame.file};
    note_once(frame.assumptions, {std::move(kind), std::move(message), std::move(where)});
}

void FrameBuilder::omit(const std::string& what, const std::string& name, const SourceLocation& where) {
    std::vector<std::string>& names = omissions_.try_emplace(what, Omission{.where = where}).first->second.names;
    if (std::ranges::count(names, name) == 0) names.push_back(name);
}

void FrameBuilder::add_camera_around(const Box& bounds) {
    const float radius = bounds.empty() ? 1 : std::max(glm::distance(bounds.min, bounds.max) / 2, 0.01F);
    const glm::vec3 middle = bounds.empty() ? glm::vec3(0) : (bounds.min + bounds.max) / 2.0F;
    const glm::vec3 back = glm::normalize(glm::vec3(0, 0.5F, 1));
    frame.cameras.push_back({.name = "whole scene",
                             .world = looking_along(middle + back * radius, -back),
                             .vertical_fov = 1.2F,
                             .near_plane = radius / 1000,
                             .far_plane = 4 * radius});
    if (!bounds.empty())
        assume("view", "the scene has no camera, so it is seen from above its front; add one, or use --orbit");
}

Frame FrameBuilder::finish(Storage storage) && {
    for (const auto& [what, omission] : omissions_) {
        constexpr std::size_t shown = 3;
        std::string names;
        for (std::size_t i = 0; i < std::min(omission.names.size(), shown); ++i)
            names += (i == 0 ? "" : ", ") + omission.names[i];
        if (omission.names.size() > shown) names += fmt::format(" and {} more", omission.names.size() - shown);
        frame.assumptions.push_back({"not-priced", fmt::format("{}: {}", what, names), omission.where, true});
    }
    if (frame.scenes.empty()) add_scene();
    frame.scenes.front().scene.storage = std::move(storage);
    add_bound_reads(frame);
    return std::move(frame);
}

}  // namespace drawcost::inline levels
