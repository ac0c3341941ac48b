#include "project/files/snapshot.h"

#include <algorithm>
#include <deque>

#include "base/files/disk.h"
#include "base/files/lfs_pointer.h"
#include "base/files/path.h"
#include "base/input_error.h"
#include "base/process/os.h"
#include "base/process/parallel.h"
#include "base/text/names.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/art/texture_files.h"

namespace drawcost::inline projects {
namespace {

constexpr int most_links_on_a_path = 40;

/// What teams leave out of a sparse checkout so as not to download it.
bool is_bulky(const std::string& path) {
    return is_texture_file(path) || is_model_file(path) || extension_of(path) == ".bin";
}

}  // namespace

std::string Snapshot::shown(const std::string& real) const {
    if (given_root_.empty()) return relative_path(real, absolute_path("."));
    return lies_in(real, real_root_) ? given_root_ + real.substr(real_root_.size()) : real;
}

std::string Snapshot::link_target(const std::string& real) const {
    const auto entry = stored_.find(real);
    return entry == stored_.end() ? drawcost::link_target(real) : entry->second.link_target;
}

std::string Snapshot::resolved(const std::string& path) const {
    if (boundary_.is_on_foreign_share(path)) return absolute_path(path);
    if (!has_stored_link_) return absolute_path(canonical_path(path));
    std::deque<std::string> steps;
    std::string at = absolute_path(".");
    const auto go_by = [&](const std::string& way) {
        const std::string_view root = root_of(way);
        if (!root.empty()) at = root;
        auto place = steps.begin();
        for (const std::string_view part : split(std::string_view(way).substr(root.size()), '/'))
            place = steps.emplace(place, part) + 1;
    };
    go_by(path);
    for (int followed = 0; !steps.empty();) {
        at = absolute_path(steps.front(), at);
        steps.pop_front();
        const std::string target = link_target(at);
        if (target.empty() || ++followed > most_links_on_a_path) continue;
        at = folder_of(at);
        go_by(target);
    }
    return at;
}

const Snapshot::Stored* Snapshot::stored(const std::string& path) const {
    if (stored_.empty() || (!has_stored_link_ && !names_.contains(last_part(path)))) return nullptr;
    // The disk would take a name that git has in two letter cases for the one that is checked out.
    auto found = disk_ignores_case && !has_stored_link_ ? stored_.find(absolute_path(path)) : stored_.end();
    if (found == stored_.end()) found = stored_.find(resolved(path));
    return found == stored_.end() ? nullptr : &found->second;
}

bool Snapshot::exists(const std::string& path) const {
    if (boundary_.is_on_foreign_share(path)) return true;  // Reading it then says why it was not opened.
    if (const Stored* entry = stored(path)) return entry->object.mode == GitMode::file;
    return FileSource::exists(has_stored_link_ ? resolved(path) : path) || (!stored_.empty() && is_folder(path));
}

bool Snapshot::is_folder(const std::string& path) const {
    if (boundary_.is_on_foreign_share(path)) return false;
    if (drawcost::is_folder(has_stored_link_ ? resolved(path) : path)) return true;
    if (stored_.empty()) return false;
    const std::string start = in_folder(resolved(path), "");
    for (auto at = stored_.lower_bound(start); at != stored_.end() && at->first.starts_with(start); ++at)
        if (at->second.object.mode != GitMode::absent) return true;
    return false;
}

FileData Snapshot::load(const std::string& path) const {
    const std::string& name = path;  // Messages keep it, wherever a stored link leads.
    const std::string target = has_stored_link_ ? resolved(path) : path;
    boundary_.require(target, name);
    const Stored* entry = stored(path);
    if (entry == nullptr) {
        FileData data = FileSource::load(target);
        data.path = path;
        return data;
    }
    if (entry->object.mode != GitMode::file) throw InputError({path}, "no such file in git; was it added?");
    const Repository& repository = *entry->repository;
    const std::string& id = entry->object.id;
    if (!entry->is_sparse || !is_bulky(path)) {
        const std::string own = resolved(path).substr(in_folder(repository.root(), "").size());
        return FileData::from_text(path, repository.checked_out(id, own));
    }
    FileData data = FileData::from_text(path, repository.local_blob(id));
    if (data.bytes.empty() || is_lfs_pointer(data))
        throw InputError({path}, "lies outside the sparse checkout, and was not downloaded", ErrorKind::unsupported);
    return data;
}

std::string Snapshot::text_or_nothing(const std::string& path) const {
    if (boundary_.is_on_foreign_share(path)) return "";
    if (!has_stored_link_ && is_on_disk(path) && !is_link(path)) return read_small_file(path, largest_searched_file);
    try {
        return std::string(load(path).text());
    } catch (const InputError&) {
        return "";
    }
}

std::vector<std::string> Snapshot::texts_or_nothing(std::span<const std::string> paths) const {
    std::vector<std::string> texts(paths.size());
    std::vector<const Stored*> entries(paths.size());
    parallel_for(paths.size(), [&](std::size_t i) {
        entries[i] = stored(paths[i]);
        if (entries[i] == nullptr) texts[i] = text_or_nothing(paths[i]);
    });
    std::map<const Repository*, std::vector<std::size_t>> places;
    for (std::size_t i = 0; i < paths.size(); ++i)
        if (entries[i] != nullptr && entries[i]->object.mode == GitMode::file)
            places[entries[i]->repository].push_back(i);
    for (const auto& [repository, own] : places) {
        std::vector<std::string> ids;
        for (const std::size_t place : own) ids.push_back(entries[place]->object.id);
        std::vector<std::string> blobs = repository->blobs(ids);
        for (std::size_t i = 0; i < own.size(); ++i) texts[own[i]] = std::move(blobs[i]);
    }
    return texts;
}

std::string Snapshot::stamp(const std::string& path) const {
    if (boundary_.is_on_foreign_share(path)) return "";
    if (const Stored* entry = stored(path)) return entry->object.mode == GitMode::file ? entry->object.id : "";
    return settled_file_stamp(has_stored_link_ ? resolved(path) : path);
}

std::vector<FolderEntry> Snapshot::entries_in(const std::string& folder) const {
    using Kind = FolderEntry::Kind;
    const bool has_own = !stored_.empty() || !absent_submodules_.empty();
    const std::string start = has_own ? in_folder(resolved(folder), "") : "";
    std::map<std::string, Kind> kinds;
    std::error_code error;
    for (DiskEntry& entry : unsorted_entries(has_own ? start : folder, error)) {
        Kind& kind = kinds[std::move(entry.name)];
        if (entry.is_folder) kind = entry.is_link ? Kind::folder_link : Kind::folder;
    }
    const auto step_to = [&](const std::string& path) {
        return path.substr(start.size(), path.find('/', start.size()) - start.size());
    };
    for (auto at = stored_.lower_bound(start); at != stored_.end() && at->first.starts_with(start); ++at) {
        const std::string name = step_to(at->first);
        const GitMode mode = at->second.object.mode;
        if (at->first.size() > start.size() + name.size()) {
            if (mode != GitMode::absent) kinds[name] = Kind::folder;
        } else if (mode == GitMode::absent) {
            kinds.erase(name);
        } else {
            kinds[name] = mode == GitMode::link && is_folder(at->first) ? Kind::folder_link : Kind::file;
        }
    }
    for (const std::string& submodule : absent_submodules_)
        if (submodule.starts_with(start)) kinds[step_to(submodule)] = Kind::folder;
    if (error && kinds.empty() && !is_in_absent_submodule(folder))
        throw InputError({folder}, "cannot be listed: " + error.message());
    std::vector<FolderEntry> entries;
    entries.reserve(kinds.size());
    for (const auto& [name, kind] : kinds) entries.push_back({name, kind});
    return entries;
}

std::vector<std::string> Snapshot::names_in(const std::string& folder) const {
    std::vector<std::string> names;
    try {
        for (FolderEntry& entry : entries_in(folder)) names.push_back(std::move(entry.name));
    } catch (const InputError&) {
        return {};
    }
    return names;
}

bool Snapshot::is_in_absent_submodule(const std::string& path) const {
    if (absent_submodules_.empty()) return false;
    const std::string real = resolved(path);
    return std::ranges::any_of(absent_submodules_, [&](const std::string& folder) { return lies_in(real, folder); });
}

bool Snapshot::is_outside_checkout(const std::string& path) const {
    const Stored* entry = stored(path);
    return (entry != nullptr && entry->is_sparse) || is_in_absent_submodule(path);
}

std::vector<std::string> Snapshot::changed() const {
    std::vector<std::string> paths;
    paths.reserve(changed_.size());
    for (const std::string& real : changed_) paths.push_back(shown(real));
    return paths;
}

std::vector<std::pair<std::string, std::string>> Snapshot::links() const {
    std::vector<std::pair<std::string, std::string>> list;
    for (const std::string& real : links_) {
        const std::string target = link_target(real);
        if (!target.empty()) list.emplace_back(shown(real), shown(absolute_path(target, folder_of(real))));
    }
    return list;
}

}  // namespace drawcost::inline projects
