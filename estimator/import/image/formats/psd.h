#pragma once

#include <cstdint>
#include <vector>

#include "base/files/file_source.h"

namespace drawcost::inline importers {

/// The flattened picture at the end of a Photoshop document.
struct PsdComposite {
    std::uint32_t channels = 0;
    std::uint32_t colors = 0;  ///< How many of the channels, from the first, are colour.
    std::uint32_t bits = 0;
    bool is_packed = false;              ///< By PackBits.
    std::vector<std::string_view> rows;  ///< All those of one channel, then all of the next.
};

/// For a document that is stored raw or by PackBits. Throws InputError.
[[nodiscard]] PsdComposite psd_composite(const FileData& data);

}  // namespace drawcost::inline importers
