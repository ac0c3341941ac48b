// What the project model must know of one engine.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/import/engine/project.h"

namespace drawcost::inline engines {

struct Link {
    enum class Kind : std::uint8_t {
        path,
        id,
        prefix,        ///< A script builds the rest of the path.
        image_prefix,  ///< Likewise, of images alone.
        id_or_folder,  ///< A folder's id stands for all that it holds.
    };
    Kind kind = Kind::path;
    std::string target;    ///< A path within the project, or an id.
    std::string fallback;  ///< A path, for an id that no file has.
    Drawn drawn = Drawn::unknown;
    bool instances = false;  ///< The target is a scene that becomes a part of this one.
    bool packs = false;      ///< The target goes into an atlas, and is not made to ship by that.

    bool operator==(const Link&) const = default;
};

/// What one file says of itself, or of the asset whose settings it holds.
struct FileLinks {
    std::string owner;  ///< That asset. Empty for the file itself.
    std::string id;
    std::vector<Link> links;
    bool is_loaded = false;             ///< The game loads it though nothing names it.
    bool names_start = false;           ///< Its links that instance a scene are what the game starts with.
    bool is_lit_scene = false;          ///< It has what only a whole level has.
    std::vector<std::string> left_out;  ///< Patterns of what no export holds.

    bool operator==(const FileLinks&) const = default;
};

struct EngineAdapter {
    Engine engine = Engine::none;
    /// Whether the engine passes over a folder within the project, given its entries.
    bool (*skips)(const std::string& folder, std::span<const FolderEntry> entries) = nullptr;
    /// Whether the game can load a file by its place alone.
    bool (*loads_by_place)(const std::string& path) = nullptr;
    bool (*is_scanned)(const std::string& path) = nullptr;
    /// Never throws: a damaged file has its fault when it is checked.
    FileLinks (*scan)(const std::string& path, std::string_view text) = nullptr;
    /// Holds the engine's downloaded packages, whose files have ids and are not the project's.
    std::string_view package_folder;
    /// Whether files name this one by an id alone, so that nothing shows it to be unused while it has none.
    bool (*needs_id)(const std::string& path) = nullptr;
};

extern const EngineAdapter godot_adapter;
extern const EngineAdapter unity_adapter;

}  // namespace drawcost::inline engines
