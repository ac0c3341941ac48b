#include "jobs/check/commit/engine_links.h"

#include <algorithm>

#include "base/files/path.h"
#include "estimator/import/engine/project.h"
#include "jobs/check/asset/check_asset.h"

namespace drawcost::inline jobs {
namespace {

std::string owner_of(const std::string& path) {
    return is_import_file(path) || path.ends_with(".uid") ? std::string(without_extension(path)) : path;
}

}  // namespace

EngineLinks::EngineLinks(const ChangeSet& changed, const Snapshot& files) : changed_(&changed) {
    for (const std::string& path : changed.spellings()) {
        const EngineProject project = project_around(path, files);
        if (project.engine == Engine::none) continue;
        const std::string owner = owner_of(path);
        const std::string name = file_name(path);
        // What is gone has no links left to follow.
        if (!files.exists(owner) || name == "project.godot" || name == "override.cfg" || name == "package.json" ||
            last_part(folder_of(path)) == "ProjectSettings")
            with_new_settings_[changed.key_of(project.path_of("."))] =
                files.exists(owner) ? project.engine : Engine::godot;
        for (const std::string& user : related_files(owner, Relation::all_users, files)) {
            users_.insert(changed.key_of(user));
            if (last_part(folder_of(user)) == "ProjectSettings" && extension_of(owner) == ".asset")
                with_new_settings_[changed.key_of(project.path_of("."))] = project.engine;
        }
        if (!is_import_file(path))
            for (const std::string& used : related_files(owner, Relation::all_used, files))
                used_.insert(changed.key_of(used));
    }
}

bool EngineLinks::may_affect(const std::string& path, AssetKind kind) const {
    if (users_.empty() && used_.empty() && with_new_settings_.empty()) return false;
    const std::string key = changed_->key_of(path);
    // Of Godot's assets only the frames read its settings. A shader reads the materials that use it.
    return users_.contains(key) || (kind == AssetKind::shader && used_.contains(key)) ||
           std::ranges::any_of(with_new_settings_, [&](const auto& project) {
               return (kind == AssetKind::frame || project.second != Engine::godot) && lies_in(key, project.first);
           });
}

std::vector<std::string> used_anew(std::span<const std::string> changed, const Snapshot& files,
                                   const Snapshot& before) {
    std::set<std::string> reached;
    for (const std::string& path : changed) {
        const EngineProject project = project_around(path, files);
        const std::string own = relative_path(absolute_path(path), absolute_path(project.path_of(".")));
        if (project.engine == Engine::none ||
            !changes_links(project.engine, own, before.text_or_nothing(path), files.text_or_nothing(path)))
            continue;
        for (const Snapshot* side : {&files, &before})
            for (std::string& used : related_files(owner_of(path), Relation::all_used, *side))
                reached.insert(std::move(used));
    }
    std::erase_if(reached, [&](const std::string& path) {
        return use_of_file(path, files) == use_of_file(path, before) &&
               (kind_of(path) != AssetKind::shader ||
                related_files(path, Relation::users, files) == related_files(path, Relation::users, before));
    });
    return {reached.begin(), reached.end()};
}

}  // namespace drawcost::inline jobs
