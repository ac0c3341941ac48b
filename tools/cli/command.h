#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.h"
#include "base/process/progress.h"
#include "tools/report/output/terminal.h"

namespace drawcost::inline cli {

enum class ExitCode { ok = 0, findings = 1, bad_input = 2 };

/// What every command gets: its streams, and the options that all commands share.
struct Session {
    Terminal out;
    Terminal err;
    std::function<void(std::string)> show_progress;  ///< Set if standard error is a terminal.
    std::string format = "text";
    bool no_cache = false;
    std::vector<std::string> model_folders;

    /// Shows "3 of 10 `noun`".
    [[nodiscard]] Progress counting(const char* noun) const {
        if (!show_progress) return {};
        return [this, noun](std::size_t done, std::size_t total) {
            show_progress(std::to_string(done) + " of " + std::to_string(total) + ' ' + noun);
        };
    }
    /// Prints an input's fault on standard error.
    void report(const InputError& error) const { err.line({{"error: ", Tone::bad}, error.what()}); }
};

/// Declares a command's options. CLI11 stays behind it, in one file, because its header is slow to compile.
/// `names` is "--gpu" or "-I,--include"; `value` is the placeholder that --help shows.
class Options {
public:
    virtual ~Options() = default;

    virtual void flag(const std::string& names, bool& target, const std::string& help) = 0;
    /// `accept` gets each occurrence, and throws InputError to refuse it.
    virtual void each(const std::string& names, const std::string& value,
                      std::function<void(const std::string&)> accept, const std::string& help) = 0;
    virtual void text(const std::string& names, const std::string& value, std::optional<std::string>& target,
                      const std::string& help) = 0;
    virtual void integer(const std::string& names, std::optional<int>& target, int least, int most,
                         const std::string& help) = 0;
    virtual void number(const std::string& names, std::optional<double>& target, double least, double most,
                        const std::string& help) = 0;
    /// The words that are not options. `most` is -1 for no limit.
    virtual void arguments(const std::string& value, std::vector<std::string>& target, int least, int most,
                           const std::string& help) = 0;

    /// An option that may repeat, with one value each time.
    void list(const std::string& names, const std::string& value, std::vector<std::string>& target,
              const std::string& help) {
        each(names, value, [&target](const std::string& item) { target.push_back(item); }, help);
    }
};

/// Runs a parsed command. An InputError that escapes becomes one line and exit code 2.
using Action = std::function<ExitCode(Session&)>;

/// The tests run each one in the sample project. No word of `command` holds a space.
struct Example {
    std::string_view purpose;
    std::string_view command;
};

/// Each file of commands/ defines one, as `extern const Command <file stem>_command`.
struct Command {
    std::string_view name;
    std::string_view summary;
    std::string_view description;  ///< A paragraph for --help and the manual page.
    std::vector<Example> examples;
    std::string_view formats = "text,json";  ///< For --format; empty when the command takes none.
    bool keeps_freed_memory = true;          ///< Faster, for a peak that is up to a tenth higher.
    Action (*declare)(Options&) = nullptr;
};

[[nodiscard]] std::span<const Command* const> all_commands();

}  // namespace drawcost::inline cli
