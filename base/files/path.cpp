#include "base/files/path.h"

#include <algorithm>

#include "base/files/disk.h"
#include "base/files/path_syntax.h"
#include "base/text/names.h"

namespace drawcost::inline base {

std::string_view last_part(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string_view folder_prefix(std::string_view path) { return path.substr(0, path.size() - last_part(path).size()); }

std::string folder_of(const std::string& path) { return folder_of(path, native_path_style); }

bool has_extension(const std::string& path, std::string_view extensions) {
    return extensions.find(' ' + extension_of(path) + ' ') != std::string_view::npos;
}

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

std::string normal_path(const std::string& path) { return normal_path(path, native_path_style); }

std::string absolute_path(const std::string& path) {
    return absolute_path(path, is_absolute_path(path) ? "" : working_folder());
}

std::string absolute_path(const std::string& path, const std::string& folder) {
    std::string whole = normal_path(is_absolute_path(path) ? path : in_folder(folder, path));
    if (whole.ends_with('/') && !is_root_folder(whole)) whole.pop_back();
    return whole;
}

std::string relative_path(const std::string& path, const std::string& folder) {
    if (const std::string inside = in_folder(folder, ""); path.size() > inside.size() && path.starts_with(inside))
        return path.substr(inside.size());
    return relative_path(path, folder, native_path_style);
}

std::string in_folder(const std::string& folder, std::string_view name) {
    return (folder + (folder.ends_with('/') ? "" : "/")).append(name);
}

std::string path_under(const std::string& folder, std::string_view reference) {
    const std::string path = with_forward_slashes(std::string(reference));
    const bool stands_alone = folder.empty() || is_absolute_path(path) || has_drive_letter(path);
    return normal_path(stands_alone ? path : in_folder(folder, path));
}

std::string path_beside(const std::string& file, std::string_view reference) {
    return path_under(folder_of(file), reference);
}

std::string_view root_of(std::string_view path) { return root_of(path, native_path_style); }

bool is_absolute_path(std::string_view path) { return !root_of(path).empty(); }

bool is_root_folder(const std::string& absolute) { return absolute == folder_of(absolute); }

bool has_drive_letter(std::string_view reference) {
    if (reference.size() < 3 || reference[1] != ':' || (reference[2] != '/' && reference[2] != '\\')) return false;
    const char letter = reference[0];
    return (letter >= 'A' && letter <= 'Z') || (letter >= 'a' && letter <= 'z');
}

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
