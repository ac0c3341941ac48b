#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace drawcost {

/// The content of a file. Copies share it.
struct FileData {
    std::string path;
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;  ///< Keeps `bytes` alive.

    [[nodiscard]] static FileData from_text(std::string path, std::string text);
    [[nodiscard]] std::string_view text() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
};

/// Where importers get every file, includes and buffers too. This one reads the disk; others read git's index, or
/// record what was asked for. Safe to share between threads.
class FileSource {
public:
    virtual ~FileSource() = default;

    [[nodiscard]] virtual bool exists(const std::string& path) const;
    /// Throws InputError when the file cannot be read, or is a Git LFS pointer in place of its content.
    [[nodiscard]] FileData read(const std::string& path) const;

    /// The bytes as they are stored.
    [[nodiscard]] virtual FileData load(const std::string& path) const;
};

}  // namespace drawcost
