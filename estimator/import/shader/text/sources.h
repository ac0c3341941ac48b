#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/file_source.h"
#include "estimator/asset/assumption.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

struct SourceText {
    FileData data;
    std::string_view text;  ///< Without a byte-order mark.
    Tokens tokens;
    std::vector<int> spliced_comments;  ///< As `tokenize` gives them.

    [[nodiscard]] const std::string& path() const { return data.path; }
    /// One line, without the space around it, and cut short when it is long.
    [[nodiscard]] std::string excerpt(int line) const;
};

/// Whether an include names a URL or another computer's share. Neither is looked for.
[[nodiscard]] bool is_remote(std::string_view name);

struct FoundInclude {
    std::string path;
    bool guessed = false;
    bool has_other_case = false;  ///< Its letter case is not that of the name asked for.

    /// Records what the result owes to a guess, for the include of `name` at `at`.
    void note(std::string_view name, const Token& at, std::vector<Assumption>& assumptions) const;
};

/// The text files behind one shader, each read and split into tokens once. Safe to share between threads.
class Sources {
public:
    Sources(const FileSource& files, std::string root, std::vector<std::string> include_folders)
        : files_(&files), root_(std::move(root)), include_folders_(std::move(include_folders)) {}

    /// Throws InputError for a file that cannot be read or is not text, and PastLimit when there is too much.
    const SourceText& add(FileData data);
    const SourceText& open(const std::string& path);

    /// Where `#include` finds `name`: beside the file that asks and then in the include folders, or for an `angled`
    /// name the other way round. Failing those, it guesses among the folders where engines keep shared code.
    /// Last, it looks in all of them for the name in another letter case.
    [[nodiscard]] std::optional<FoundInclude> find_include(std::string_view name, bool angled, const std::string& from);
    /// `name` in the folder of `from`, or in the nearest one above it, up to the project's root.
    [[nodiscard]] std::optional<FoundInclude> find_above(const std::string& name, const std::string& from);

    [[nodiscard]] const FileSource& files() const { return *files_; }
    /// Sorted.
    [[nodiscard]] std::vector<std::string> paths() const;
    /// One for each comment of the files so far that hides a line of code.
    [[nodiscard]] std::vector<Assumption> spliced_comments() const;

private:
    /// Asks the disk once for each name and `kind` of search, however often a file is included.
    template <class Find>
    std::optional<FoundInclude> remembered(char kind, std::string_view name, const std::string& from, Find find);
    enum class LetterCase { exact, any };
    [[nodiscard]] std::optional<FoundInclude> look_at(const std::string& path, LetterCase letters) const;
    [[nodiscard]] std::optional<FoundInclude> search(std::string_view name, bool angled, const std::string& from,
                                                     LetterCase letters) const;
    [[nodiscard]] std::optional<FoundInclude> search_above(const std::vector<std::string>& names,
                                                           const std::string& from, LetterCase letters) const;

    const FileSource* files_;
    std::string root_;  ///< The path of the shader itself.
    std::vector<std::string> include_folders_;
    mutable std::recursive_mutex mutex_;
    std::map<std::string, SourceText> texts_;
    std::map<std::string, std::optional<FoundInclude>> answers_;
    std::size_t bytes_left_ = max_shader_bytes;
    std::size_t tokens_left_ = max_shader_tokens;
};

}  // namespace drawcost::inline shader_import
