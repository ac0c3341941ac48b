#include "project/config/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/embedded_file.h"
#include "base/files/disk.h"
#include "base/files/file_source.h"
#include "base/files/path.h"
#include "base/text/names.h"
#include "models/catalog/catalog.h"
#include "models/catalog/gpu.h"
#include "project/config/preset_names.h"
#include "project/config/settings_tables.h"

namespace drawcost::inline projects {

std::span<const EmbeddedFile> built_in_presets();

namespace {

TomlValue built_in(std::string_view file) {
    return TomlValue::parse(find_embedded(built_in_presets(), file)->content, fmt::format("<built-in>/{}", file));
}

std::vector<std::string_view> keys_of(const TomlValue& table) {
    std::vector<std::string_view> keys;
    for (const TomlValue& member : table.members()) keys.emplace_back(member.key());
    return keys;
}

const TomlValue& tier_presets() {
    static const TomlValue presets = built_in("presets.toml");
    return presets;
}

/// The presets that `table` names, each after those that it builds on.
void add_presets(const TomlValue& table, std::vector<const TomlValue*>& layers) {
    const TomlValue* names = table.find("preset");
    if (!names) return;
    for (const std::string& name : names->strings()) {
        const TomlValue& preset =
            tier_presets().members()[index_of_name("preset", name, preset_names(), names->where())];
        add_presets(preset, layers);
        layers.push_back(&preset);
    }
}

/// Later layers win: the presets, then the top of the file, then the tier's own keys.
void add_tier(const TomlValue& own, const Catalog& catalog, Config& config) {
    own.allow_keys(with_settings_keys({"preset", "devices", "resolution", "fps"}));
    std::vector<const TomlValue*> layers;
    add_presets(own, layers);
    layers.insert(layers.end(), {&config.file.root, &own});

    Tier tier{.name = own.key()};
    Settings& settings = config.tier_settings[tier.name];
    const TomlValue* devices = nullptr;
    for (const TomlValue* layer : layers) {
        apply_settings(*layer, config.file, settings);
        if (const TomlValue* list = layer->find("devices")) devices = list;
        if (const TomlValue* fps = layer->find("fps")) tier.fps = fps->number(1, 1000);
        if (const TomlValue* size = layer->find("resolution")) {
            tier.resolution.reset();
            if (lower_case(size->string()) != "native")
                tier.resolution = Resolution::parse(size->string(), size->where());
        }
    }
    if (devices == nullptr || devices->strings().empty())
        own.fail(fmt::format("tier '{}' needs 'devices' or a 'preset'", tier.name));
    for (const std::string& name : devices->strings()) {
        const Device* device = &catalog.device(name, devices->where());
        if (std::ranges::count(tier.devices, device) == 0) tier.devices.push_back(device);
    }
    for (const std::string& define : settings.shader.defines) {
        const std::size_t equals = define.find('=');
        tier.defines[define.substr(0, equals)] = equals == std::string::npos ? "1" : define.substr(equals + 1);
    }
    const auto names_platform = [](const TomlValue* layer) {
        return layer->find("textures") != nullptr && layer->at("textures").find("platform") != nullptr;
    };
    const std::string& own_platform = tier.devices.front()->gpu->platform;
    if (!own_platform.empty() && std::ranges::none_of(layers, names_platform) &&
        std::ranges::all_of(tier.devices, [&](const Device* device) { return device->gpu->platform == own_platform; }))
        settings.shader.platform = settings.textures.platform = own_platform;
    tier.textures = settings.textures;
    tier.budgets = settings.budgets;
    config.tiers.push_back(std::move(tier));
}

PathPatterns read_patterns(const TomlValue& list) {
    PathPatterns patterns;
    for (const std::string& typed : list.strings()) {
        const std::string pattern = with_forward_slashes(typed);
        patterns.add(pattern.starts_with("./") ? pattern.substr(1) : pattern);
    }
    return patterns;
}

Override read_override(const TomlValue& table, const TomlValue& tiers, const ConfigFile& file) {
    table.allow_keys(with_settings_keys({"paths", "tiers"}));
    Override entry{.paths = read_patterns(table.at("paths")), .table = table};
    if (const TomlValue* names = table.find("tiers"))
        for (const std::string& name : names->strings())
            entry.tiers.push_back(tiers.members()[index_of_name("tier", name, keys_of(tiers), names->where())].key());
    Settings trial;  // A fault shows now, and not only once a file matches.
    apply_settings(table, file, trial);
    return entry;
}

void append_text(const TomlValue& value, std::string& text) {
    text += value.key();
    if (value.is_table() || value.is_array()) {
        text += '{';
        for (const TomlValue& inner : value.is_table() ? value.members() : value.items()) append_text(inner, text);
        text += '}';
    } else if (value.is_string()) {
        text += fmt::format("={}:{}", value.string().size(), value.string());
    } else {
        text +=
            value.is_boolean() ? fmt::format("={};", value.boolean()) : fmt::format("={};", value.number(-1e15, 1e15));
    }
}

}  // namespace

std::vector<std::string_view> preset_names() { return keys_of(tier_presets()); }

ConfigFile ConfigFile::nearest(const std::string& start, const FileSource& files) {
    const std::string working_folder = absolute_path(".");
    for (std::string folder = absolute_path(start, working_folder);; folder = folder_of(folder)) {
        const std::string found = in_folder(folder, config_file_name);
        const std::string path = is_absolute_path(start) ? found : relative_path(found, working_folder);
        if (files.exists(path)) return {path, TomlValue::parse(files.read(path).text(), path)};
        if (is_root_folder(folder)) return {};
    }
}

std::string ConfigFile::resolve(const std::string& relative) const { return spelt_path_beside(path, relative); }

std::vector<std::string> ConfigFile::model_folders() const {
    std::vector<std::string> folders;
    if (const TomlValue* models = root.find("models"))
        for (const std::string& folder : models->strings()) folders.push_back(resolve(folder));
    return folders;
}

bool ConfigFile::has_shader_settings() const {
    return std::ranges::any_of(std::array{"shaders", "defines", "overrides", "engine", "textures"},
                               [this](const char* key) { return root.find(key) != nullptr; });
}

std::string Config::project_path(const std::string& path) const {
    return relative_path(absolute_path(path, working_folder), folder);
}

Settings Config::settings(const std::string& path, const Tier& tier) const {
    Settings result = tier.name.empty() ? Settings() : tier_settings.at(tier.name);
    if (tier.name.empty()) apply_settings(file.root, file, result);
    const std::string own = project_path(path);
    for (const Override& entry : overrides)
        if ((entry.tiers.empty() || std::ranges::count(entry.tiers, tier.name) > 0) && entry.paths.covers(own))
            apply_settings(entry.table, file, result);
    return result;
}

std::string Config::settings_text(const std::string& path) const {
    std::string text = shared_settings_text;
    if (overrides.empty()) return text;
    const std::string own = project_path(path);
    for (const Override& entry : overrides)
        if (entry.paths.covers(own)) append_text(entry.table, text);
    return text;
}

Config read_config(const ConfigFile& file, const Catalog& catalog) {
    const TomlValue& root = file.root;
    root.allow_keys(with_settings_keys({"models", "exclude", "frames", "baseline", "tiers", "overrides"}));
    Config config{.file = file, .working_folder = absolute_path(".")};
    config.folder = absolute_path(folder_of(file.path), config.working_folder);

    const TomlValue* own = root.find("tiers");
    const TomlValue tiers = own && !own->members().empty() ? *own : built_in("default.toml").at("tiers");
    for (const TomlValue& tier : tiers.members()) add_tier(tier, catalog, config);
    if (const TomlValue* list = root.find("overrides"))
        for (const TomlValue& table : list->items()) config.overrides.push_back(read_override(table, tiers, file));
    if (const TomlValue* list = root.find("exclude")) config.exclude = read_patterns(*list);
    if (const TomlValue* list = root.find("frames"))
        for (const std::string& frame : list->strings()) config.frames.push_back(file.resolve(frame));

    for (const TomlValue& member : root.members())
        if (member.key() != "overrides" && member.key() != "exclude" && member.key() != "baseline")
            append_text(member, config.shared_settings_text);

    config.baseline = file.resolve(std::string(baseline_file_name));
    if (const TomlValue* table = root.find("baseline")) {
        table->allow_keys({"file", "tolerance"});
        if (const TomlValue* name = table->find("file")) config.baseline = file.resolve(name->string());
        config.names_baseline = table->find("file") != nullptr;
        if (const TomlValue* tolerance = table->find("tolerance")) config.tolerance = tolerance->number(0, 1);
    }
    return config;
}

}  // namespace drawcost::inline projects
