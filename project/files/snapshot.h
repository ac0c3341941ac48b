#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/files/file_source.h"
#include "project/files/boundary.h"
#include "project/files/git.h"

namespace drawcost::inline projects {

/// A project's files as they are on disk, in git's index, or in a revision, with those of its submodules. Where git
/// says that a file does not differ, the disk is read: that is quicker, and gives the content of a Git LFS file. So
/// are ignored files, and what else its boundary holds. Its own paths are as seen from the working folder.
class Snapshot : public FileSource {
public:
    /// The disk alone.
    explicit Snapshot(Boundary boundary = {});
    /// The disk, with what a sparse checkout of the repositories around `paths` leaves out.
    [[nodiscard]] static Snapshot working_tree(const std::vector<std::string>& paths, Boundary boundary = {});
    /// Each is of the repository that holds the file or folder `start`.
    [[nodiscard]] static Snapshot staged(const std::string& start, Boundary boundary = {});
    [[nodiscard]] static Snapshot revision(const std::string& start, const std::string& name, Boundary boundary = {});
    /// Of a staged snapshot: the commit that it builds on.
    [[nodiscard]] Snapshot before_change() const;

    [[nodiscard]] bool exists(const std::string& path) const override;
    [[nodiscard]] FileData load(const std::string& path) const override;
    /// For a quick search of many files, whose text is never shown. Empty when the file is unreadable or very large.
    [[nodiscard]] std::string text_or_nothing(const std::string& path) const;
    /// The same for each, asking git at most once for those that it holds.
    [[nodiscard]] std::vector<std::string> texts_or_nothing(std::span<const std::string> paths) const override;
    /// Differs after any change to the file. Empty when only its content can tell.
    [[nodiscard]] std::string stamp(const std::string& path) const;
    [[nodiscard]] bool is_on_disk(const std::string& path) const { return stored(path) == nullptr; }
    [[nodiscard]] bool is_folder(const std::string& path) const;
    /// Absolute, with links followed as this snapshot has them.
    [[nodiscard]] std::string resolved(const std::string& path) const;
    [[nodiscard]] std::vector<FolderEntry> entries_in(const std::string& folder) const override;

    /// Whether it is, or lies in, a submodule that is not checked out, of which nothing is known.
    [[nodiscard]] bool is_in_absent_submodule(const std::string& path) const;
    /// The same, or else outside the cone of a sparse checkout.
    [[nodiscard]] bool is_outside_checkout(const std::string& path) const;
    /// The repository whose top folder this is. Null when git cannot read it, and `git_faults` then says why.
    [[nodiscard]] const Repository* repository_at(const std::string& folder) const;
    [[nodiscard]] std::vector<std::string> git_faults() const;

    [[nodiscard]] const Boundary& boundary() const { return boundary_; }
    /// Git's name for the content of a revision.
    [[nodiscard]] const std::string& tree() const { return tree_; }
    /// The top folder of the repository of a staged snapshot or a revision.
    [[nodiscard]] std::string root() const { return shown(real_root_); }
    /// What the commit would add, change or delete; for a revision, what differs from the working tree. A folder
    /// stands for all that it holds.
    [[nodiscard]] std::vector<std::string> changed() const;
    /// Each link that git tracks, and where it leads in one step.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> links() const;

protected:
    [[nodiscard]] std::vector<std::string> names_in(const std::string& folder) const override;

private:
    /// What stands in place of the disk's file.
    struct Stored {
        GitObject object;
        const Repository* repository = nullptr;
        std::string link_target;
        bool is_sparse = false;
    };
    struct Repositories;

    const Repository& open_around(const std::string& start);
    [[nodiscard]] const Repository& open(const std::string& real_folder) const;
    void store(const Repository& repository, std::string_view path, GitObject object, bool is_sparse = false);
    /// Notes the links, the submodules, and the files that git holds and does not watch.
    void add_index(const Repository& repository, bool prefers_index);
    /// Stands in for all that differs on disk from `tree`, or from the index where that is empty.
    void overlay(const Repository& repository, const std::string& tree);
    void overlay_submodule(const std::string& folder, const GitObject& commit);
    void add_staged_changes(const Repository& repository, const std::vector<std::string>& between);

    [[nodiscard]] std::string shown(const std::string& real) const;
    /// Empty for what is no link.
    [[nodiscard]] std::string link_target(const std::string& real) const;
    [[nodiscard]] const Stored* stored(const std::string& path) const;

    Boundary boundary_;
    std::shared_ptr<Repositories> repositories_;
    std::string tree_;
    std::string real_root_;
    std::string given_root_;  ///< As the caller reaches it, when the caller's paths are absolute.

    // These go by real, absolute paths.
    std::map<std::string, Stored> stored_;
    std::map<std::string, Stored> before_change_;
    std::set<std::string> changed_;
    std::set<std::string> links_;
    std::set<std::string> absent_submodules_;
    /// The last parts of the stored files and of all links, which spare most paths a costly resolution.
    std::set<std::string, std::less<>> names_;
    bool has_stored_link_ = false;
};

}  // namespace drawcost::inline projects
