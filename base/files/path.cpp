#include "base/files/path.h"

#include <algorithm>
#include <filesystem>

#include "base/text/names.h"

namespace drawcost::inline base {

namespace fs = std::filesystem;

std::string_view last_part(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string_view folder_prefix(std::string_view path) { return path.substr(0, path.size() - last_part(path).size()); }

std::string folder_of(const std::string& path) { return fs::path(path).parent_path().generic_string(); }

std::string_view without_extension(std::string_view path) {
    const std::string_view name = last_part(path);
    const std::size_t dot = name.rfind('.');
    const bool has_none = dot == std::string_view::npos || dot == 0 || name == "..";
    return has_none ? path : path.substr(0, path.size() - name.size() + dot);
}

std::string extension_of(const std::string& path) {
    return lower_case(std::string_view(path).substr(without_extension(path).size()));
}

std::string file_name(std::string_view path) { return lower_case(last_part(path)); }

std::string file_stem(std::string_view path) {
    const std::string_view name = last_part(path);
    return lower_case(name.substr(0, name.find('.')));
}

std::string with_forward_slashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

std::string normal_path(const std::string& path) {
    // Most are normal already, and taking each of a project's paths apart shows in a hook's time.
    const bool is_normal =
        !path.starts_with('.') && path.find("/.") == std::string::npos && path.find("//") == std::string::npos;
    return is_normal ? path : fs::path(path).lexically_normal().generic_string();
}

std::string absolute_path(const std::string& path) {
    return absolute_path(path, is_absolute_path(path) ? "" : fs::current_path().generic_string());
}

std::string absolute_path(const std::string& path, const std::string& folder) {
    std::string whole = normal_path(is_absolute_path(path) ? path : in_folder(folder, path));
    if (whole.ends_with('/') && !is_root_folder(whole)) whole.pop_back();
    return whole;
}

std::string relative_path(const std::string& path, const std::string& folder) {
    if (const std::string inside = in_folder(folder, ""); path.size() > inside.size() && path.starts_with(inside))
        return path.substr(inside.size());
    return fs::path(path).lexically_proximate(folder).generic_string();
}

std::string in_folder(const std::string& folder, std::string_view name) {
    return (folder + (folder.ends_with('/') ? "" : "/")).append(name);
}

std::string path_under(const std::string& folder, std::string_view reference) {
    return normal_path((fs::path(folder) / with_forward_slashes(std::string(reference))).generic_string());
}

std::string path_beside(const std::string& file, std::string_view reference) {
    return path_under(folder_of(file), reference);
}

bool is_absolute_path(std::string_view path) { return path.starts_with('/'); }

bool is_root_folder(const std::string& absolute) { return absolute == folder_of(absolute); }

bool is_network_path(std::string_view reference) {
    return reference.size() > 1 && reference.find_first_not_of("/\\") > 1;
}

bool lies_in(const std::string& path, const std::string& folder) {
    return path == folder || path.starts_with(in_folder(folder, ""));
}

bool lies_in_any(const std::string& path, std::span<const std::string> folders) {
    return std::ranges::any_of(folders, [&](const std::string& folder) { return lies_in(path, folder); });
}

}  // namespace drawcost::inline base
