// Preloaded into drawcost, this sends it the signal numbered $INTERRUPT just when a draft is on the disk.

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" [[gnu::visibility("default")]] int rename(const char* from, const char* to) noexcept {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets variables.
    ::kill(::getpid(), static_cast<int>(std::strtol(std::getenv("INTERRUPT"), nullptr, 10)));
    ::usleep(20'000);  // Another thread may be the one to get it.
    return ::renameat(AT_FDCWD, from, AT_FDCWD, to);
}
