#pragma once

// What the files of this folder share.

#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <string>

namespace drawcost::inline base {

/// Repeats a call that a signal interrupted.
template <class Call>
auto uninterrupted(const Call& call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    return result;
}

/// Empty on any fault, for anything but a file, and past `most` bytes.
[[nodiscard]] std::string read_whole(int descriptor, std::size_t most);

/// While one exists, a signal that would end the process waits. Once such a signal has come, making one blocks until
/// the process ends. Without take_charge_of_process it has no effect.
class InterruptsWait {
public:
    InterruptsWait();
    InterruptsWait(const InterruptsWait&) = delete;
    InterruptsWait& operator=(const InterruptsWait&) = delete;
    ~InterruptsWait();
};

}  // namespace drawcost::inline base
