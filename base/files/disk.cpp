#include "base/files/disk.h"

#include <filesystem>

#include "base/files/path.h"
#include "base/input_error.h"

namespace drawcost::inline base {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_link(const std::string& path) {
    std::error_code ignored;
    return fs::is_symlink(path, ignored);
}

bool is_same_file(const std::string& a, const std::string& b) {
    std::error_code missing;
    return fs::equivalent(a, b, missing);
}

std::string canonical_path(const std::string& path) {
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : canonical.generic_string();
}

std::string repository_of(const std::string& path) {
    std::error_code ignored;
    for (std::string at = absolute_path(path);; at = folder_of(at)) {
        if (fs::exists(in_folder(at, ".git"), ignored)) return at;
        if (is_root_folder(at)) return {};
    }
}

void make_folder(const std::string& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw InputError({folder}, "cannot be made: " + error.message());
}

}  // namespace drawcost::inline base
