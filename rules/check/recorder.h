#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "rules/check/snapshot.h"

namespace drawcost {

/// A file that a result depends on. One that was looked for and not found counts too: it would change the result.
struct Dependency {
    std::string path;
    bool exists = false;
    bool was_read = false;
    std::uint64_t content = 0;
    std::uint64_t stamp = 0;  ///< While the file on disk has this stamp, it has that content. 0 for unknown.

    /// Whether `files` still gives the same. A stamp that has gone stale is renewed.
    [[nodiscard]] bool holds_in(const Snapshot& files);
};

/// Notes what importers ask for. Each file is loaded once, so all tiers see the same bytes.
class Recorder final : public FileSource {
public:
    explicit Recorder(const Snapshot& files) : files_(&files) {}

    [[nodiscard]] bool exists(const std::string& path) const override;
    [[nodiscard]] FileData load(const std::string& path) const override;

    [[nodiscard]] std::vector<Dependency> dependencies() const;
    [[nodiscard]] std::vector<FileData> files_read() const;
    /// Of all that was read, whatever its paths.
    [[nodiscard]] std::string content_digest() const;

private:
    struct Entry {
        Dependency dependency;
        FileData data;
    };

    const Snapshot* files_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, Entry> entries_;
};

}  // namespace drawcost
