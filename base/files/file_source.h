#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drawcost::inline base {

/// The content of a file. Copies share it.
struct FileData {
    std::string path;
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;  ///< Keeps `bytes` alive.

    [[nodiscard]] static FileData from_text(std::string path, std::string text);
    [[nodiscard]] std::string_view text() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
};

struct FolderEntry {
    enum class Kind : std::uint8_t { file, folder, folder_link };

    std::string name;
    Kind kind = Kind::file;
};

inline constexpr std::size_t largest_searched_file = 256'000'000;

class FileSource;

/// Answers what only a search of many files can, and keeps what it has found. Safe to share between threads.
class FileIndex {
public:
    using Maker = std::unique_ptr<FileIndex> (*)();

    virtual ~FileIndex() = default;
    [[nodiscard]] virtual std::string answer(const std::string& path, std::string_view question,
                                             const FileSource& files) = 0;
};

/// Where importers get every file, includes and buffers too. This one reads the disk; others read git's index, or
/// record what was asked for. Safe to share between threads.
class FileSource {
public:
    FileSource();
    virtual ~FileSource() = default;

    [[nodiscard]] virtual bool exists(const std::string& path) const;
    /// `path` if it exists, or else the one file whose path differs only in letter case, as Windows and macOS would
    /// find it. Each folder is listed once in the life of this source.
    [[nodiscard]] virtual std::optional<std::string> find_in_any_case(const std::string& path) const;
    /// Throws InputError when the file cannot be read, or is a Git LFS pointer in place of its content.
    [[nodiscard]] FileData read(const std::string& path) const;

    /// The bytes as they are stored.
    [[nodiscard]] virtual FileData load(const std::string& path) const;

    /// Asks this source's index, which `make` gives the first time.
    [[nodiscard]] virtual std::string look_up(FileIndex::Maker make, const std::string& path,
                                              std::string_view question) const;
    /// For an index. Sorted by name. Throws InputError for a folder that cannot be listed.
    [[nodiscard]] virtual std::vector<FolderEntry> entries_in(const std::string& folder) const;
    /// For a quick search of many files, whose text is never shown. Each is empty when it is unreadable or very large.
    [[nodiscard]] virtual std::vector<std::string> texts_or_nothing(std::span<const std::string> paths) const;

protected:
    /// The files and folders that `folder` holds, in any order.
    [[nodiscard]] virtual std::vector<std::string> names_in(const std::string& folder) const;

private:
    struct Listings;
    std::shared_ptr<Listings> listings_;
};

}  // namespace drawcost::inline base
