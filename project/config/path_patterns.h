#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace drawcost::inline projects {

/// Patterns written as in .gitignore. Paths are relative to the patterns' folder, with forward slashes.
class PathPatterns {
public:
    /// A blank line or a comment adds nothing.
    void add(std::string_view line);
    [[nodiscard]] bool empty() const { return patterns_.empty(); }

    /// What the last pattern that fits this very path says: false for one with `!`.
    [[nodiscard]] std::optional<bool> verdict(std::string_view path, bool is_folder) const;
    /// The verdict on the file, or else on the nearest folder above it that has one.
    [[nodiscard]] bool covers(std::string_view file) const;

private:
    struct Pattern {
        std::vector<std::string> segments;
        bool negated = false;
        bool folders_only = false;
    };

    std::vector<Pattern> patterns_;
};

}  // namespace drawcost::inline projects
