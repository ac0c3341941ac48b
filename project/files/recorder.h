#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "project/files/snapshot.h"

namespace drawcost::inline projects {

/// What an importer asked about a file. Asking about one that is missing counts too: it would change the result.
struct Dependency {
    enum class Question : std::uint8_t { exists, spelling, content, project };

    std::string path;
    Question question = Question::exists;
    std::uint64_t answer = 0;  ///< A digest of it, or 0 for a file that is missing or unreadable.
    std::uint64_t stamp = 0;   ///< While the file has this stamp, it has that content. 0 for unknown.
    std::string subject;       ///< What was asked of the project model.

    [[nodiscard]] bool was_read() const { return question == Question::content && answer != 0; }
    /// Whether `files` still gives the same answer. A stamp that has gone stale is renewed.
    [[nodiscard]] bool holds_in(const Snapshot& files);
};

/// Notes what importers ask for. Each file is loaded once, so all tiers see the same bytes.
class Recorder final : public FileSource {
public:
    explicit Recorder(const Snapshot& files) : files_(&files) {}

    [[nodiscard]] bool exists(const std::string& path) const override;
    [[nodiscard]] std::optional<std::string> find_in_any_case(const std::string& path) const override;
    [[nodiscard]] FileData load(const std::string& path) const override;
    [[nodiscard]] std::string look_up(FileIndex::Maker make, const std::string& path,
                                      std::string_view question) const override;

    [[nodiscard]] std::vector<Dependency> dependencies() const;
    [[nodiscard]] std::vector<FileData> files_read() const;

private:
    struct Entry {
        Dependency dependency;
        FileData data;
    };

    /// Call it with the mutex held.
    Entry& entry(const std::string& path, Dependency::Question question) const;

    const Snapshot* files_;
    mutable std::mutex mutex_;
    mutable std::map<std::pair<std::string, Dependency::Question>, Entry> entries_;
    mutable std::map<std::pair<std::string, std::string>, std::uint64_t> looked_up_;
};

/// Of all that was read, whatever its paths.
[[nodiscard]] std::string content_digest(std::span<const Dependency> dependencies);

}  // namespace drawcost::inline projects
