#include "estimator/platform/path_text.h"

#include <algorithm>
#include <filesystem>

namespace drawcost {

namespace fs = std::filesystem;

std::string with_forward_slashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

std::string normal_path(const std::string& path) { return fs::path(path).lexically_normal().string(); }

std::string path_under(const std::string& folder, std::string_view reference) {
    return (fs::path(folder) / with_forward_slashes(std::string(reference))).lexically_normal().string();
}

std::string path_beside(const std::string& file, std::string_view reference) {
    return path_under(fs::path(file).parent_path().string(), reference);
}

bool is_network_path(std::string_view reference) {
    return reference.size() > 1 && reference.find_first_not_of("/\\") > 1;
}

}  // namespace drawcost
