#pragma once

// What the commands that run a check share.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rules/check.h"
#include "tools/cli/command.h"

namespace drawcost {

struct CheckOptions {
    CheckRequest request;
    std::optional<std::string> cache_folder;
    std::optional<std::string> baseline;
    std::vector<std::string> allowed_folders;

    /// --tier, --cache-dir and --allow-folder.
    void declare(Options& options);
    /// What the run may read, once the paths and the baseline are known.
    [[nodiscard]] Boundary boundary(const Session& session) const;
    [[nodiscard]] ResultCache open_cache(const Session& session, const Boundary& boundary) const;
    /// Shows progress on a terminal.
    [[nodiscard]] std::vector<ProjectReport> run(const Session& session, ProjectTree& tree, ResultCache& cache) const;
};

/// The file that a project's baseline is in: the one `named`, or else its own. Throws InputError when one is named
/// for several projects, whose paths would be confused.
[[nodiscard]] std::string baseline_file(const std::optional<std::string>& named, const ProjectReport& part,
                                        const std::vector<ProjectReport>& parts);

/// The files that a run read, with those that were looked for and not found.
[[nodiscard]] std::set<std::string> inputs_of(const CheckOptions& given, const std::vector<ProjectReport>& parts);

[[nodiscard]] Report joined_report(std::vector<ProjectReport> parts);

/// Prints why files could not be read, and gives the exit code of a check.
ExitCode report_faults(const Report& report, const Session& session);

struct OutputOptions {
    std::optional<std::string> file;
    bool exit_zero = false;

    /// --output and --exit-zero.
    void declare(Options& options);
    /// Prints the faults, writes the report in the session's format, and gives the exit code.
    [[nodiscard]] ExitCode deliver(const Report& report, const Session& session) const;
};

}  // namespace drawcost
