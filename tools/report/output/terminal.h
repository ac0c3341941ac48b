#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/asset/assumption.h"

namespace drawcost::inline writers {

enum class Tone { plain, heading, faint, good, warning, bad };

/// Text with a tone. It may be the user's: Terminal makes it safe.
struct Cell {
    Cell(std::string content = {}, Tone shade = Tone::plain) : text(std::move(content)), tone(shade) {}
    Cell(const char* content) : Cell(std::string(content)) {}

    std::string text;
    Tone tone;
};

enum class Align { left, right };

struct Column {
    std::string title;
    Align align = Align::right;
};

struct Table {
    std::vector<Column> columns;  ///< With no titles, no heading is printed.
    std::vector<std::vector<Cell>> rows;
};

/// Replaces all control characters, so that a name cannot move the cursor, start a line, recolour the screen or reverse
/// what follows it.
[[nodiscard]] std::string printable(std::string_view text);

/// All text for people goes through this.
class Terminal {
public:
    Terminal(std::ostream& stream, bool color) : stream_(&stream), color_(color) {}

    /// Prints the cells one after another, and ends the line.
    void line(const std::vector<Cell>& cells = {}) const;
    void table(const Table& table, int indent = 2) const;
    void assumptions(std::span<const Assumption> list) const;
    /// For output that is not for people, such as JSON.
    [[nodiscard]] std::ostream& stream() const { return *stream_; }
    /// With the same colours, so that parts of a text can be made on several threads.
    [[nodiscard]] Terminal into(std::ostream& other) const { return {other, color_}; }

private:
    std::ostream* stream_;
    bool color_;
};

}  // namespace drawcost::inline writers
