#include "rules/config.h"

#include <fmt/core.h>

#include <filesystem>

#include "estimator/platform/file_source.h"
#include "models/base/embedded_file.h"
#include "models/base/names.h"
#include "models/catalog.h"

namespace drawcost {

std::span<const EmbeddedFile> built_in_presets();

namespace {

namespace fs = std::filesystem;

TomlValue built_in(std::string_view file) {
    return TomlValue::parse(find_embedded(built_in_presets(), file)->content, fmt::format("<built-in>/{}", file));
}

std::string define_value(const TomlValue& value) {
    if (value.is_boolean()) return value.boolean() ? "1" : "0";
    return value.is_number() ? fmt::format("{}", value.number(-1e15, 1e15)) : value.string();
}

TomlValue over_preset(const TomlValue& own) {
    const TomlValue* name = own.find("preset");
    if (!name) return own;
    const TomlValue presets = built_in("presets.toml");
    const TomlValue* preset = presets.find(lower_case(name->string()));
    if (!preset) {
        std::vector<std::string> known;
        for (const TomlValue& member : presets.members()) known.push_back(member.key());
        name->fail(unknown_name("preset", name->string(), known));
    }
    TomlValue merged = *preset;
    merged.merge(own);
    return merged;
}

Tier read_tier(const TomlValue& own, const Catalog& catalog) {
    own.allow_keys({"preset", "devices", "resolution", "fps", "defines", "textures", "budgets"});
    const TomlValue table = over_preset(own);
    Tier tier{.name = own.key()};
    if (const TomlValue* devices = table.find("devices"))
        for (const std::string& name : devices->strings())
            tier.devices.push_back(&catalog.device(name, devices->where()));
    if (tier.devices.empty()) own.fail(fmt::format("tier '{}' needs 'devices' or a 'preset'", tier.name));
    if (const TomlValue* size = table.find("resolution"); size && size->string() != "native")
        tier.resolution = Resolution::parse(size->string(), size->where());
    if (const TomlValue* fps = table.find("fps")) tier.fps = fps->number(1, 1000);
    if (const TomlValue* defines = table.find("defines"))
        for (const TomlValue& define : defines->members()) tier.defines[define.key()] = define_value(define);
    if (const TomlValue* budgets = table.find("budgets"))
        for (const TomlValue& budget : budgets->members()) tier.budgets[budget.key()] = budget.number(0, 1e15);
    return tier;
}

}  // namespace

ConfigFile ConfigFile::nearest(const std::string& start, const FileSource& files) {
    const fs::path given = start.empty() ? "." : start;
    for (fs::path folder = fs::absolute(given).lexically_normal();; folder = folder.parent_path()) {
        const fs::path found = folder / config_file_name;
        const std::string path = (given.is_absolute() ? found : found.lexically_proximate(fs::current_path())).string();
        if (files.exists(path)) return {path, TomlValue::parse(files.read(path).text(), path)};
        if (folder == folder.parent_path()) return {};
    }
}

std::string ConfigFile::resolve(const std::string& relative) const {
    return (fs::path(path).parent_path() / relative).lexically_normal().string();
}

std::vector<std::string> ConfigFile::model_folders() const {
    std::vector<std::string> folders;
    if (const TomlValue* models = root.find("models"))
        for (const std::string& folder : models->strings()) folders.push_back(resolve(folder));
    return folders;
}

Config read_config(const ConfigFile& file, const Catalog& catalog) {
    file.root.allow_keys({"models", "tiers"});
    const TomlValue* own = file.root.find("tiers");
    const TomlValue tiers = own && !own->members().empty() ? *own : built_in("default.toml").at("tiers");
    Config config;
    for (const TomlValue& tier : tiers.members()) config.tiers.push_back(read_tier(tier, catalog));
    return config;
}

}  // namespace drawcost
