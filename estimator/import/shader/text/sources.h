#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/shader/text/token.h"
#include "estimator/platform/file_source.h"

namespace drawcost {

inline constexpr std::size_t max_source_bytes = std::size_t{64} << 20;

struct SourceText {
    FileData data;
    std::string_view text;  ///< Without a byte-order mark.
    Tokens tokens;

    [[nodiscard]] const std::string& path() const { return data.path; }
    /// One line, without the space around it, and cut short when it is long.
    [[nodiscard]] std::string excerpt(int line) const;
};

/// The text files behind one shader, each read and split into tokens once. Safe to share between threads.
class Sources {
public:
    Sources(const FileSource& files, std::vector<std::string> include_folders)
        : files_(&files), include_folders_(std::move(include_folders)) {}

    /// Throws InputError for a file that cannot be read, is not text or is too large.
    const SourceText& add(FileData data);
    const SourceText& open(const std::string& path);

    /// Where `#include` finds `name`: beside the file that asks and then in the include folders, or for an `angled`
    /// name the other way round. Failing those, in each folder above the file, as engines name files from a root.
    [[nodiscard]] std::optional<std::string> find_include(std::string_view name, bool angled,
                                                          const std::string& from) const;
    /// The path of `name` in the folder of `from` or the nearest one above it that has it.
    [[nodiscard]] std::optional<std::string> find_above(const std::string& from, std::string_view name) const;

    [[nodiscard]] const FileSource& files() const { return *files_; }
    /// Sorted.
    [[nodiscard]] std::vector<std::string> paths() const;

private:
    const FileSource* files_;
    std::vector<std::string> include_folders_;
    mutable std::recursive_mutex mutex_;
    std::map<std::string, SourceText> texts_;
};

}  // namespace drawcost
