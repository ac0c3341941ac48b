#pragma once

// What workers need of the operating system.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/units.h"

namespace drawcost::inline base {

/// One end of a two-way stream between a process and its child. Each call is false when the other end has gone.
class Channel {
public:
    explicit Channel(int descriptor = -1) : descriptor_(descriptor) {}

    [[nodiscard]] bool send(std::string_view bytes) const;
    /// Fills `bytes`.
    [[nodiscard]] bool receive(std::span<char> bytes) const;
    /// Whether bytes, or the end of the stream, came in time.
    [[nodiscard]] bool wait(Seconds patience) const;
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

/// The real path of the program or shared library that this code is in. Empty when it cannot be found.
[[nodiscard]] std::string own_binary();

/// A program that has nowhere to print. It gets none of this process's open files, and no signal from the terminal.
class ChildProcess {
public:
    /// Throws std::system_error.
    explicit ChildProcess(const std::string& program);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    [[nodiscard]] const Channel& channel() const { return channel_; }
    /// Ends it, if it still runs. True when it had used up its processor time.
    bool stop();

private:
    Channel channel_;
    std::int64_t id_ = 0;
};

/// In a ChildProcess: the channel to its parent. From now on the process ends as soon as its parent does.
/// Empty in a program that was started in any other way.
[[nodiscard]] std::optional<Channel> attach_to_parent();
/// From now on this process ends after `time` on a processor, and cannot allocate more than `memory` further bytes.
void limit_this_process(Seconds time, Bytes memory);

}  // namespace drawcost::inline base
