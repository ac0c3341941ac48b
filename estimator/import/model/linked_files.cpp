#include "estimator/import/model/linked_files.h"

#include <modp_burl.h>

#include <algorithm>

#include "models/base/names.h"

namespace drawcost {

bool is_url(std::string_view reference) {
    const std::size_t end = lower_case(reference).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
    return end > 1 && end < reference.size() && reference[end] == ':';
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
