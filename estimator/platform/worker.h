#pragma once

// Runs third-party parsers in other processes, so that a crash, a hang or runaway memory is one file's error.

#include <string>
#include <string_view>

#include "estimator/platform/file_source.h"
#include "models/units.h"

namespace drawcost {

struct WorkerLimits {
    Seconds time{10};  ///< Processor time, so that a busy machine does not fail a good file.
    Bytes memory{2'000'000'000};
};

/// Define each job at namespace scope, so that a worker, which is this same program, knows it too.
class WorkerJob {
public:
    /// `files` asks the FileSource that the caller gave. message.h helps to write the request and the result.
    using Function = std::string (*)(std::string_view request, const FileSource& files);

    /// `name` is unique, and completes "the ... crashed", as "model importer (Assimp)" does.
    WorkerJob(std::string_view name, Function function) noexcept;
    WorkerJob(const WorkerJob&) = delete;
    WorkerJob& operator=(const WorkerJob&) = delete;

    /// Runs the function in an idle worker, or in a new one; workers last until this process ends. An InputError from
    /// the function is thrown again as it was. Any other failure becomes an InputError at `file`. Safe from any thread.
    [[nodiscard]] std::string run(const std::string& file, std::string_view request, const FileSource& files,
                                  const WorkerLimits& limits = {}) const;

    /// Null when there is none.
    [[nodiscard]] static Function named(std::string_view name);

private:
    std::string_view name_;
    Function function_;
    const WorkerJob* next_;
};

/// Call this first in main. In a worker it serves jobs and never returns. A program that does not call it has no
/// workers, and its jobs run uncontained in its own process.
void serve_if_worker(int argc, const char* const* argv);

}  // namespace drawcost
