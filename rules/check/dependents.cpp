#include "rules/check/dependents.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "estimator/platform/parallel.h"
#include "estimator/shader_files.h"
#include "rules/check/model_links.h"

namespace drawcost {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Some engines name an include without its extension.
std::string stem(const std::string& name) { return name.substr(0, name.find('.')); }
std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

std::vector<std::string> file_names_included_by(const std::string& path, const Snapshot& files) {
    std::vector<std::string> names;
    if (path.ends_with(".spv")) return names;
    const std::string text = files.text_or_nothing(path);
    for (const std::string_view name : names_included_by(text)) names.push_back(file_name(name));
    return names;
}

/// For each name, the files that include it. Headers count whatever their extension, once a shader leads to them.
using Includers = std::unordered_map<std::string, std::vector<std::size_t>>;

Includers find_includers(std::span<const ProjectFile> all, const Snapshot& files) {
    std::vector<std::size_t> wave;
    std::vector<std::pair<std::size_t, std::string>> others;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (is_shader_path(all[i].path))
            wave.push_back(i);
        else
            others.emplace_back(i, file_name(all[i].path));
    }
    Includers includers;
    while (!wave.empty()) {
        std::vector<std::vector<std::string>> names(wave.size());
        parallel_for(wave.size(), [&](std::size_t i) { names[i] = file_names_included_by(all[wave[i]].path, files); });
        for (std::size_t i = 0; i < wave.size(); ++i)
            for (const std::string& name : names[i]) includers[name].push_back(wave[i]);
        wave.clear();
        std::erase_if(others, [&](const auto& other) {
            const bool is_included = includers.contains(other.second) || includers.contains(stem(other.second));
            if (is_included) wave.push_back(other.first);
            return is_included;
        });
    }
    return includers;
}

/// A model's buffers and material libraries lie in its folder or below; an import file lies beside its texture.
bool may_accompany(const std::string& companion, const std::string& asset) {
    const std::string name = file_name(companion);
    if (name.ends_with(".meta") || name.ends_with(".import")) return companion.starts_with(asset);
    const char* model = name.ends_with(".bin") ? ".gltf" : ".obj";
    return companion.starts_with(folder_of(asset)) && file_name(asset).ends_with(model);
}

void add_strings(const TomlValue& value, std::string_view key, std::vector<std::string>& found) {
    if (value.is_string() && (key.empty() || value.key() == key)) found.push_back(value.string());
    if (value.is_table() || value.is_array())
        for (const TomlValue& inner : value.is_table() ? value.members() : value.items())
            add_strings(inner, key, found);
}

}  // namespace

std::vector<std::string> strings_in(const TomlValue& value, std::string_view key) {
    std::vector<std::string> found;
    add_strings(value, key, found);
    return found;
}

std::vector<std::string_view> names_included_by(std::string_view text) {
    std::vector<std::string_view> names;
    for (std::size_t at = text.find('#'); at != none; at = text.find('#', at)) {
        const std::string_view line = text.substr(at, text.find('\n', at) - at);
        at += line.size();
        const bool includes = line.find("include") != none;
        const std::size_t open = line.find_first_of(includes ? "\"<'" : "\"");
        if (open == none) continue;
        const std::size_t close = line.find(line[open] == '<' ? '>' : line[open], open + 1);
        if (close != none && close > open + 1) names.push_back(line.substr(open + 1, close - open - 1));
    }
    return names;
}

std::vector<ProjectFile> possible_dependents(std::span<const std::string> changed, std::span<const ProjectFile> all,
                                             const Snapshot& files) {
    std::vector<bool> depends(all.size());
    Includers includers = find_includers(all, files);
    std::set<std::string> reached;
    std::vector<std::string> waiting(changed.size());
    std::ranges::transform(changed, waiting.begin(), file_name);
    while (!waiting.empty()) {
        const std::string name = std::move(waiting.back());
        waiting.pop_back();
        if (!reached.insert(name).second) continue;
        waiting.push_back(stem(name));
        for (const std::size_t includer : includers[name]) {
            depends[includer] = true;
            waiting.push_back(file_name(all[includer].path));
        }
    }

    for (const std::size_t model : models_linking_to(changed, all, files)) depends[model] = true;

    std::vector<std::string> companions;
    for (const std::string& path : changed)
        for (const char* extension : {".meta", ".import", ".bin", ".mtl"})
            if (file_name(path).ends_with(extension)) companions.push_back(path);
    std::unordered_map<const Project*, bool> prelude_changed;
    std::vector<ProjectFile> dependents;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const auto [prelude, is_new] = prelude_changed.try_emplace(all[i].project);
        if (is_new)
            prelude->second =
                std::ranges::any_of(strings_in(all[i].project->file().root, "prelude"),
                                    [&](const std::string& path) { return reached.contains(file_name(path)); });
        if (depends[i] || (prelude->second && is_shader_path(all[i].path)) ||
            std::ranges::any_of(companions, [&](const std::string& path) { return may_accompany(path, all[i].path); }))
            dependents.push_back(all[i]);
    }
    return dependents;
}

std::vector<ProjectFile> never_included(std::vector<ProjectFile> headers, std::span<const ProjectFile> all,
                                        const Snapshot& files) {
    const Includers includers = find_includers(all, files);
    std::erase_if(headers, [&](const ProjectFile& header) {
        const std::string name = file_name(header.path);
        return includers.contains(name) || includers.contains(stem(name)) ||
               std::ranges::count(strings_in(header.project->file().root, "prelude"), name, file_name) > 0;
    });
    return headers;
}

}  // namespace drawcost
