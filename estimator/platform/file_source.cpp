#include "estimator/platform/file_source.h"

#include <filesystem>
#include <utility>

#include "estimator/platform/os.h"
#include "models/base/input_error.h"
#include "models/units.h"

namespace drawcost {

FileData FileData::from_text(std::string path, std::string text) {
    auto owned = std::make_shared<const std::string>(std::move(text));
    return {std::move(path), std::as_bytes(std::span(*owned)), owned};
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
    if (data.text().starts_with("version https://git-lfs.github.com/spec/"))
        throw InputError({path}, "is a Git LFS pointer whose content is not fetched; run 'git lfs pull'");
    return data;
}

}  // namespace drawcost
