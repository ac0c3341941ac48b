#include "jobs/check/commit/dependents.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/files/path.h"
#include "base/process/parallel.h"
#include "base/text/text.h"
#include "estimator/estimate/art/engine_files.h"
#include "jobs/check/asset/check_asset.h"
#include "jobs/check/commit/engine_links.h"
#include "jobs/check/commit/model_links.h"
#include "jobs/check/coverage.h"
#include "project/files/unread_formats.h"

namespace drawcost::inline jobs {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Engines name an include without its extension, or by a path that an alias completes, so only stems are compared.
std::vector<std::string> stems_included_by(std::string_view text) {
    std::vector<std::string> stems;
    for (const std::string_view name : names_included_by(text)) stems.push_back(file_stem(name));
    return stems;
}

/// For each stem, the files that include it. Headers count whatever their extension.
using Includers = std::unordered_map<std::string, std::vector<std::string>>;

Includers find_includers(std::vector<std::string> wave, std::span<const ProjectFile> all, const Snapshot& files) {
    const std::set<std::string> shaders(wave.begin(), wave.end());
    std::unordered_multimap<std::string, const std::string*> unread;
    for (const ProjectFile& file : all) {
        const AssetKind kind = kind_met_in_folder(file.path).value_or(AssetKind::shader);
        if ((kind == AssetKind::shader || is_source_code(file.path)) && !shaders.contains(file.path))
            unread.emplace(file_stem(file.path), &file.path);
    }
    Includers includers;
    while (!wave.empty()) {
        std::erase_if(wave, [](const std::string& path) { return path.ends_with(".spv"); });
        const std::vector<std::string> texts = files.texts_or_nothing(wave);
        std::vector<std::vector<std::string>> stems(wave.size());
        parallel_for(wave.size(), [&](std::size_t i) { stems[i] = stems_included_by(texts[i]); });
        std::vector<std::string> next;
        for (std::size_t i = 0; i < wave.size(); ++i) {
            for (const std::string& stem : stems[i]) {
                includers[stem].push_back(wave[i]);
                const auto [first, end] = unread.equal_range(stem);
                for (auto header = first; header != end; ++header) next.push_back(*header->second);
                unread.erase(first, end);
            }
        }
        wave = std::move(next);
    }
    return includers;
}

/// The files that include a changed one, at any depth.
std::set<std::string> includers_of(const ChangeSet& changed, std::vector<std::string> shaders,
                                   std::span<const ProjectFile> all, const Snapshot& files) {
    Includers includers = find_includers(std::move(shaders), all, files);
    std::set<std::string> found;
    std::vector<std::string> waiting(changed.paths().begin(), changed.paths().end());
    while (!waiting.empty()) {
        const std::string stem = file_stem(waiting.back());
        waiting.pop_back();
        for (const std::string& includer : std::exchange(includers[stem], {}))
            if (found.insert(includer).second) waiting.push_back(includer);
    }
    return found;
}

std::vector<std::string> preludes_of(const Project& project) {
    std::vector<std::string> preludes = strings_in(project.file().root, "prelude");
    for (std::string& prelude : preludes) prelude = project.file().resolve(prelude);
    return preludes;
}

/// Without naming it, an asset may bring in an import file or a material library of its own name, and a Shadertoy tab
/// the Common tab beside it.
class Companions {
public:
    void add(const std::string& path) { stems_.emplace(folder_prefix(path), file_stem(path)); }
    [[nodiscard]] bool may_accompany(const std::string& absolute, AssetKind kind) const {
        const std::string folder(folder_prefix(absolute));
        return stems_.contains({folder, kind == AssetKind::shader ? "common" : file_stem(absolute)});
    }

private:
    std::set<std::pair<std::string, std::string>> stems_;  ///< With their folders.
};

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
        const std::string_view line = text.substr(at, text.find_first_of("\r\n", at) - at);
        at += line.size();
        const std::size_t word = std::min({line.find("include"), line.find("require"), line.find("import")});
        const std::size_t open = line.find_first_of(word == none ? "\"" : "\"<'");
        if (open != none) {
            const std::size_t close = line.find(line[open] == '<' ? '>' : line[open], open + 1);
            if (close != none && close > open + 1) names.push_back(line.substr(open + 1, close - open - 1));
        } else if (const std::size_t gap = line.find_first_of(" \t(", word); gap != none) {  // Bundlers need no quotes.
            const std::string_view rest = trimmed(line.substr(gap), " \t(");
            if (!rest.empty()) names.push_back(rest.substr(0, rest.find_first_of(" \t);")));
        }
    }
    return names;
}

bool may_depend_on(AssetKind kind, const ChangeSet& changed) {
    return std::ranges::any_of(changed.paths(), [&](const std::string& path) {
        const std::optional<AssetKind> other = kind_of(path);
        if (kind == AssetKind::shader) return other.value_or(kind) == kind;
        if (kind == AssetKind::model) return other != AssetKind::shader || is_engine_file(path);
        return kind == AssetKind::frame || !other;
    });
}

std::vector<AssetFile> possible_dependents(const ChangeSet& changed, std::span<const AssetFile> assets,
                                           std::span<const ProjectFile> all, const Snapshot& files) {
    std::vector<std::string> shaders;
    std::vector<std::string> models;
    std::map<const Project*, std::vector<std::string>> preludes;
    for (const AssetFile& asset : assets) {
        if (asset.kind == AssetKind::model) models.push_back(asset.file.path);
        if (asset.kind != AssetKind::shader) continue;
        shaders.push_back(asset.file.path);
        if (preludes.contains(asset.file.project)) continue;
        for (const std::string& prelude : preludes[asset.file.project] = preludes_of(*asset.file.project))
            shaders.push_back(prelude);
    }
    std::set<std::string> linked;
    if (!shaders.empty()) linked = includers_of(changed, std::move(shaders), all, files);
    Companions companions;
    for (const std::string& path : changed.paths()) companions.add(path);
    for (const std::string& path : linked) companions.add(changed.key_of(path));
    for (std::string& model : models_linking_to(changed, models, all, files)) linked.insert(std::move(model));

    const EngineLinks engine(changed, files);
    const auto is_affected = [&](const std::string& path) { return changed.holds(path) || linked.contains(path); };
    std::vector<AssetFile> dependents;
    for (const AssetFile& asset : assets) {
        const std::string& path = asset.file.path;
        if ((asset.kind == AssetKind::frame && !is_level(path, files)) || engine.may_affect(path, asset.kind) ||
            linked.contains(path) || companions.may_accompany(changed.key_of(path), asset.kind) ||
            (changed.has_folder() && asset.kind != AssetKind::texture) ||
            (asset.kind == AssetKind::shader && std::ranges::any_of(preludes[asset.file.project], is_affected)))
            dependents.push_back(asset);
    }
    return dependents;
}

}  // namespace drawcost::inline jobs
