#include "estimator/platform/os.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>
#include <thread>
#include <utility>

#include "estimator/platform/process.h"
#include "models/base/input_error.h"

namespace drawcost {
namespace {

[[noreturn]] void fail_to_read(const std::string& path, int error) {
    throw InputError({path},
                     error == ENOENT ? "no such file" : "cannot be read: " + std::generic_category().message(error));
}

/// Repeats a call that a signal interrupted.
template <class Call>
auto uninterrupted(const Call& call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    return result;
}

/// What this process already holds against RLIMIT_DATA. Under AddressSanitizer that is terabytes.
std::uint64_t data_bytes() {
    std::ifstream counts("/proc/self/statm");
    std::uint64_t pages = 0;
    for (int field = 0; field < 6; ++field) counts >> pages;
    return pages * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
}

std::string read_whole(int descriptor, std::size_t most) {
    struct stat status{};
    if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || std::cmp_greater(status.st_size, most))
        return {};
    std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
        const auto got = uninterrupted(
            [&] { return ::pread(descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(done)); });
        if (got <= 0) return {};
        done += static_cast<std::size_t>(got);
    }
    return bytes;
}

bool write_whole(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto written = uninterrupted([&] { return ::write(descriptor, bytes.data(), bytes.size()); });
        if (written < 0) return false;
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

}  // namespace

MappedFile::MappedFile(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) fail_to_read(path, errno);
    if (S_ISDIR(status.st_mode)) throw InputError({path}, "is a folder, not a file");
    if (!S_ISREG(status.st_mode)) throw InputError({path}, "is a device, pipe or socket, not a file");
    if (status.st_size == 0) return;

    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) fail_to_read(path, errno);
    size_ = static_cast<std::size_t>(status.st_size);
    data_ = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const int error = errno;
    ::close(descriptor);
    if (data_ == MAP_FAILED) fail_to_read(path, error);
}

MappedFile::~MappedFile() {
    if (data_) ::munmap(data_, size_);
}

std::string read_small_file(const std::string& path, std::size_t most) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return {};
    std::string bytes = read_whole(descriptor, most);
    ::close(descriptor);
    return bytes;
}

std::string settled_file_stamp(const std::string& path) {
    constexpr std::time_t coarsest_clock = 2;  // FAT's, in seconds.
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || std::time(nullptr) - status.st_ctim.tv_sec <= coarsest_clock) return {};
    const std::array<std::int64_t, 7> parts{static_cast<std::int64_t>(status.st_dev),
                                            static_cast<std::int64_t>(status.st_ino),
                                            status.st_size,
                                            status.st_mtim.tv_sec,
                                            status.st_mtim.tv_nsec,
                                            status.st_ctim.tv_sec,
                                            status.st_ctim.tv_nsec};
    return {reinterpret_cast<const char*>(parts.data()), sizeof parts};
}

void replace_file(const std::string& path, std::string_view content, Durability durability) {
    const auto fail = [&](const std::string& reason) { throw InputError({path}, "cannot be written: " + reason); };
    std::string target = path;
    if (struct stat status{}; ::stat(path.c_str(), &status) == 0) {
        if (!S_ISREG(status.st_mode)) fail("it is a folder, device or pipe");
        std::error_code error;
        target = std::filesystem::canonical(path, error).string();  // A link stays a link.
        if (error) fail(error.message());
    }
    static std::atomic<unsigned> count;
    const auto tick = std::chrono::steady_clock::now().time_since_epoch().count();  // Containers repeat process ids.
    const std::string draft =
        target + "." + std::to_string(::getpid()) + "-" + std::to_string(count++) + "-" + std::to_string(tick) + ".tmp";
    const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) fail(std::generic_category().message(errno));
    const bool written =
        write_whole(descriptor, content) && (durability == Durability::none || ::fsync(descriptor) == 0);
    if (::close(descriptor) == 0 && written && std::rename(draft.c_str(), target.c_str()) == 0) return;
    const int error = errno;
    ::unlink(draft.c_str());
    fail(std::generic_category().message(error));
}

// Its output goes to unnamed files, which cannot fill up and block it as pipes can.
ProgramResult run_program(std::vector<std::string> words) {
    const auto fail = [&](int error) {
        throw InputError({}, "cannot run " + words.front() + ": " + std::generic_category().message(error));
    };
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
    const File out(std::tmpfile(), std::fclose);
    const File err(std::tmpfile(), std::fclose);
    if (!out || !err) fail(errno);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_adddup2(&actions, ::fileno(out.get()), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, ::fileno(err.get()), STDERR_FILENO);
    pid_t id = 0;
    const int error = ::posix_spawnp(&id, words.front().c_str(), &actions, nullptr, pointers.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail(error);
    int status = 0;
    uninterrupted([&] { return ::waitpid(id, &status, 0); });
    return {status == 0, read_whole(::fileno(out.get()), SIZE_MAX), read_whole(::fileno(err.get()), SIZE_MAX)};
}

bool stdout_is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }
bool stderr_is_terminal() { return ::isatty(STDERR_FILENO) != 0; }

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets variables
    return value ? value : "";
}

bool Channel::send(std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto sent = uninterrupted([&] { return ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL); });
        if (sent < 0) return false;
        bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
}

bool Channel::receive(std::span<char> bytes) const {
    while (!bytes.empty()) {
        const auto got = uninterrupted([&] { return ::recv(descriptor_, bytes.data(), bytes.size(), MSG_WAITALL); });
        if (got <= 0) return false;
        bytes = bytes.subspan(static_cast<std::size_t>(got));
    }
    return true;
}

bool Channel::wait(Seconds patience) const {
    pollfd watched{descriptor_, POLLIN, 0};
    const int milliseconds = static_cast<int>(std::min(patience.value * 1e3, 2e9));
    return uninterrupted([&] { return ::poll(&watched, 1, milliseconds); }) != 0;
}

// Starting the program afresh costs a few milliseconds more than a fork, and is safe when other threads hold locks.
ChildProcess::ChildProcess(const char* argument) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category());

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    ::posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    std::string name = "drawcost";
    std::string word = argument;
    const std::array<char*, 3> words{name.data(), word.data(), nullptr};
    pid_t id = 0;
    const int error = ::posix_spawn(&id, "/proc/self/exe", &actions, nullptr, words.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    if (error != 0) {
        ::close(ends[0]);
        throw std::system_error(error, std::generic_category());
    }
    channel_ = Channel(ends[0]);
    id_ = id;
}

ChildProcess::~ChildProcess() {
    stop();
    ::close(channel_.descriptor());
}

bool ChildProcess::stop() {
    if (id_ == 0) return false;
    const auto id = static_cast<pid_t>(std::exchange(id_, 0));
    ::kill(id, SIGKILL);
    int status = 0;
    uninterrupted([&] { return ::waitpid(id, &status, 0); });
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
}

Channel attach_to_parent() {
    const rlimit no_core{0, 0};
    ::setrlimit(RLIMIT_CORE, &no_core);
    // The socket hangs up however the parent ends, and this thread sees it even while the other one is stuck.
    std::thread([] {
        pollfd watched{STDIN_FILENO, 0, 0};
        uninterrupted([&] { return ::poll(&watched, 1, -1); });
        std::_Exit(0);
    }).detach();
    return Channel(STDIN_FILENO);
}

void limit_this_process(Seconds time, Bytes memory) {
    rlimit data{};
    ::getrlimit(RLIMIT_DATA, &data);
    data.rlim_cur = std::min<rlim_t>(data_bytes() + memory.value, data.rlim_max);
    ::setrlimit(RLIMIT_DATA, &data);

    const auto microseconds = static_cast<std::int64_t>(time.value * 1e6) + 1;
    const itimerval timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
    ::setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace drawcost
