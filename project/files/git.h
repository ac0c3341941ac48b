#pragma once

// All that drawcost asks of git.

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drawcost::inline projects {

/// Runs git in `folder`, and returns what it printed. Throws InputError with git's own reason.
std::string run_git(const std::string& folder, std::vector<std::string> arguments, std::string_view input = {});

enum class GitMode : std::uint8_t { absent, file, link, submodule };

struct GitObject {
    GitMode mode = GitMode::absent;
    std::string id;
};

/// Paths here are from the top of their repository.
struct IndexEntry {
    std::string_view path;
    std::string_view id;
    GitMode mode = GitMode::file;
    bool is_unwatched = false;  ///< Git does not compare it with the disk, as outside a sparse checkout's cone.
    bool is_conflicted = false;
};

struct GitChange {
    std::string path;
    GitObject before;
    GitObject after;
};

/// A working tree, and its index as it was when this was made.
class Repository {
public:
    /// `root` is its top folder, absolute. Throws InputError.
    explicit Repository(std::string root);
    Repository(const Repository&) = delete;
    Repository& operator=(const Repository&) = delete;

    [[nodiscard]] const std::string& root() const { return root_; }
    /// Sorted by path.
    [[nodiscard]] std::span<const IndexEntry> index() const { return index_; }
    /// Whether the index has this path, or one below it.
    [[nodiscard]] bool tracks(std::string_view path) const;
    /// Files that are neither tracked nor ignored. A repository within this one is listed as its folder.
    [[nodiscard]] std::vector<std::string> untracked() const;
    /// What `git diff` finds with these arguments.
    [[nodiscard]] std::vector<GitChange> changes(const std::vector<std::string>& between) const;

    /// As a checkout would write it: the content of a Git LFS file, and not its pointer.
    [[nodiscard]] std::string checked_out(const std::string& id, const std::string& path) const;
    /// As git stores them. A partial clone downloads those that it lacks.
    [[nodiscard]] std::vector<std::string> blobs(std::span<const std::string> ids) const;
    /// Empty when that would take a download.
    [[nodiscard]] std::string local_blob(const std::string& id) const;

private:
    std::string root_;
    std::string listing_;
    std::vector<IndexEntry> index_;
    mutable std::mutex mutex_;
    /// By id and path. A shader or header is asked for many times, and each answer from git takes a process.
    mutable std::map<std::pair<std::string, std::string>, std::string> small_files_;
};

}  // namespace drawcost::inline projects
