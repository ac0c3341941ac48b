#pragma once

#include <stdexcept>
#include <string>

namespace drawcost::inline base {

struct SourceLocation {
    std::string file;  ///< As the user named it; empty when the fault is on the command line.
    int line = 0;      ///< From 1; 0 when there is none.

    /// "file:line", or as much of it as is known.
    [[nodiscard]] std::string text() const;
    bool operator==(const SourceLocation&) const = default;
};

/// Why an input has no cost. A check fails on a `fault`, and lists what is `unsupported` as unpriced.
enum class ErrorKind {
    fault,       ///< It is damaged, missing or wrong, and the user can mend it.
    unsupported  ///< It may well be sound, and is of a kind that drawcost cannot price.
};

/// What the user gave us cannot be used. `what()` reads "file:line: reason".
class InputError : public std::runtime_error {
public:
    InputError(SourceLocation where, std::string reason, ErrorKind kind = ErrorKind::fault);

    [[nodiscard]] const SourceLocation& where() const { return where_; }
    [[nodiscard]] const std::string& reason() const { return reason_; }
    [[nodiscard]] ErrorKind kind() const { return kind_; }

private:
    SourceLocation where_;
    std::string reason_;
    ErrorKind kind_;
};

}  // namespace drawcost::inline base
