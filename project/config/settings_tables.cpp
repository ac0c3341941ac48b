#include "project/config/settings_tables.h"

#include <algorithm>

#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/engine/unity/project_settings.h"
#include "rules/rule.h"

namespace drawcost::inline projects {
namespace {

template <class Enum>
Enum named(const TomlValue& value, std::span<const std::string_view> names) {
    return parse_name<Enum>(value.key(), value.string(), names, value.where());
}

double number_or_flag(const TomlValue& value) {
    if (value.is_boolean()) return value.boolean() ? 1 : 0;
    return value.number(-1e15, 1e15);
}

/// A table of values, or a list as on a compiler's command line.
void apply_defines(const TomlValue& defines, std::vector<std::string>& list) {
    if (!defines.is_table()) {
        for (const std::string& define : defines.strings()) list.push_back(define);
        return;
    }
    for (const TomlValue& define : defines.members()) {
        const std::string value = define.is_string() ? define.string() : fmt::format("{}", number_or_flag(define));
        list.push_back(define.key() + "=" + value);
    }
}

std::uint32_t constant_id(const TomlValue& constant) {
    const std::string& key = constant.key();
    const std::optional<std::uint32_t> id = to_number<std::uint32_t>(key);
    if (!id) constant.fail(fmt::format("'{}' is not the id of a specialisation constant, which is a number", key));
    return *id;
}

/// TOML reads `lights.count = 4` as a table in a table.
void apply_assumed(const TomlValue& table, const std::string& prefix, std::map<std::string, double>& assumed) {
    for (const TomlValue& uniform : table.members()) {
        if (uniform.is_table())
            apply_assumed(uniform, prefix + uniform.key() + ".", assumed);
        else
            assumed[prefix + uniform.key()] = number_or_flag(uniform);
    }
}

void apply_shaders(const TomlValue& table, const ConfigFile& file, Settings& settings) {
    table.allow_keys({"include", "defines", "variants", "spec", "assume", "stage", "entry_point", "glsl_version", "api",
                      "dialect", "prelude"});
    ShaderImportOptions& options = settings.shader;
    if (const TomlValue* folders = table.find("include"))
        for (const std::string& folder : folders->strings()) options.include_folders.push_back(file.resolve(folder));
    if (const TomlValue* defines = table.find("defines")) apply_defines(*defines, options.defines);
    if (const TomlValue* variants = table.find("variants")) {
        options.variants = {};
        options.variants.add(*variants);
    }
    if (const TomlValue* constants = table.find("spec"))
        for (const TomlValue& constant : constants->members())
            options.specialization[constant_id(constant)] = number_or_flag(constant);
    if (const TomlValue* assumed = table.find("assume")) apply_assumed(*assumed, "", settings.assumed);
    if (const TomlValue* stage = table.find("stage")) options.stage = named<Stage>(*stage, stage_names);
    if (const TomlValue* entry = table.find("entry_point")) options.entry_point = entry->string();
    if (const TomlValue* version = table.find("glsl_version")) options.glsl_version = version->integer(100, 460);
    if (const TomlValue* api = table.find("api")) options.api = named<Api>(*api, api_names);
    if (const TomlValue* dialect = table.find("dialect")) options.dialect = dialect->string();
    if (const TomlValue* prelude = table.find("prelude")) options.prelude = file.resolve(prelude->string());
}

void apply_use(const TomlValue& table, UseSettings& use) {
    if (const TomlValue* name = table.find("format")) use.set_format(texture_format(name->string(), name->where()));
    use.is_stated = use.is_stated || table.find("format") != nullptr;
    if (const TomlValue* name = table.find("alpha_format"))
        use.alpha_format = texture_format(name->string(), name->where());
    if (const TomlValue* size = table.find("max_size"))
        use.max_size = static_cast<std::uint32_t>(size->integer(1, 65536));
    if (const TomlValue* mips = table.find("mips")) use.mips = mips->boolean();
}

void apply_textures(const TomlValue& table, Settings& settings) {
    const std::vector<std::string> use_keys{"format", "alpha_format", "max_size", "mips"};
    std::vector<std::string> keys{"platform", "use"};
    keys.insert(keys.end(), use_keys.begin(), use_keys.end());
    keys.insert(keys.end(), texture_use_names.begin(), texture_use_names.end());
    table.allow_keys(keys);
    if (const TomlValue* platform = table.find("platform"))
        settings.textures.platform = unity::platform_named(platform->string());
    if (const TomlValue* use = table.find("use")) settings.texture_use = named<TextureUse>(*use, texture_use_names);
    for (std::size_t use = 0; use < texture_use_names.size(); ++use) {
        if (static_cast<TextureUse>(use) != TextureUse::ui) apply_use(table, settings.textures.uses.at(use));
        if (const TomlValue* own = table.find(texture_use_names.at(use))) {
            own->allow_keys(use_keys);
            apply_use(*own, settings.textures.uses.at(use));
        }
    }
}

}  // namespace

void apply_settings(const TomlValue& table, const ConfigFile& file, Settings& settings) {
    if (const TomlValue* shaders = table.find("shaders")) apply_shaders(*shaders, file, settings);
    if (const TomlValue* defines = table.find("defines")) apply_defines(*defines, settings.shader.defines);
    if (const TomlValue* textures = table.find("textures")) apply_textures(*textures, settings);
    if (const TomlValue* meshes = table.find("meshes")) {
        meshes->allow_keys({"packing"});
        if (const TomlValue* packing = meshes->find("packing"))
            settings.scene.packing = named<VertexPacking>(*packing, vertex_packing_names);
    }
    if (const TomlValue* engine = table.find("engine"))
        for (const TomlValue& setting : engine->members())
            settings.textures.engine[setting.key()] =
                setting.is_string() ? setting.string() : fmt::format("{}", number_or_flag(setting));
    settings.shader.platform = settings.textures.platform;
    settings.shader.engine = settings.textures.engine;
    if (const TomlValue* budgets = table.find("budgets")) {
        budgets->allow_keys(threshold_names());
        for (const TomlValue& budget : budgets->members())
            settings.budgets[budget.key()] = budget.number(0, budget.key().ends_with("_share") ? 1 : 1e9);
    }
    if (const TomlValue* rules = table.find("rules"))
        for (const TomlValue& rule : rules->members())
            settings.severities[std::string(find_rule(rule.key(), rule.where()).name)] =
                parse_name<Severity>("severity", rule.string(), severity_names, rule.where());
}

std::vector<std::string> with_settings_keys(std::vector<std::string> own) {
    own.insert(own.end(), {"shaders", "defines", "textures", "meshes", "engine", "budgets", "rules"});
    return own;
}

}  // namespace drawcost::inline projects
