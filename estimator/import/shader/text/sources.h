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

namespace drawcost::inline shader_import {

inline constexpr std::size_t max_source_bytes = std::size_t{64} << 20;

struct SourceText {
    FileData data;
    std::string_view text;  ///< Without a byte-order mark.
    Tokens tokens;

    [[nodiscard]] const std::string& path() const { return data.path; }
    /// One line, without the space around it, and cut short when it is long.
    [[nodiscard]] std::string excerpt(int line) const;
};

struct FoundInclude {
    std::string path;
    bool guessed = false;
};

/// The text files behind one shader, each read and split into tokens once. Safe to share between threads.
class Sources {
public:
    Sources(const FileSource& files, std::string root, std::vector<std::string> include_folders)
        : files_(&files), root_(std::move(root)), include_folders_(std::move(include_folders)) {}

    /// Throws InputError for a file that cannot be read, is not text or is too large.
    const SourceText& add(FileData data);
    const SourceText& open(const std::string& path);

    /// Where `#include` finds `name`: beside the file that asks and then in the include folders, or for an `angled`
    /// name the other way round. Failing those, it guesses among the folders where engines keep shared code.
    [[nodiscard]] std::optional<FoundInclude> find_include(std::string_view name, bool angled,
                                                           const std::string& from) const;
    /// The first of `names` in the folder of `from`, or in the nearest one above it, up to the project's root.
    [[nodiscard]] std::optional<std::string> find_above(const std::string& from,
                                                        const std::vector<std::string>& names) const;

    [[nodiscard]] const FileSource& files() const { return *files_; }
    /// Sorted.
    [[nodiscard]] std::vector<std::string> paths() const;

private:
    const FileSource* files_;
    std::string root_;  ///< The path of the shader itself.
    std::vector<std::string> include_folders_;
    mutable std::recursive_mutex mutex_;
    std::map<std::string, SourceText> texts_;
};

}  // namespace drawcost::inline shader_import
