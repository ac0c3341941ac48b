#pragma once

// Every call into the operating system that standard C++ does not cover lives in posix/ and windows/, behind this
// header, process.h and files/disk.h. Paths and all other text are UTF-8.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace drawcost::inline base {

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
    /// Takes what has been read out of this process's memory. Reading it again brings it back.
    void release_pages() const;

private:
    void* data_ = nullptr;
    std::size_t size_ = 0;
};

/// For many small files, which threads read sooner than they map. Empty on any fault, and past `most` bytes.
[[nodiscard]] std::string read_small_file(const std::string& path, std::size_t most);

/// Bytes that differ after any change to the file. Empty when it is missing, or changed so lately that the file
/// system's clock might not tell the next change apart.
[[nodiscard]] std::string settled_file_stamp(const std::string& path);

enum class Durability { none, power_loss };
enum class FileUse { data, program };
/// Readers see the old content or the new, never a part. The file keeps its permissions. Throws InputError.
void replace_file(const std::string& path, std::string_view content, Durability durability = Durability::power_loss,
                  FileUse use = FileUse::data);

struct ProgramResult {
    bool succeeded = false;
    std::string out;
    std::string err;
};
/// Runs a program from the search path, with no shell. Each of `variables` is "NAME=VALUE" to set one in its
/// environment, or "NAME" to unset it. Throws InputError when it cannot be started.
[[nodiscard]] ProgramResult run_program(const std::vector<std::string>& words, std::string_view input = {},
                                        const std::vector<std::string>& variables = {});

/// For a program's main, and never for a library. A closed pipe or a limit on file size becomes a failed write, and
/// Ctrl-C ends the process only once no replace_file is under way.
void take_charge_of_process();
/// Likewise, before any thread starts. Faulting in again what one file freed can take a quarter of the next one's time.
void keep_freed_memory();
/// For memory that is not yet touched. It is a hint, which only Linux takes.
void prefer_large_pages(void* start, std::size_t bytes);

/// What main was given, without the program's own name.
[[nodiscard]] std::vector<std::string> program_arguments(int count, char** words);

enum class StandardStream { out, err };
/// Whether it is a terminal that knows the escapes for colour. A Windows console is asked to.
[[nodiscard]] bool is_terminal(StandardStream stream);
/// At once and unchanged. For a terminal, `bytes` must end at the end of a character.
[[nodiscard]] std::error_code write_to(StandardStream stream, std::string_view bytes);

/// Empty when the variable is not set.
[[nodiscard]] std::string environment_variable(const char* name);
/// Where the system has programs keep their caches. Empty when it is not known.
[[nodiscard]] std::string user_caches_folder();

}  // namespace drawcost::inline base
