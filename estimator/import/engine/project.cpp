#include "estimator/import/engine/project.h"

#include <map>
#include <mutex>
#include <span>
#include <unordered_map>

#include "base/files/path.h"
#include "base/input_error.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/engine/link_graph.h"
#include "estimator/import/engine/web.h"

namespace drawcost::inline engines {
namespace {

const EngineAdapter* adapter_of(Engine engine) {
    if (engine == Engine::godot) return &godot_adapter;
    return engine == Engine::unity ? &unity_adapter : nullptr;
}

/// Questions and answers are text, so that a cache can keep them. The first letter says which question it is.
enum Question : char {
    which_engine = 'e',
    which_use = 'u',
    which_file = 'f',
    which_package = 'p',
    which_related = 'r'
};

char digit(auto value) { return static_cast<char>('0' + static_cast<int>(value)); }

class ProjectIndex final : public FileIndex {
public:
    std::string answer(const std::string& path, std::string_view question, const FileSource& files) override {
        const std::scoped_lock lock(mutex_);
        const std::string whole = absolute_path(path.empty() ? "." : path, working_folder_);
        const std::string subject(question.substr(1));
        const bool is_about_file = question.front() == which_use || question.front() == which_related;
        const Root& root = root_of(is_about_file ? folder_of(whole) : whole, files);
        if (question.front() == which_engine)
            return root.engine == Engine::none ? "" : digit(root.engine) + relative_path(root.folder, whole);
        if (!adapter_of(root.engine)) return {};
        if (question.front() == which_package) return package(root, subject, files);

        const LinkGraph& graph = graph_of(root.engine, root.folder, files);
        if (question.front() == which_file) {
            const std::string own = graph.file_with_id(subject);
            return own.empty() ? packaged_file(root, subject, files) : own;
        }
        const std::string own = relative_path(whole, root.folder);
        if (question.front() == which_use) {
            const AssetUse use = graph.use_of(own);
            return {digit(use.shipping), digit(use.drawn), digit(use.is_packed), digit(use.is_level)};
        }
        std::string lines;
        for (const std::string& file : graph.related(own, static_cast<Relation>(subject.front() - '0')))
            lines += file + '\n';
        return lines;
    }

private:
    struct Root {
        Engine engine = Engine::none;
        std::string folder;  ///< Absolute.
    };

    static Engine engine_at(const std::string& folder, const FileSource& files) {
        if (files.exists(in_folder(folder, "project.godot"))) return Engine::godot;
        if (files.exists(in_folder(folder, "ProjectSettings")) && files.exists(in_folder(folder, "Assets")))
            return Engine::unity;
        const std::string manifest = in_folder(folder, "package.json");
        return files.exists(manifest) && !web_library_in(files.texts_or_nothing({&manifest, 1}).front()).empty()
                   ? Engine::web
                   : Engine::none;
    }

    const Root& root_of(const std::string& folder, const FileSource& files) {
        if (const auto known = roots_.find(folder); known != roots_.end()) return known->second;
        Root root{engine_at(folder, files), folder};
        if (root.engine == Engine::none && !is_root_folder(folder) && !files.exists(in_folder(folder, ".git")))
            root = root_of(folder_of(folder), files);
        return roots_[folder] = std::move(root);
    }

    const LinkGraph& graph_of(Engine engine, const std::string& folder, const FileSource& files) {
        return graphs_.try_emplace(folder, *adapter_of(engine), folder, files).first->second;
    }

    /// A downloaded package's folder is its name, "@", and a version or a digest.
    static std::string package(const Root& root, const std::string& name, const FileSource& files) {
        if (files.exists(in_folder(root.folder, "Packages/" + name))) return "Packages/" + name;
        const std::string cache(adapter_of(root.engine)->package_folder);
        if (cache.empty() || !files.exists(in_folder(root.folder, cache))) return {};
        for (const FolderEntry& entry : files.entries_in(in_folder(root.folder, cache)))
            if (entry.name.substr(0, entry.name.find('@')) == name) return in_folder(cache, entry.name);
        return {};
    }

    /// Packages have many times the files of a project, so they are searched only for an id that it lacks.
    std::string packaged_file(const Root& root, const std::string& id, const FileSource& files) {
        const EngineAdapter& adapter = *adapter_of(root.engine);
        const std::string folder = in_folder(root.folder, adapter.package_folder);
        if (adapter.package_folder.empty() || !files.exists(folder)) return {};
        static const EngineAdapter ids_alone{
            .skips = [](const std::string& inner,
                        std::span<const FolderEntry>) { return inner.ends_with('~') || last_part(inner) == "Tests"; },
            .loads_by_place = [](const std::string&) { return false; },
            .is_scanned =
                [](const std::string& path) { return path.ends_with(".meta") && !path.ends_with(".cs.meta"); },
            .scan = unity_adapter.scan};
        const std::string own = graphs_.try_emplace(folder, ids_alone, folder, files).first->second.file_with_id(id);
        return own.empty() ? own : in_folder(std::string(adapter.package_folder), own);
    }

    std::mutex mutex_;
    std::string working_folder_ = absolute_path(".");
    std::unordered_map<std::string, Root> roots_;  ///< By absolute folder.
    std::map<std::string, LinkGraph> graphs_;
};

std::string ask(const std::string& path, Question question, std::string_view subject, const FileSource& files) {
    return files.look_up(make_project_index, path, static_cast<char>(question) + std::string(subject));
}

}  // namespace

std::unique_ptr<FileIndex> make_project_index() { return std::make_unique<ProjectIndex>(); }

std::string EngineProject::path_of(std::string_view own) const { return path_under(folder, own); }

EngineProject project_around(const std::string& file, const FileSource& files) {
    const std::string start = folder_of(file);
    const std::string answer = ask(start, which_engine, {}, files);
    if (answer.empty()) return {};
    const std::string folder = path_under(start, answer.substr(1));
    return {static_cast<Engine>(answer.front() - '0'), folder == "." ? "" : folder};
}

AssetUse use_of_file(const std::string& file, const FileSource& files) {
    const std::string answer = ask(file, which_use, {}, files);
    if (answer.empty()) return {};
    return {static_cast<Shipping>(answer[0] - '0'), static_cast<Drawn>(answer[1] - '0'), answer[2] != '0',
            answer[3] != '0'};
}

std::string file_with_id(const EngineProject& project, std::string_view id, const FileSource& files) {
    const std::string own = ask(project.folder, which_file, id, files);
    return own.empty() ? own : project.path_of(own);
}

std::string package_folder(const EngineProject& project, std::string_view name, const FileSource& files) {
    const std::string own = project.engine == Engine::unity ? ask(project.folder, which_package, name, files) : "";
    return own.empty() ? own : project.path_of(own);
}

std::vector<std::string> related_files(const std::string& file, Relation relation, const FileSource& files) {
    const EngineProject project = project_around(file, files);
    const std::string answer = ask(file, which_related, std::string(1, digit(relation)), files);
    std::vector<std::string> paths;
    for (const std::string_view own : split(answer, '\n')) paths.push_back(project.path_of(own));
    return paths;
}

bool changes_links(Engine engine, const std::string& own, std::string_view before, std::string_view after) {
    const EngineAdapter* adapter = adapter_of(engine);
    if (!adapter) return false;

    return before.empty() != after.empty() ||
           (adapter->is_scanned(own) && adapter->scan(own, before) != adapter->scan(own, after));
}

}  // namespace drawcost::inline engines
