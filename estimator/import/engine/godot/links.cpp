// What Godot's files name. Only the lines that can name a file are looked at, since a hook waits for this.

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "base/files/path.h"
#include "base/input_error.h"
#include "base/text/names.h"
#include "base/text/percent_escapes.h"
#include "base/text/text.h"
#include "estimator/import/engine/adapter.h"
#include "estimator/import/engine/godot/binary_format.h"
#include "estimator/import/engine/godot/text_format.h"

namespace drawcost::inline engines {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view root_prefix = "res://";

bool is_script(const std::string& path) { return has_extension(path, " .gd .cs "); }
bool has(std::string_view text, std::string_view part) { return text.find(part) != npos; }

/// The text in quotes after `key`.
std::string_view quoted_after(std::string_view text, std::string_view key) {
    const std::size_t at = text.find(key);
    if (at == npos) return {};
    text.remove_prefix(at + key.size());
    return text.substr(0, text.find('"'));
}

std::string own_path(std::string_view reference, const std::string& from) {
    return reference.starts_with(root_prefix) ? std::string(reference.substr(root_prefix.size()))
                                              : path_beside(from, reference);
}

Link link_to(std::string_view path, std::string_view uid, const std::string& from) {
    if (path.starts_with("uid://")) return {Link::Kind::id, std::string(path)};
    return uid.empty() ? Link{Link::Kind::path, own_path(path, from)}
                       : Link{Link::Kind::id, std::string(uid), own_path(path, from)};
}

/// Every "res://" and "uid://" in quotes. One that is no whole name of a file is the start of many.
void add_spelt_paths(std::string_view text, const std::string& from, FileLinks& found) {
    for (std::size_t at = text.find("://"); at != npos; at = text.find("://", at + 3)) {
        if (at < 3 || (text.substr(at - 3, 3) != "res" && text.substr(at - 3, 3) != "uid")) continue;
        const std::string_view whole = text.substr(at - 3, text.find_first_of("\"'\\\r\n", at) - (at - 3));
        const std::string start(whole.substr(0, whole.find_first_of("%{$*")));
        const bool is_whole = whole.starts_with("uid") || (start == whole && !extension_of(start).empty());
        found.links.push_back(is_whole ? link_to(whole, {}, from) : Link{Link::Kind::prefix, own_path(start, from)});
    }
}

/// `preload` and `#include` also take a path from their own folder.
void add_relative_paths(std::string_view text, std::string_view opening, const std::string& from, FileLinks& found) {
    for (std::size_t at = text.find(opening); at != npos; at = text.find(opening, at + 1))
        if (const std::string_view path = quoted_after(text.substr(at), opening); !has(path, "://") && !path.empty())
            found.links.push_back(link_to(percent_unescaped(path), {}, from));
}

Drawn drawn_by(std::string_view type, bool in_world) {
    if (type == "ShaderMaterial") return in_world ? Drawn::world : Drawn::unknown;
    if (type.ends_with("Material3D") || type.ends_with("Sprite3D") || type.ends_with("Light3D")) return Drawn::world;
    // A decal is copied into an atlas, which has mipmaps of its own.
    const bool is_flat = type == "Decal" || type.ends_with("2D") || type.starts_with("Texture") ||
                         type.starts_with("TileSet") || type.ends_with("Button") || type.ends_with("Rect") ||
                         type == "StyleBoxTexture" || type == "Theme" || type == "PanoramaSkyMaterial";
    return is_flat || (!in_world && (type == "AtlasTexture" || type == "SpriteFrames")) ? Drawn::flat : Drawn::unknown;
}

void scan_text_resource(std::string_view text, const std::string& path, FileLinks& found) {
    const bool in_world = has(text, "3D\"");
    std::map<std::string_view, std::size_t> by_id;
    std::string_view type;
    std::string_view own_type;
    for (std::string_view line : split(text, '\n')) {
        if (line.starts_with("[ext_resource")) {
            by_id[quoted_after(line, " id=\"")] = found.links.size();
            found.links.push_back(link_to(quoted_after(line, " path=\""), quoted_after(line, " uid=\""), path));
            continue;
        }
        if (line.starts_with("[gd_")) {
            found.id = quoted_after(line, " uid=\"");
            own_type = quoted_after(line, " type=\"");
            continue;
        }
        const bool is_heading =
            line.starts_with("[node") || line.starts_with("[sub_resource") || line.starts_with("[resource");
        if (is_heading) type = line.starts_with("[resource") ? own_type : quoted_after(line, " type=\"");
        if (is_heading && (type == "WorldEnvironment" || type == "DirectionalLight3D")) found.is_lit_scene = true;
        if (has(line.substr(0, 200), "Packed") && !has(line.substr(0, 200), "String")) continue;
        add_spelt_paths(line, path, found);
        constexpr std::string_view use = "ExtResource(\"";
        for (std::size_t at = 0; (at = line.find(use)) != npos; line.remove_prefix(at + use.size())) {
            const auto link = by_id.find(quoted_after(line, use));
            if (link == by_id.end()) continue;
            found.links[link->second].instances |= is_heading;
            found.links[link->second].drawn = std::max(found.links[link->second].drawn, drawn_by(type, in_world));
        }
    }
}

void scan_binary_resource(std::string_view bytes, const std::string& path, FileLinks& found) {
    const godot::ResourceFile file =
        godot::read_binary_resource({path, std::as_bytes(std::span(bytes))}, godot::ResourceParts::links);
    found.id = file.uid;
    for (const Value& external : file.externals) {
        Link& link =
            found.links.emplace_back(link_to(external.text, external.keys.empty() ? "" : external.keys.front(), path));
        link.instances = godot::is_scene_file(path) && godot::is_scene_file(external.text);
    }
}

void scan_import(std::string_view text, const std::string& path, FileLinks& found) {
    found.owner = without_extension(path);
    found.id = quoted_after(text, "\nuid=\"");
    const std::string_view importer = quoted_after(text, "importer=\"");
    if (importer != "scene" && importer != "wavefront_obj") return;
    add_spelt_paths(text.substr(std::min(text.find("[params]"), text.size())), path, found);
    // Godot saves a glTF's embedded images beside it. Other formats' textures are not looked for by name.
    const bool is_gltf = has_extension(found.owner, " .glb .gltf ");
    const std::string start =
        is_gltf ? std::string(without_extension(found.owner)) + '_' : std::string(folder_prefix(path));
    found.links.push_back(
        {.kind = Link::Kind::image_prefix, .target = start, .drawn = is_gltf ? Drawn::world : Drawn::unknown});
}

void scan_gltf(std::string_view text, const std::string& path, FileLinks& found) {
    text = text.starts_with("glTF") ? text.substr(0, text.find(std::string_view("BIN\0", 4))) : text;
    constexpr std::string_view key = "\"uri\"";
    for (std::size_t at = text.find(key); at != npos; at = text.find(key, at + 1))
        if (const std::string_view uri = quoted_after(text.substr(at + key.size()), "\""); !uri.starts_with("data:"))
            found.links.push_back({.target = path_beside(path, percent_unescaped(uri)), .drawn = Drawn::world});
}

/// What every preset leaves out.
void scan_export_presets(std::string_view text, const std::string& path, FileLinks& found) {
    std::map<std::string, int> counts;
    int presets = 0;
    for (const godot::Section& section : godot::read_sections({path, std::as_bytes(std::span(text))})) {
        if (!section.properties["export_filter"]) continue;
        ++presets;
        std::set<std::string> patterns;
        for (const std::string_view pattern : split(section.properties["exclude_filter"].text, ','))
            patterns.insert(own_path(trimmed(pattern), {}));
        if (section.properties["export_filter"].text == "exclude")
            for (const Value& file : section.properties["export_files"].items) patterns.insert(own_path(file.text, {}));
        for (const std::string& pattern : patterns) ++counts[pattern];
    }
    for (const auto& [pattern, count] : counts)
        if (count == presets) found.left_out.push_back(pattern);
}

void scan_project(std::string_view text, const std::string& path, FileLinks& found) {
    found.is_loaded = found.names_start = true;
    for (const std::string_view line : split(text, '\n')) {
        // The icon and the splash go to the system, and plug-ins to the editor.
        if (line.starts_with("config/") || line.starts_with("boot_splash/") || line.starts_with("enabled=") ||
            line.starts_with("folder_colors") || line.starts_with('"'))
            continue;
        const std::size_t before = found.links.size();
        add_spelt_paths(line, path, found);
        if (line.starts_with("run/main_scene") && found.links.size() > before) found.links.back().instances = true;
    }
}

void scan_by_kind(const std::string& path, std::string_view text, FileLinks& found) {
    const std::string extension = extension_of(path);
    if (extension == ".uid") {
        found = {.owner = std::string(without_extension(path)), .id = std::string(trimmed(text, " \r\n"))};
    } else if (extension == ".import") {
        scan_import(text, path, found);
    } else if (godot::is_resource_file(path)) {
        (godot::is_binary_resource(text) ? scan_binary_resource : scan_text_resource)(text, path, found);
    } else if (has_extension(path, " .glb .gltf ")) {
        scan_gltf(text, path, found);
    } else if (path == "export_presets.cfg") {
        scan_export_presets(text, path, found);
    } else if (path == "project.godot" || path == "override.cfg") {
        scan_project(text, path, found);
    } else {
        add_spelt_paths(text, path, found);
        add_relative_paths(text, is_script(path) ? "load(\"" : "#include \"", path, found);
        // Any script may be reached by the name of its class. A plug-in's without one is reached only by its path.
        found.is_loaded = is_script(path) && !has(text, "extends Editor") &&
                          (!path.starts_with("addons/") || has(text, "class_name"));
    }
}

}  // namespace

extern const EngineAdapter godot_adapter{
    .engine = Engine::godot,
    .skips =
        [](const std::string&, std::span<const FolderEntry> entries) {
            return std::ranges::any_of(entries, [](const FolderEntry& entry) {
                return entry.name == ".gdignore" || entry.name == "project.godot";
            });
        },
    .loads_by_place = [](const std::string&) { return false; },
    .is_scanned =
        [](const std::string& path) {
            return godot::is_resource_file(path) ||
                   has_extension(path,
                                 " .gd .cs .import .uid .gdshader .gdshaderinc .godot .cfg .json .csv .gltf .glb ");
        },
    .scan =
        [](const std::string& path, std::string_view text) {
            FileLinks found;
            try {
                scan_by_kind(path, without_byte_order_mark(text), found);
            } catch (const InputError&) {
                return FileLinks();
            }
            return found;
        }};

}  // namespace drawcost::inline engines
