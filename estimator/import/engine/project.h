// The project model: which engine a file is for, what refers to what, and what ships. Each answer comes through
// FileSource::look_up, so a project is searched once, and a check knows which answers its result rests on.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/asset/engine.h"

namespace drawcost::inline engines {

struct EngineProject {
    Engine engine = Engine::none;
    std::string folder;  ///< As the caller reaches it; empty for the working folder.

    /// `own` is relative to the project.
    [[nodiscard]] std::string path_of(std::string_view own) const;
};

/// The nearest project at or above the file's folder, within its repository.
[[nodiscard]] EngineProject project_around(const std::string& file, const FileSource& files);

/// Where a texture is seen.
enum class Drawn : std::uint8_t { unknown, flat, world };

enum class Shipping : std::uint8_t {
    ships,
    unused,    ///< Nothing that the game loads leads to it.
    left_out,  ///< The engine passes over its folder, or no export holds it.
};

struct AssetUse {
    Shipping shipping = Shipping::ships;
    Drawn drawn = Drawn::unknown;
    bool is_packed = false;  ///< In an atlas, which ships in its place.
    bool is_level = false;   ///< A scene that the game shows as a whole.

    bool operator==(const AssetUse&) const = default;
};

/// Everything ships outside a project, and in one that names no scene to start with.
[[nodiscard]] AssetUse use_of_file(const std::string& file, const FileSource& files);
/// The file that has one of Godot's UIDs or Unity's GUIDs. Empty for none.
[[nodiscard]] std::string file_with_id(const EngineProject& project, std::string_view id, const FileSource& files);
/// The folder of one of Unity's packages. Empty when it is absent.
[[nodiscard]] std::string package_folder(const EngineProject& project, std::string_view name, const FileSource& files);

enum class Relation : std::uint8_t {
    users,      ///< The files that ship and name it.
    all_users,  ///< The files that lead to it, at any depth.
    all_used,   ///< The files that it leads to.
};
/// Sorted.
[[nodiscard]] std::vector<std::string> related_files(const std::string& file, Relation relation,
                                                     const FileSource& files);

/// Whether an edit from one content to the other changes what the file names, or how it is named. `own` is
/// relative to the project.
[[nodiscard]] bool changes_links(Engine engine, const std::string& own, std::string_view before,
                                 std::string_view after);

/// For asking a recorded question again.
[[nodiscard]] std::unique_ptr<FileIndex> make_project_index();

}  // namespace drawcost::inline engines
