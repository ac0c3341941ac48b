#include "tools/report/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

namespace drawcost {
namespace {

/// Columns on screen. fmt knows which characters are wide, and shows it in how much it pads.
std::size_t width_of(const std::string& text) {
    const std::size_t field = 2 * text.size();
    return field == 0 ? 0 : field - (fmt::formatted_size("{:<{}}", text, field) - text.size());
}

}  // namespace

std::string printable(std::string_view text) {
    std::string safe;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
        if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {  // U+0080 to U+009F control terminals too.
            safe += fmt::format("\\u{:04x}", next);
            ++i;
        } else if (byte == '\t') {
            safe += "    ";
        } else if (byte < 0x20 || byte == 0x7F) {
            safe += fmt::format("\\x{:02x}", byte);
        } else {
            safe += text[i];
        }
    }
    return safe;
}

void Terminal::line(const std::vector<Cell>& cells) const {
    constexpr std::array<std::string_view, 6> codes{"", "1", "2", "32", "33", "1;31"};
    std::string text;
    for (const Cell& cell : cells) {
        if (color_ && cell.tone != Tone::plain && !cell.text.empty())
            text +=
                fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(cell.tone)), printable(cell.text));
        else
            text += printable(cell.text);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    *stream_ << text << '\n';
}

void Terminal::table(const Table& table, int indent) const {
    std::vector<std::vector<Cell>> rows(1);
    for (const Column& column : table.columns) rows[0].emplace_back(column.title, Tone::faint);
    if (std::ranges::all_of(rows[0], &std::string::empty, &Cell::text)) rows.clear();
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());

    std::vector<std::size_t> widths(table.columns.size());
    for (std::vector<Cell>& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i].text = printable(row[i].text);
            widths.at(i) = std::max(widths.at(i), width_of(row[i].text));
        }
    }
    for (const std::vector<Cell>& row : rows) {
        std::vector<Cell> cells{std::string(static_cast<std::size_t>(indent), ' ')};
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - width_of(row[i].text), ' ');
            const bool left = table.columns[i].align == Align::left;
            cells.insert(cells.end(), {left ? "" : padding, row[i], (left ? padding : "") + "  "});
        }
        line(cells);
    }
}

void Terminal::assumptions(std::span<const Assumption> list) const {
    for (const Assumption& assumption : list) {
        const std::string place = assumption.where.line > 0 ? assumption.where.text() + ": " : "";
        line({{"  assumed: ", Tone::warning}, place + assumption.message});
    }
}

}  // namespace drawcost
