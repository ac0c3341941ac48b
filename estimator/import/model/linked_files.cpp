#include "estimator/import/model/linked_files.h"

#include <modp_b64.h>
#include <modp_burl.h>

#include <algorithm>

#include "models/base/names.h"

namespace drawcost {

bool is_url(std::string_view reference) {
    const std::size_t end = lower_case(reference).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
    return end > 1 && end < reference.size() && reference[end] == ':';
}

void note_miscased(Scene& scene, const std::string& reference, const std::string& found) {
    const std::string message = "'" + found + "' is taken for '" + reference + "', which differs in letter case";
    scene.miscased_links.push_back({reference, message});
    scene.assumptions.push_back({"path-case", message, {scene.file}});
}

std::optional<std::string> decode_base64(std::string_view text) {
    // The decoder wants whole, aligned groups of four.
    std::string padded(text);
    padded.resize((padded.size() + 3) / 4 * 4, '=');
    std::string bytes(modp_b64_decode_len(padded.size()), '\0');
    const std::size_t size = modp_b64_decode(bytes.data(), padded.data(), padded.size());
    if (size > bytes.size()) return std::nullopt;
    bytes.resize(size);
    return bytes;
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
