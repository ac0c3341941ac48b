#pragma once

#include <stdexcept>
#include <string>

namespace drawcost {

struct SourceLocation {
    std::string file;  ///< As the user named it; empty when the fault is on the command line.
    int line = 0;      ///< From 1; 0 when there is none.

    /// "file:line", or as much of it as is known.
    [[nodiscard]] std::string text() const;
    bool operator==(const SourceLocation&) const = default;
};

/// A fault in what the user gave us. `what()` reads "file:line: reason".
class InputError : public std::runtime_error {
public:
    InputError(SourceLocation where, std::string reason);

    [[nodiscard]] const SourceLocation& where() const { return where_; }
    [[nodiscard]] const std::string& reason() const { return reason_; }

private:
    SourceLocation where_;
    std::string reason_;
};

}  // namespace drawcost
