#include "rules/check/paths.h"

#include <algorithm>
#include <filesystem>

#include "models/base/names.h"

namespace drawcost {

namespace fs = std::filesystem;

std::string in_folder(const std::string& folder, std::string_view name) {
    return (folder + (folder.ends_with('/') ? "" : "/")).append(name);
}

std::string file_name(std::string_view path) { return lower_case(path.substr(path.find_last_of("/\\") + 1)); }

std::string file_stem(std::string_view path) {
    std::string name = file_name(path);
    name.resize(std::min(name.size(), name.find('.')));
    return name;
}

std::string absolute_path(const std::string& path) {
    const fs::path whole = fs::absolute(path.empty() ? "." : path).lexically_normal();
    return (whole.has_filename() ? whole : whole.parent_path()).generic_string();
}

bool lies_in(const std::string& path, const std::string& folder) {
    return path == folder || path.starts_with(in_folder(folder, ""));
}

bool lies_in_any(const std::string& path, std::span<const std::string> folders) {
    return std::ranges::any_of(folders, [&](const std::string& folder) { return lies_in(path, folder); });
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::string repository_of(const std::string& folder) {
    std::error_code ignored;
    for (fs::path at = absolute_path(folder);; at = at.parent_path()) {
        if (fs::exists(at / ".git", ignored)) return at.generic_string();
        if (at == at.parent_path()) return {};
    }
}

}  // namespace drawcost
