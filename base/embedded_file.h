#pragma once

#include <span>
#include <string_view>

namespace drawcost::inline base {

/// A data file that `drawcost_embed` built into the binary.
struct EmbeddedFile {
    std::string_view path;
    std::string_view content;
};

[[nodiscard]] inline const EmbeddedFile* find_embedded(std::span<const EmbeddedFile> files, std::string_view path) {
    for (const EmbeddedFile& file : files)
        if (file.path == path) return &file;
    return nullptr;
}

}  // namespace drawcost::inline base
