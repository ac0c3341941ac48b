// Shaders, state and texture bindings, which a pass, a draw and a material all write alike.

#include <fmt/core.h>

#include <algorithm>

#include "base/text/text.h"
#include "estimator/import/frame_file/frame_reader.h"

namespace drawcost::inline importers {
namespace {

using Modules = std::vector<std::shared_ptr<const ShaderModule>>;

constexpr std::array<std::string_view, 5> role_names{"base_color", "metallic_roughness", "normal", "occlusion",
                                                     "emissive"};
constexpr std::array<std::string_view, 5> blend_names{"off", "alpha", "premultiplied", "additive", "multiply"};

double value_of(const TomlValue& value) {
    return value.is_boolean() ? static_cast<double>(value.boolean()) : value.number(-1e30, 1e30);
}

ShaderImportOptions compile_options(const FrameReader& reader, const TomlValue& table) {
    ShaderImportOptions options{.glsl_version = integer_in(table, "glsl_version", 100, 999),
                                .api = choice_in<Api>(reader.document, "api", api_names)};
    if (const TomlValue* include = reader.document.find("include"))
        for (const std::string& folder : include->strings())
            options.include_folders.push_back(path_in(*include, folder));
    for (const TomlValue& define : members_of(table, "defines")) {
        if (define.is_boolean() && !define.boolean()) continue;
        options.defines.push_back(define.key() + '=' +
                                  (define.is_string() ? define.string() : fmt::format("{}", value_of(define))));
    }
    if (const TomlValue* prelude = table.find("prelude")) options.prelude = path_in(*prelude);
    if (const TomlValue* entry_point = table.find("entry_point")) options.entry_point = entry_point->string();
    return options;
}

FrameShader with_values(std::shared_ptr<const ShaderModule> module, const TomlValue& table) {
    FrameShader shader{std::move(module)};
    for (const TomlValue& uniform : members_of(table, "assume")) shader.assumed[uniform.key()] = value_of(uniform);
    for (const TomlValue& constant : members_of(table, "constants")) {
        const std::string& key = constant.key();
        const auto id = to_number<std::uint32_t>(key);
        if (!id) constant.fail(fmt::format("'{}' is not the id of a specialisation constant, such as 0", key));
        shader.constants[*id] = value_of(constant);
    }
    return shader;
}

std::string variant_of(std::vector<std::string> keywords) {
    std::ranges::sort(keywords);
    std::string text;
    for (const std::string& keyword : keywords) text += (text.empty() ? "" : " ") + keyword;
    return text;
}

/// Keeps the modules whose `label` is the one wanted or, when the table does not say, the first one's.
template <class Label>
void keep_one(FrameReader& reader, Modules& modules, const TomlValue& file, const char* key,
              const std::optional<std::string>& wanted, const Label& label) {
    std::vector<std::string> labels;
    for (const auto& module : modules)
        if (std::ranges::count(labels, label(*module)) == 0) labels.push_back(label(*module));
    if (wanted && std::ranges::count(labels, *wanted) == 0) file.fail(unknown_name(key, *wanted, labels));
    if (!wanted && labels.size() > 1)
        note_once(reader.frame.assumptions, {"shader-variant",
                                             fmt::format("the first of {} in {} is used ('{}'); choose with '{}'",
                                                         labels.size(), file.string(), labels.front(), key),
                                             file.where()});
    std::erase_if(modules, [&](const auto& module) { return label(*module) != wanted.value_or(labels.front()); });
}

/// One program of the file, or the one stage of it that is asked for. Empty for a shader that cannot be priced.
Modules read_modules(FrameReader& reader, const TomlValue& table, const TomlValue& file, std::optional<Stage> stage) {
    Modules modules{reader.assets.built_in_shader(file)};
    const bool built_in = modules.front() != nullptr;
    if (!built_in) {
        ShaderImportOptions options = compile_options(reader, table);
        options.stage = stage;
        try {
            modules = reader.assets.shader(path_in(file), options);
        } catch (const InputError& error) {
            if (error.kind() != ErrorKind::unsupported) throw;
            ++reader.unpriced_shaders;
            note_once(reader.frame.assumptions,
                      {"unpriced-shader", fmt::format("{} is not priced: {}", file.string(), error.reason()),
                       file.where(), true});
            return {};
        }
    }
    std::erase_if(modules, [&](const auto& module) { return stage && module->stage != stage; });
    if (modules.empty())
        file.fail(fmt::format("{} holds no {} shader", file.string(), stage ? name_of(*stage) : "whole"));
    if (built_in) return modules;
    const TomlValue* pass = table.find("shader_pass");
    const TomlValue* keywords = table.find("keywords");
    keep_one(reader, modules, file, "shader_pass", pass ? std::optional(pass->string()) : std::nullopt,
             [](const ShaderModule& m) { return m.pass; });
    keep_one(reader, modules, file, "keywords",
             keywords ? std::optional(variant_of(keywords->strings())) : std::nullopt,
             [](const ShaderModule& m) { return variant_of(m.keywords); });
    return modules;
}

/// A reversed depth range costs the same, so a test for greater counts as one for less.
void take_state(const RenderState& state, DrawSettings& settings) {
    const std::string blend = lower_case(state.blend);
    const std::string cull = lower_case(state.cull);
    const std::string test = lower_case(state.depth_test);
    settings.blend = blend != "off" && blend != "one zero";
    settings.depth_write = state.depth_write;
    settings.cull = CullMode::back;
    if (cull == "off") settings.cull = CullMode::none;
    if (cull == "front") settings.cull = CullMode::front;
    settings.depth_test = test == "less" || test == "greater" ? CompareOp::less : CompareOp::less_equal;
    if (test == "equal") settings.depth_test = CompareOp::equal;
    if (test == "always" || test == "off") settings.depth_test = CompareOp::always;
}

TextureBinding read_binding(FrameReader& reader, const TomlValue& value) {
    if (value.is_table()) {
        value.allow_keys({"size", "format", "mips"});
        const Resolution size = Resolution::parse(value.at("size").string(), value.at("size").where());
        const TomlValue& format = value.at("format");
        TextureLayout layout{texture_format(format.string(), format.where()), static_cast<std::uint32_t>(size.width),
                             static_cast<std::uint32_t>(size.height)};
        if (flag_in(value, "mips").value_or(true)) layout.levels = layout.full_levels();
        return {.name = fmt::format("{} ({})", value.key(), value.where().text()), .layout = layout};
    }
    const std::string& name = value.string();
    if (const auto attachment = reader.find_attachment(name)) return {.attachment = attachment};
    if (name.find('.') != std::string::npos)
        return {.name = path_in(value), .layout = reader.assets.texture(path_in(value), reader.frame.assumptions)};
    std::vector<std::string_view> names(role_names.begin(), role_names.end());
    for (const Attachment& attachment : reader.frame.attachments) names.emplace_back(attachment.name);
    const std::size_t index = index_of_name("material slot or attachment", name, names, value.where());
    if (index >= role_names.size()) return {.attachment = index - role_names.size()};
    return {.role = static_cast<TextureRole>(index)};
}

std::optional<CompareOp> read_depth_test(const TomlValue& table) {
    constexpr std::array<std::string_view, 4> names{"less", "less_equal", "equal", "always"};
    constexpr std::array tests{CompareOp::less, CompareOp::less_equal, CompareOp::equal, CompareOp::always};
    const std::optional<std::size_t> choice = choice_in<std::size_t>(table, "depth_test", names);
    return choice ? std::optional(tests.at(*choice)) : std::nullopt;
}

DrawSettings read_state(const TomlValue& table) {
    DrawSettings settings{.depth_test = read_depth_test(table),
                          .depth_write = flag_in(table, "depth_write"),
                          .cull = choice_in<CullMode>(table, "cull", cull_mode_names),
                          .alpha_test = number_in(table, "alpha_test", 0, 1),
                          .filter = choice_in<FilterMode>(table, "filter", filter_mode_names),
                          .anisotropy = integer_in(table, "anisotropy", 1, 16),
                          .mips = flag_in(table, "mips"),
                          .lights = integer_in(table, "lights", 0, 64),
                          .tessellation = integer_in(table, "tessellation", 1, 64),
                          .amplification = integer_in(table, "amplification", 1, 256)};
    if (const TomlValue* blend = table.find("blend"))
        settings.blend =
            blend->is_boolean() ? blend->boolean() : choice_in<std::size_t>(table, "blend", blend_names) > 0;
    return settings;
}

/// A stage with no factor would be priced as if it did nothing.
void check_factors(FrameReader& reader, const TomlValue& table, DrawSettings& settings) {
    const auto has = [&](Stage stage) {
        return settings.shaders.at(static_cast<std::size_t>(stage)).module != nullptr;
    };
    if ((has(Stage::tess_control) || has(Stage::tess_evaluation)) && !settings.tessellation)
        table.fail(
            fmt::format("'{}' has a tessellation stage, so it needs 'tessellation': the usual factor", table.key()));
    if (has(Stage::geometry) && !settings.amplification) {
        settings.amplification = 1;
        note_once(
            reader.frame.assumptions,
            {"amplification", "the geometry stage emits one triangle for each; set 'amplification'", table.where()});
    }
}

}  // namespace

KeyList compile_keys() { return {"defines", "assume", "glsl_version", "prelude"}; }

KeyList settings_keys() {
    return joined({compile_keys(),
                   KeyList(stage_names.begin(), stage_names.end()),
                   {"shader", "shader_pass", "keywords", "entry_point", "constants", "textures", "blend", "depth_test",
                    "depth_write", "cull", "alpha_test", "filter", "anisotropy", "mips", "lights", "tessellation",
                    "amplification"}});
}

DrawSettings read_settings(FrameReader& reader, const TomlValue& table) {
    DrawSettings settings;
    const auto take = [&](std::string_view key, std::optional<Stage> stage) {
        const TomlValue* file = table.find(key);
        if (!file) return;
        const Modules modules = read_modules(reader, table, *file, stage);
        // Backwards, so that the first entry point of each stage is the one left.
        for (std::size_t i = modules.size(); i-- > 0;) {
            settings.shaders.at(static_cast<std::size_t>(modules[i]->stage)) = with_values(modules[i], table);
            if (modules[i]->render_state) take_state(*modules[i]->render_state, settings);
        }
    };
    take("shader", std::nullopt);
    for (std::size_t stage = 0; stage < stage_names.size(); ++stage)
        take(stage_names.at(stage), static_cast<Stage>(stage));
    for (const TomlValue& binding : members_of(table, "textures"))
        settings.textures[binding.key()] = read_binding(reader, binding);
    settings.overlay(read_state(table));
    check_factors(reader, table, settings);
    return settings;
}

}  // namespace drawcost::inline importers
