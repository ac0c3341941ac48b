#include "tools/cli/output/progress.h"

#include <fmt/format.h>

namespace drawcost::inline cli {

ProgressLine::ProgressLine(std::ostream& out, std::ostream& err) : out_(out), err_(err) {
    out_.tie(&tied_);
    err_.tie(&tied_);
    show("working");
}

ProgressLine::~ProgressLine() {
    tied_.flush();
    out_.tie(nullptr);
    err_.tie(nullptr);
}

void ProgressLine::show(std::string text) {
    const std::scoped_lock lock(mutex_);
    text_ = std::move(text);
    if (!drawer_.joinable()) drawer_ = std::thread([this] { draw_until_stopped(); });
}

int ProgressLine::sync() {
    std::unique_lock lock(mutex_);
    if (!drawer_.joinable()) return 0;
    text_.clear();
    lock.unlock();
    stopping_.notify_one();
    drawer_.join();
    return 0;
}

void ProgressLine::draw_until_stopped() {
    using namespace std::chrono_literals;
    std::unique_lock lock(mutex_);
    bool is_shown = false;
    while (!stopping_.wait_for(lock, is_shown ? 100ms : 500ms, [&] { return text_.empty(); })) {
        write(fmt::format("{}, {} s", text_, (Clock::now() - start_) / 1s));
        is_shown = true;
    }
    if (is_shown) write("");
}

void ProgressLine::write(const std::string& text) {
    std::ostream untied(err_.rdbuf());
    untied << "\r\033[K" + text << std::flush;
}

}  // namespace drawcost::inline cli
