#include "estimator/estimate/frame/frame_files.h"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "base/files/path.h"
#include "base/process/parallel.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "estimator/estimate/frame/texel_loader.h"
#include "estimator/estimate/shader/shader_files.h"
#include "estimator/frame/compose/built_in_shaders.h"
#include "estimator/import/capture/capture_files.h"
#include "estimator/import/frame_file/frame_document.h"
#include "estimator/import/frame_file/frame_reader.h"
#include "estimator/import/level/level.h"

namespace drawcost::inline estimates {
namespace {

TextureLayout stand_in_texture(const FrameOptions& options) {
    const TextureInfo unknown{.layout = {texture_format("rgba8"), 1024, 1024}, .is_source = true};
    return shipped_texture(unknown, TextureUse::color, options.textures);
}

class AssetFiles final : public FrameAssets {
public:
    AssetFiles(const FileSource& files, const FrameOptions& options) : files_(files), options_(options) {}

    FrameScene scene(const std::string& path) override {
        FrameScene read{read_scene(path, files_, options_.scenes)};
        // An image that is missing or unsupported is among the scene's omissions. A damaged one can be mended.
        for (const InputError& error : read.scene.unread_images)
            if (error.kind() == ErrorKind::fault &&
                std::ranges::count(read.scene.missing_links, error.reason(), &BadLink::message) == 0)
                throw InputError(error);
        for (const Image& image : read.scene.images) {
            if (image.error) throw InputError(*image.error);
            read.shipped.push_back(shipped_texture(image.info, image.use, options_.textures));
            read.texels.push_back(texel_loader(image.data));
        }
        read.alpha.resize(read.shipped.size());
        return read;
    }

    TextureBinding texture(const std::string& path, std::vector<Assumption>& assumptions) override {
        try {
            const TextureFile file = read_texture(path, files_);
            for (const Assumption& assumption : file.assumptions) note_once(assumptions, assumption);
            return {.name = path,
                    .layout = shipped_texture(file.info, file.use, options_.textures),
                    .texels = file.info.container == "svg" ? TexelLoader() : texel_loader(file.data)};
        } catch (const InputError& error) {
            if (error.kind() != ErrorKind::unsupported) throw;
            note_once(assumptions, {"unpriced-texture",
                                    fmt::format("{} is not priced, and a 1024x1024 image stands in for it: {}", path,
                                                error.reason()),
                                    error.where(), true});
            return {.name = path, .layout = stand_in_texture(options_)};
        }
    }

    TextureBinding texture(const Image& image) override {
        return {.name = image.name,
                .layout = shipped_texture(image.info, image.use, options_.textures),
                .texels = texel_loader(image.data)};
    }

    std::vector<std::shared_ptr<const ShaderModule>> shader(const std::string& path,
                                                            const ShaderImportOptions& own) override {
        const auto known = shaders_
                               .try_emplace({path, own.defines, own.stage, own.glsl_version, own.prelude,
                                             own.entry_point, own.dialect, own.engine})
                               .first;
        if (known->second.empty()) {
            ShaderImportOptions options = own;
            take_choices(options_.shader, options);
            take_choices(own, options);
            options.defines.insert(options.defines.begin(), options_.defines.begin(), options_.defines.end());
            options.include_folders.insert(options.include_folders.end(), options_.include_folders.begin(),
                                           options_.include_folders.end());
            for (ShaderModule& module : read_shader(path, options, files_).modules)
                known->second.push_back(std::make_shared<const ShaderModule>(std::move(module)));
        }
        return known->second;
    }

    FileData file(const std::string& path) override { return files_.read(path); }

    std::shared_ptr<const ShaderModule> built_in_shader(const TomlValue& name) override {
        if (!name.string().starts_with(built_in_prefix)) return nullptr;
        return drawcost::built_in_shader(name.string().substr(built_in_prefix.size()), name.where());
    }

private:
    using ShaderKey = std::tuple<std::string, std::vector<std::string>, std::optional<Stage>, std::optional<int>,
                                 std::string, std::string, std::string, EngineSettings>;

    const FileSource& files_;
    const FrameOptions& options_;
    std::map<ShaderKey, std::vector<std::shared_ptr<const ShaderModule>>> shaders_;
};

bool is_alpha_tested(const Frame& frame, const Material& material) {
    const auto by_rule = [&](const MaterialRule& rule) {
        return rule.settings.alpha_test && rule.matches(material.name);
    };
    const auto by_pass = [](const Pass& pass) {
        return std::ranges::any_of(
            pass.draws, [](const Draw& draw) { return draw.kind() == DrawKind::scene && draw.settings.alpha_test; });
    };
    return material.alpha_mode == AlphaMode::mask || std::ranges::any_of(frame.materials, by_rule) ||
           std::ranges::any_of(frame.passes, by_pass);
}

/// Decoding is slow, so only the images that an alpha test reads are decoded.
void decode_alpha(const Frame& frame, FrameScene& scene) {
    std::vector<bool> wanted(scene.alpha.size());
    for (const Material& material : scene.scene.materials)
        if (const TextureSlot* slot = material.find(TextureRole::base_color); slot && is_alpha_tested(frame, material))
            wanted[slot->image] = true;
    if (std::ranges::count(wanted, true) == 0) return;
    parallel_for_inputs(wanted.size(), [&](std::size_t index) {
        const Image& image = scene.scene.images[index];
        if (!wanted[index] || !image.info.has_alpha) return;
        if (const std::optional<Pixels> pixels = read_pixels(image.data))
            scene.alpha[index] = std::make_shared<const AlphaMap>(*pixels);
    });
}

TomlValue document_of(const std::string& path, const FileSource& files, const FrameOptions& options) {
    if (extension_of(path) != ".toml")
        return resolve_document(bare_scene_document(path, options.preset), options.tier, files);
    if (!options.preset.empty())
        throw InputError({path}, "--preset is for a bare scene; write 'preset' in a frame file");
    return resolve_document(read_toml(path, files), options.tier, files);
}

TomlValue shader_document(const std::string& path, AssetFiles& assets, const FrameOptions& options) {
    if (!options.preset.empty()) throw InputError({path}, "--preset is for a bare scene, and this is a shader");
    const auto modules = assets.shader(path, {});
    const auto has = [&](Stage stage) {
        return std::ranges::any_of(modules, [&](const auto& module) { return module->stage == stage; });
    };
    if (has(Stage::fragment)) return lone_shader_document(path, Stage::fragment);
    if (has(Stage::compute)) return lone_shader_document(path, Stage::compute);
    throw InputError({path}, "holds no fragment or compute shader; name it in a frame file, with what it draws");
}

FrameDescription frame_of(const TomlValue& document, AssetFiles& assets, const FrameOptions& options) {
    TargetSettings targets = import_targets(document);
    Frame frame =
        import_frame(document, assets, {options.camera, options.project_uniforms, options.uniforms, options.samplers});
    for (FrameScene& scene : frame.scenes) decode_alpha(frame, scene);
    frame.unknown_texture = stand_in_texture(options);
    return {std::move(frame), std::move(targets)};
}

FrameDescription level_at(const std::string& path, const FileSource& files, AssetFiles& assets,
                          const FrameOptions& options) {
    if (!options.preset.empty())
        throw InputError({path}, "--preset is for a bare scene, and an engine's scene has its own passes");
    FrameDescription frame = read_level({path, files, assets, options.textures, options.defines, options.camera});
    const TomlValue no_document;
    FrameReader reader{no_document, assets, std::move(frame.content)};
    apply_additions(reader, {{}, options.project_uniforms, options.uniforms, options.samplers});
    frame.content = std::move(reader.frame);
    frame.content.unknown_texture = stand_in_texture(options);
    return frame;
}

/// With the document that describes it.
std::pair<FrameDescription, TomlValue> frame_at(const std::string& path, const FileSource& files,
                                                const FrameOptions& options) {
    AssetFiles assets(files, options);
    if (is_level_file(path)) return {level_at(path, files, assets, options), {}};
    const bool is_shader = is_lone_shader(path, files, options);
    TomlValue document = is_shader ? shader_document(path, assets, options) : document_of(path, files, options);
    FrameDescription frame = frame_of(document, assets, options);
    frame.content.is_lone_shader = is_shader;
    return {std::move(frame), std::move(document)};
}

void add_measurements(const TomlValue& measured, const FileSource& files, const FrameOptions& options,
                      FrameDescription& frame) {
    for (MeasurementEntry& entry : import_measurements(measured, files)) {
        const std::string& file = entry.frame.empty() ? frame.content.file : entry.frame;
        if (is_capture_file(file)) {
            entry.measurement.capture = file;
            entry.measurement.targets.resolution = entry.resolution;
        } else if (!entry.measurement.estimated) {
            FrameOptions its_own = options;
            its_own.camera = entry.camera;
            if (!entry.tier.empty()) its_own.tier = entry.tier;
            if (extension_of(entry.frame) == ".toml") its_own.preset.clear();
            FrameDescription profiled = frame_at(file, files, its_own).first;
            if (entry.resolution) profiled.targets.resolution = entry.resolution;
            entry.measurement.content = std::make_shared<const Frame>(std::move(profiled.content));
            entry.measurement.targets = std::move(profiled.targets);
        }
        frame.calibration.push_back(std::move(entry.measurement));
    }
}

}  // namespace

bool is_frame_file(const std::string& path) {
    return lower_case(path).ends_with(".frame.toml") || is_capture_file(path);
}

bool is_lone_shader(const std::string& path, const FileSource& files, const FrameOptions& options) {
    if (extension_of(path) == ".toml" || is_model_file(path) || is_capture_file(path) || is_level_file(path))
        return false;
    return !options.shader.dialect.empty() || options.shader.stage || is_shader_file(path, files);
}

FrameOutline outline_frame(const std::string& path, const FileSource& files) {
    if (is_capture_file(path) || is_level_file(path)) return {};
    const TomlValue document = document_of(path, files, {});
    FrameOutline outline;
    if (const TomlValue* devices = document.find("devices")) outline.devices = devices->strings();
    for (const TomlValue& tier : members_of(document, "tier")) outline.tiers.emplace(tier.key(), tier.where());
    return outline;
}

FrameDescription read_frame(const std::string& path, const FileSource& files, const FrameOptions& options) {
    FrameDescription frame{.content = {.file = path}};
    if (!is_capture_file(path)) {
        TomlValue document;
        std::tie(frame, document) = frame_at(path, files, options);
        if (const TomlValue* measured = document.find("measured")) add_measurements(*measured, files, options, frame);
    }
    if (!options.measured.empty()) add_measurements(TomlValue("measured", {}, options.measured), files, options, frame);
    return frame;
}

}  // namespace drawcost::inline estimates
