#include "estimator/import/model/linked_files.h"

#include <modp_burl.h>

#include <algorithm>
#include <filesystem>

#include "models/base/names.h"

namespace drawcost {

namespace fs = std::filesystem;

bool is_url(std::string_view reference) {
    const std::size_t end = lower_case(reference).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
    return end > 1 && end < reference.size() && reference[end] == ':';
}

std::optional<std::string> find_in_any_case(const std::string& path, const FileSource& files) {
    if (files.exists(path)) return path;
    fs::path found;
    for (const fs::path& part : fs::path(path)) {
        std::error_code ignored;
        fs::path next = found / part;
        if (!fs::exists(next, ignored)) {
            const std::string wanted = lower_case(part.string());
            std::vector<fs::path> matches;
            for (const fs::directory_entry& entry : fs::directory_iterator(found.empty() ? "." : found, ignored))
                if (lower_case(entry.path().filename().string()) == wanted) matches.push_back(entry.path().filename());
            if (matches.size() != 1) return std::nullopt;
            next = found / matches.front();
        }
        found = next;
    }
    return files.exists(found.string()) ? std::optional(found.string()) : std::nullopt;
}

std::string escape_uri(std::string_view path) {
    // The library writes a space as "+", which only a web form reads as one.
    std::string escaped(modp_burl_encode_len(path.size()), '\0');
    escaped.resize(modp_burl_encode(escaped.data(), std::string(path).c_str(), path.size()));
    std::ranges::replace(escaped, '+', ' ');
    return escaped;
}

std::string unescape_uri(std::string_view uri) {
    std::string path(modp_burl_decode_len(uri.size()), '\0');
    path.resize(modp_burl_decode_raw(path.data(), std::string(uri).c_str(), uri.size()));
    return path;
}

}  // namespace drawcost
