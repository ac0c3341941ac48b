#include <fcntl.h>
#include <sys/mman.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <tuple>

#include "base/posix/posix.h"
#include "base/process/os.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace drawcost::inline base {
namespace {

std::atomic<int> waits;
std::atomic<int> signal_received;

/// Ending by the signal itself tells a shell or Make to stop too. Workers end when their sockets close.
void end_if_due() {
    const int number = signal_received;
    if (number == 0 || waits != 0) return;
    std::ignore = std::signal(number, SIG_DFL);
    std::ignore = std::raise(number);
}

void on_interrupt(int number) {
    signal_received = number;
    end_if_due();
}

int descriptor_of(StandardStream stream) { return stream == StandardStream::out ? STDOUT_FILENO : STDERR_FILENO; }

}  // namespace

InterruptsWait::InterruptsWait() {
    ++waits;
    if (signal_received == 0) return;
    --waits;
    end_if_due();
    for (;;) ::pause();
}

InterruptsWait::~InterruptsWait() {
    --waits;
    end_if_due();
}

void take_charge_of_process() {
    // The next file to be opened would take the place of a closed stream, and get its output. Writes to this fail.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);

    for (const int number : {SIGPIPE, SIGXFSZ}) std::ignore = std::signal(number, SIG_IGN);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        ::sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
        action.sa_handler = on_interrupt;
        action.sa_flags = SA_RESTART;
        ::sigaction(number, &action, nullptr);
    }
}

void keep_freed_memory() {
#ifdef __GLIBC__
    // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread yet.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 128 << 20);
    // NOLINTEND(concurrency-mt-unsafe)
#endif
}

void prefer_large_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = std::size_t{1} << 21U;
    if (std::align(page, page, start, bytes)) ::madvise(start, bytes / page * page, MADV_HUGEPAGE);
#endif
}

std::vector<std::string> program_arguments(int count, char** words) { return {words + 1, words + count}; }

bool is_terminal(StandardStream stream) { return ::isatty(descriptor_of(stream)) != 0; }

std::error_code write_to(StandardStream stream, std::string_view bytes) {
    return {write_whole(descriptor_of(stream), bytes) ? 0 : errno, std::generic_category()};
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets variables
    return value ? value : "";
}

std::string user_caches_folder() {
    const std::string home = environment_variable("HOME");
#ifdef __APPLE__
    return home.empty() ? "" : home + "/Library/Caches";
#else
    return home.empty() ? "" : home + "/.cache";
#endif
}

}  // namespace drawcost::inline base
