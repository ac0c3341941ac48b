#pragma once

// Every call into the operating system that standard C++ does not cover lives in os.cpp.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace drawcost {

/// A whole file, mapped read-only.
class MappedFile {
public:
    /// Throws InputError for a missing or unreadable file, and for a folder, pipe or device, which it does not open.
    explicit MappedFile(const std::string& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    [[nodiscard]] std::span<const std::byte> bytes() const { return {static_cast<const std::byte*>(data_), size_}; }
    [[nodiscard]] std::string_view text() const { return {static_cast<const char*>(data_), size_}; }

private:
    void* data_ = nullptr;
    std::size_t size_ = 0;
};

[[nodiscard]] bool stdout_is_terminal();
[[nodiscard]] bool stderr_is_terminal();
/// Empty when the variable is not set.
[[nodiscard]] std::string environment_variable(const char* name);

}  // namespace drawcost
