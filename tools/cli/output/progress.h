#pragma once

#include <mutex>
#include <string>

#include <chrono>
#include <condition_variable>
#include <ostream>
#include <thread>

namespace drawcost::inline cli {

/// "120 of 5000 files, 3 s" on a terminal's last line, once a command has proved slow. The seconds go on through a long
/// step. Any output on either stream wipes it, until more progress is told.
class ProgressLine : private std::streambuf {
public:
    ProgressLine(std::ostream& out, std::ostream& err);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() override;

    /// Safe to call from any thread.
    void show(std::string text);

private:
    using Clock = std::chrono::steady_clock;

    /// The streams are tied to this, so it is called before they write.
    int sync() override;
    void draw_until_stopped();
    void write(const std::string& text);

    std::ostream& out_;
    std::ostream& err_;
    std::ostream tied_{this};
    Clock::time_point start_ = Clock::now();
    std::mutex mutex_;
    std::condition_variable stopping_;
    std::string text_;  ///< Empty to stop.
    std::thread drawer_;
};

}  // namespace drawcost::inline cli
