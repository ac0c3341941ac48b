// What Unity's files name, and what a build takes in without being told.

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/input_error.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/engine/adapter.h"
#include "estimator/import/engine/unity/serialized_file.h"

namespace drawcost::inline engines {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t guid_size = 32;

bool is_shader_code(const std::string& path) { return has_extension(path, " .shader .cginc .hlsl .compute "); }
bool lies_under(const std::string& path, std::string_view folder) {
    return path.find(fmt::format("/{}/", folder)) != npos;
}

std::string_view line_after(std::string_view text, std::string_view key) {
    const std::size_t at = text.find(key);
    if (at == npos) return {};
    text.remove_prefix(at + key.size());
    return trimmed(text.substr(0, text.find_first_of("\r\n")));
}

/// The GUID after each `key`, in YAML or in a graph's JSON.
void add_guids(std::string_view text, std::string_view key, const Link& pattern, FileLinks& found) {
    std::set<std::string_view> seen;
    for (std::size_t at = text.find(key); at != npos; at = text.find(key, at + 1)) {
        const std::size_t start = std::min(text.find_first_not_of(" \\\":\r\n", at + key.size()), text.size());
        const std::string_view guid = text.substr(start, guid_size);
        if (guid.size() == guid_size && guid.find_first_not_of("0123456789abcdef") == npos && seen.insert(guid).second)
            found.links.emplace_back(pattern).target = guid;
    }
}

void scan_meta(std::string_view text, const std::string& path, FileLinks& found) {
    found.owner = without_extension(path);
    found.id = line_after(text, "guid:");
    found.is_loaded = !line_after(text, "assetBundleName:").empty();
    // A script's default references and its icon are the editor's.
    if (text.find("MonoImporter:") != npos) return;
    add_guids(text, ", guid", {Link::Kind::id}, found);
    if (text.find("ModelImporter:") == npos || line_after(text, "materialImportMode:") == "0" ||
        line_after(text, "importMaterials:") == "0" || !found.links.empty())
        return;
    // A model finds its own materials and textures by name.
    const std::string folder(folder_prefix(path));
    if (line_after(text, "materialLocation:") != "1")
        found.links.push_back({Link::Kind::prefix, folder + "Materials/"});
    else
        found.links.push_back({.kind = Link::Kind::image_prefix, .target = folder, .drawn = Drawn::world});
}

void scan_build_scenes(std::string_view text, FileLinks& found) {
    found.names_start = true;
    constexpr std::string_view key = "- enabled: 1";
    for (std::size_t at = text.find(key); at != npos; at = text.find(key, at + 1)) {
        const std::string_view entry = text.substr(at, text.find("- enabled", at + 1) - at);
        found.links.push_back({.kind = Link::Kind::id,
                               .target = std::string(line_after(entry, "guid:")),
                               .fallback = std::string(line_after(entry, "path:")),
                               .instances = true});
    }
}

void scan_shader(std::string_view text, const std::string& path, FileLinks& found) {
    for (const std::string_view line : split(text, '\n')) {
        const std::size_t open = line.find('"');
        if (open == npos) continue;
        const std::string word = lower_case(trimmed(line.substr(0, open), " \t\xEF\xBB\xBF"));
        const std::string name(line.substr(open + 1, line.find('"', open + 1) - open - 1));
        if (word == "shader") found.id = "shader " + name;
        if (word == "fallback") found.links.push_back({Link::Kind::id, "shader " + name});
        if (word == "usepass") found.links.push_back({Link::Kind::id, "shader " + folder_of(name)});
        if (word.find("include") == npos) continue;
        found.links.push_back({Link::Kind::path, path_beside(path, name)});
        found.links.push_back({Link::Kind::path, name});
    }
}

void scan_asset(std::string_view text, const std::string& path, FileLinks& found) {
    if (unity::is_serialized_file(text)) {
        const unity::SerializedFile file({path, std::as_bytes(std::span(text))});
        for (const std::string& guid : file.external_guids()) found.links.push_back({Link::Kind::id, guid});
        return;
    }
    if (path == "ProjectSettings/EditorBuildSettings.asset") {
        scan_build_scenes(text, found);
    } else if (path == "ProjectSettings/ProjectSettings.asset") {
        // Icons go to the system.
        add_guids(text.substr(0, text.find("m_BuildTargetIcons")), "guid", {Link::Kind::id}, found);
    } else if (has_extension(path, " .spriteatlas .spriteatlasv2 ")) {
        add_guids(text.substr(0, text.find("m_PackedSprites")), "guid",
                  {.kind = Link::Kind::id_or_folder, .packs = true}, found);
    } else if (text.find("m_SerializeEntries:") != npos) {
        found.is_loaded = true;  // A group of Addressables.
        add_guids(text, "m_GUID", {Link::Kind::id_or_folder}, found);
    } else {
        add_guids(text, "guid",
                  {.kind = Link::Kind::id, .drawn = has_extension(path, " .mat ") ? Drawn::world : Drawn::unknown},
                  found);
        add_guids(text, "m_AssetGUID", {Link::Kind::id}, found);
    }
    found.is_lit_scene = has_extension(path, " .unity ");
    found.is_loaded |=
        path.starts_with("ProjectSettings/") && has_extension(path, " .asset ") && path.find("Preset") == npos;
}

}  // namespace

extern const EngineAdapter unity_adapter{
    .engine = Engine::unity,
    .skips =
        [](const std::string& folder, std::span<const FolderEntry>) {
            const bool is_known =
                folder.starts_with("Assets") || folder.starts_with("Packages") || folder == "ProjectSettings";
            return !is_known || folder.ends_with('~') || last_part(folder) == "Editor" ||
                   last_part(folder) == "Editor Default Resources" || folder == "Assets/Gizmos";
        },
    .loads_by_place =
        [](const std::string& path) { return lies_under(path, "Resources") || lies_under(path, "StreamingAssets"); },
    .is_scanned =
        [](const std::string& path) {
            return is_shader_code(path) ||
                   has_extension(path,
                                 " .meta .unity .prefab .mat .asset .controller .overridecontroller "
                                 ".anim .playable .spriteatlas .spriteatlasv2 "
                                 ".shadergraph .shadersubgraph .terrainlayer .lighting .guiskin "
                                 ".fontsettings .flare .vfx .uss .uxml .rendertexture ");
        },
    .scan =
        [](const std::string& path, std::string_view text) {
            FileLinks found;
            try {
                if (path.ends_with(".meta"))
                    scan_meta(text, path, found);
                else
                    (is_shader_code(path) ? scan_shader : scan_asset)(text, path, found);
            } catch (const InputError&) {
                return FileLinks();
            }
            return found;
        },
    .package_folder = "Library/PackageCache",
    .needs_id = [](const std::string& path) { return !path.ends_with(".meta") && !has_extension(path, " .unity "); }};

}  // namespace drawcost::inline engines
