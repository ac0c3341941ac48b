#pragma once

// What the commands that run a check share.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jobs/check/check_job.h"
#include "tools/cli/command.h"

namespace drawcost::inline cli {

struct CheckOptions {
    CheckRequest request;
    std::optional<std::string> cache_folder;
    std::vector<std::string> allowed_folders;

    /// --tier, --cache-dir and --allow-folder.
    void declare(Options& options);
    /// Shows progress on a terminal, and then the job's notices.
    [[nodiscard]] std::unique_ptr<CheckJob> run(const Session& session) const;
};

/// Prints why files could not be read, and gives exit code 2 if there are any.
ExitCode report_faults(const Report& report, const Session& session);

struct OutputOptions {
    std::optional<std::string> file;
    bool exit_zero = false;

    /// --output and --exit-zero.
    void declare(Options& options);
    [[nodiscard]] ExitCode exit_code(const Report& report) const;
    /// Prints the faults, writes the report in the session's format, and gives the exit code.
    [[nodiscard]] ExitCode deliver(const Report& report, const Session& session) const;
};

}  // namespace drawcost::inline cli
