#include "base/files/file_source.h"

#include <mutex>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/files/disk.h"
#include "base/files/lfs_pointer.h"
#include "base/files/path.h"
#include "base/files/read_once.h"
#include "base/input_error.h"
#include "base/process/os.h"
#include "base/text/names.h"
#include "base/units.h"

namespace drawcost::inline base {

FileData FileData::from_text(std::string path, std::string text) {
    auto owned = std::make_shared<const std::string>(std::move(text));
    return {std::move(path), std::as_bytes(std::span(*owned)), owned};
}

struct FileSource::Listings {
    using Spellings = std::unordered_multimap<std::string, std::string>;  ///< By the name in lower case.

    std::mutex mutex;
    std::unordered_map<std::string, Spellings> by_folder;
    std::unordered_set<std::string> well_spelt;  ///< Paths that have the disk's letter case throughout.
    std::unique_ptr<FileIndex> index;
};

FileSource::FileSource() : listings_(std::make_shared<Listings>()) {}

std::string FileSource::look_up(FileIndex::Maker make, const std::string& path, std::string_view question) const {
    std::unique_lock lock(listings_->mutex);
    if (!listings_->index) listings_->index = make();
    lock.unlock();
    return listings_->index->answer(path, question, *this);
}

std::vector<FolderEntry> FileSource::entries_in(const std::string& folder) const {
    std::error_code error;
    std::vector<FolderEntry> entries;
    for (DiskEntry& entry : list_folder(folder, error)) {
        entries.push_back({std::move(entry.name)});
        if (entry.is_folder)
            entries.back().kind = entry.is_link ? FolderEntry::Kind::folder_link : FolderEntry::Kind::folder;
    }
    if (error) throw InputError({folder}, "cannot be listed: " + error.message());
    return entries;
}

std::vector<std::string> FileSource::texts_or_nothing(std::span<const std::string> paths) const {
    std::vector<std::string> texts;
    texts.reserve(paths.size());
    for (const std::string& path : paths) texts.push_back(read_small_file(path, largest_searched_file));
    return texts;
}

std::vector<std::string> FileSource::names_in(const std::string& folder) const {
    std::vector<std::string> names;
    std::error_code unlisted;
    for (DiskEntry& entry : unsorted_entries(folder, unlisted)) names.push_back(std::move(entry.name));
    return names;
}

std::optional<std::string> FileSource::find_in_any_case(const std::string& path) const {
    if (exists(path)) return path;
    std::string found(root_of(path));
    for (const std::string_view part : split(std::string_view(path).substr(found.size()), '/')) {
        std::string name(part);
        if (part != "." && part != "..") {
            const std::scoped_lock lock(listings_->mutex);
            const auto [listing, is_new] = listings_->by_folder.try_emplace(found.empty() ? "." : found);
            if (is_new)
                for (const std::string& own : names_in(listing->first)) listing->second.emplace(lower_case(own), own);
            const auto [first, end] = listing->second.equal_range(lower_case(part));
            // A folder on the way may be one that can be entered and not listed.
            if (std::distance(first, end) == 1) name = first->second;
        }
        found = found.empty() ? name : in_folder(found, name);
    }
    return exists(found) ? std::optional(found) : std::nullopt;
}

// Letter case counts on every system, so that importers find the same files, and note the same slips, on each.
bool FileSource::exists(const std::string& path) const {
    if (!is_present(path)) return false;
    if (!disk_ignores_case) return true;
    const auto is_well_spelt = [&](const std::string& at) {
        const std::scoped_lock lock(listings_->mutex);
        return listings_->well_spelt.contains(at);
    };
    std::vector<std::string> way;
    for (std::string at = normal_path(path); at != root_of(at) && !is_well_spelt(at); at = folder_of(at)) {
        const std::string_view name = last_part(at);
        if (name == "." || name == "..") break;
        if (!name.empty() && name_on_disk(at) != name) return false;
        way.push_back(at);
    }
    const std::scoped_lock lock(listings_->mutex);
    listings_->well_spelt.insert(way.begin(), way.end());
    return true;
}

FileData FileSource::load(const std::string& path) const {
    // Threads wait for each other to map and unmap, which takes longer than copying a small file.
    constexpr std::size_t small = 256'000;
    if (std::string text = read_small_file(path, small); !text.empty())
        return FileData::from_text(path, std::move(text));
    constexpr std::uintmax_t largest = std::uintmax_t{1} << 32;  // No GLB is larger.
    if (status_of(path).size > largest)
        throw InputError({path}, "is past the limit of " + to_text(Bytes{largest}) + " for one file");
    const std::shared_ptr<const MappedFile> file(new MappedFile(path), Unmap());
    return {path, file->bytes(), file};
}

FileData FileSource::read(const std::string& path) const {
    FileData data = load(path);
    if (is_lfs_pointer(data))
        throw InputError({path}, "is a Git LFS pointer whose content is not fetched; run 'git lfs pull'");
    return data;
}

}  // namespace drawcost::inline base
