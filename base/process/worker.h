#pragma once

// Runs third-party parsers in other processes, so that a crash, a hang or runaway memory is one file's error.

#include <span>
#include <string>
#include <string_view>

#include "base/files/file_source.h"
#include "base/units.h"

namespace drawcost::inline base {

struct WorkerLimits {
    Seconds time{10};  ///< Processor time, so that a busy machine does not fail a good file.
    Bytes memory{2'000'000'000};
};

/// The caller's half of a job. It does not name the code that does the work, so only the worker program links that.
struct WorkerJob {
    std::string_view name;  ///< Unique, and completes "the ... crashed", as "model importer (Assimp)" does.
    std::string_view program = "drawcost-worker";

    /// Runs the job in an idle worker, or in a new one; workers last until this process ends. An InputError from the
    /// service is thrown again as it was. Any other failure becomes an InputError at `file`. Safe from any thread.
    [[nodiscard]] std::string run(const std::string& file, std::string_view request, const FileSource& files,
                                  const WorkerLimits& limits = {}) const;
};

/// The worker's half.
struct WorkerService {
    const WorkerJob* job;
    /// `files` asks the FileSource that the caller gave. message.h helps to write the request and the result.
    std::string (*serve)(std::string_view request, const FileSource& files);
};

/// The whole of a worker program's main.
[[nodiscard]] int serve_jobs(std::span<const WorkerService* const> services);

/// For fuzzers, which must see a crash. Call it while no job runs.
void run_jobs_in_this_process(std::span<const WorkerService* const> services);

}  // namespace drawcost::inline base
