#pragma once

#include <chrono>
#include <mutex>
#include <ostream>
#include <string_view>

#include "tools/cli/command.h"

namespace drawcost::inline cli {

/// "120 of 5000 files" on a terminal's last line, once a job has proved slow. It is wiped at the end.
class ProgressLine {
public:
    ProgressLine(const Session& session, std::string_view noun) : session_(&session), noun_(noun) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() {
        if (shown_) session_->err.stream() << "\r\033[K" << std::flush;
    }

    /// Safe to call from any thread.
    void show(std::size_t done, std::size_t total) {
        if (!session_->show_progress) return;
        const std::scoped_lock lock(mutex_);
        if (Clock::now() < next_) return;
        next_ = Clock::now() + std::chrono::milliseconds(100);
        shown_ = true;
        session_->err.stream() << "\r\033[K" << done << " of " << total << ' ' << noun_ << std::flush;
    }

private:
    using Clock = std::chrono::steady_clock;

    const Session* session_;
    std::string_view noun_;
    std::mutex mutex_;
    Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(500);
    bool shown_ = false;
};

}  // namespace drawcost::inline cli
