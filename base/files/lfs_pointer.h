#pragma once

#include "base/files/file_source.h"

namespace drawcost::inline base {

/// Whether it stands in for content that Git LFS has not fetched.
[[nodiscard]] inline bool is_lfs_pointer(const FileData& data) {
    return data.text().starts_with("version https://git-lfs.github.com/spec/");
}

}  // namespace drawcost::inline base
