#include "estimator/platform/os.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "models/base/input_error.h"

namespace drawcost {
namespace {

[[noreturn]] void fail_to_read(const std::string& path, int error) {
    throw InputError({path},
                     error == ENOENT ? "no such file" : "cannot be read: " + std::generic_category().message(error));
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

bool stdout_is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }
bool stderr_is_terminal() { return ::isatty(STDERR_FILENO) != 0; }

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets variables
    return value ? value : "";
}

}  // namespace drawcost
