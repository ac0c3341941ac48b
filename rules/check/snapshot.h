#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "estimator/platform/file_source.h"
#include "rules/check/boundary.h"

namespace drawcost {

/// Runs git in `folder`, and returns what it printed. Throws InputError with git's own reason.
std::string run_git(const std::string& folder, std::vector<std::string> arguments);

/// A project's files as they are on disk, in git's index, or in a revision. Where git says that a file does not
/// differ, the disk is read: that is quicker, and gives the content of a Git LFS file. So are ignored files,
/// submodules, and what else its boundary holds. Its own paths are as seen from the working folder.
class Snapshot : public FileSource {
public:
    /// The working tree.
    explicit Snapshot(Boundary boundary = {}) : boundary_(std::move(boundary)) {}
    /// Each is of the repository that holds the file or folder `start`.
    [[nodiscard]] static Snapshot staged(const std::string& start, Boundary boundary = {});
    [[nodiscard]] static Snapshot revision(const std::string& start, const std::string& name, Boundary boundary = {});

    [[nodiscard]] bool exists(const std::string& path) const override;
    [[nodiscard]] FileData load(const std::string& path) const override;
    /// For a quick search of many files, whose text is never shown. Empty when the file is unreadable or very large.
    [[nodiscard]] std::string text_or_nothing(const std::string& path) const;
    [[nodiscard]] bool is_on_disk(const std::string& path) const { return difference(path) == nullptr; }

    [[nodiscard]] const Boundary& boundary() const { return boundary_; }
    /// Git's name for the content of a revision.
    [[nodiscard]] const std::string& tree() const { return tree_; }
    /// The repository's top folder.
    [[nodiscard]] const std::string& root() const { return root_; }
    /// What the commit would add, change or delete; for a revision, what differs from the working tree.
    [[nodiscard]] const std::vector<std::string>& changed() const { return changed_; }
    /// The files that come from git, some of which the disk may lack.
    [[nodiscard]] std::vector<std::string> stored_files() const;

private:
    void find_root(const std::string& start);
    [[nodiscard]] std::string from_root(std::string_view name) const;
    void differs(std::string_view name, const std::string& object);
    [[nodiscard]] const std::string* difference(const std::string& path) const;

    Boundary boundary_;
    std::string tree_;
    std::string root_;
    std::string real_root_;
    std::vector<std::string> changed_;
    /// By path in the repository: git's name for the content, or empty when the snapshot lacks the file.
    std::map<std::string, std::string> differences_;
    std::set<std::string> names_;  ///< Their last parts, which spare most paths a costly resolution.
};

}  // namespace drawcost
