#include "base/files/file_source.h"

#include <filesystem>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "base/files/lfs_pointer.h"
#include "base/files/path.h"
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
};

FileSource::FileSource() : listings_(std::make_shared<Listings>()) {}

std::vector<std::string> FileSource::names_in(const std::string& folder) const {
    std::vector<std::string> names;
    std::error_code unlisted;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unlisted))
        names.push_back(entry.path().filename().string());
    return names;
}

std::optional<std::string> FileSource::find_in_any_case(const std::string& path) const {
    if (exists(path)) return path;
    const std::filesystem::path wanted(path);
    std::filesystem::path found = wanted.root_path();
    for (const std::filesystem::path& part : wanted.relative_path()) {
        if (part == "." || part == "..") {
            found /= part;
            continue;
        }
        const std::scoped_lock lock(listings_->mutex);
        const auto [listing, is_new] = listings_->by_folder.try_emplace(found.empty() ? "." : found.string());
        if (is_new)
            for (const std::string& name : names_in(listing->first)) listing->second.emplace(lower_case(name), name);
        const auto [first, end] = listing->second.equal_range(lower_case(part.string()));
        // A folder on the way may be one that can be entered and not listed.
        found /= std::distance(first, end) == 1 ? first->second : part.string();
    }
    return exists(found.string()) ? std::optional(found.string()) : std::nullopt;
}

bool FileSource::exists(const std::string& path) const {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

FileData FileSource::load(const std::string& path) const {
    // Threads wait for each other to map and unmap, which takes longer than copying a small file.
    constexpr std::size_t small = 256'000;
    if (std::string text = read_small_file(path, small); !text.empty())
        return FileData::from_text(path, std::move(text));
    constexpr std::uintmax_t largest = std::uintmax_t{1} << 32;  // No GLB is larger.
    std::error_code not_a_file;
    if (std::filesystem::file_size(path, not_a_file) > largest && !not_a_file)
        throw InputError({path}, "is past the limit of " + to_text(Bytes{largest}) + " for one file");
    auto file = std::make_shared<const MappedFile>(path);
    return {path, file->bytes(), file};
}

FileData FileSource::read(const std::string& path) const {
    FileData data = load(path);
    if (is_lfs_pointer(data))
        throw InputError({path}, "is a Git LFS pointer whose content is not fetched; run 'git lfs pull'");
    return data;
}

}  // namespace drawcost::inline base
