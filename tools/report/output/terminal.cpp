#include "tools/report/output/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <ostream>

#include "base/text/utf8.h"

namespace drawcost::inline writers {
namespace {

/// Most text needs neither escaping nor measuring.
bool is_plain_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

/// Columns on screen, once it is made printable. fmt knows which characters are wide, and shows it in how much it pads.
std::size_t width_of(const std::string& text) {
    if (is_plain_ascii(text)) return text.size();
    const std::string safe = printable(text);
    const std::size_t field = 2 * safe.size();
    return field - (fmt::format("{:<{}}", safe, field).size() - safe.size());
}

void append_cell(const Cell& cell, bool color, std::string& text) {
    constexpr std::array<std::string_view, 6> codes{"", "\033[1m", "\033[2m", "\033[32m", "\033[33m", "\033[1;31m"};
    const bool tinted = color && cell.tone != Tone::plain && !cell.text.empty();
    if (tinted) text += codes.at(static_cast<std::size_t>(cell.tone));
    if (is_plain_ascii(cell.text))
        text += cell.text;
    else
        text += printable(cell.text);
    if (tinted) text += "\033[0m";
}

void end_line(std::string& text) {
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
}

}  // namespace

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const Utf8Character next = first_character(text);
        const auto code = static_cast<unsigned>(next.code);
        if (code == '\t')
            safe += "    ";
        else if (code < 0x20 || code == 0x7F)
            safe += fmt::format("\\x{:02x}", code);
        else if (is_hidden_control(code))
            safe += fmt::format("\\u{:04x}", code);
        else
            safe += text.substr(0, next.size);
        text.remove_prefix(next.size);
    }
    return safe;
}

void Terminal::line(const std::vector<Cell>& cells) const {
    std::string text;
    for (const Cell& cell : cells) append_cell(cell, color_, text);
    end_line(text);
    *stream_ << text;
}

void Terminal::table(const Table& table, int indent) const {
    std::vector<Cell> heading;
    heading.reserve(table.columns.size());
    for (const Column& column : table.columns) heading.emplace_back(column.title, Tone::faint);

    std::vector<std::size_t> widths(table.columns.size());
    const auto measure = [&](const std::vector<Cell>& row) {
        for (std::size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), width_of(row[i].text));
    };
    measure(heading);
    std::ranges::for_each(table.rows, measure);

    std::string text;
    const auto print = [&](const std::vector<Cell>& row) {
        text.assign(static_cast<std::size_t>(indent), ' ');
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::size_t padding = widths[i] - width_of(row[i].text);
            const std::size_t before = table.columns[i].align == Align::left ? 0 : padding;
            text.append(before, ' ');
            append_cell(row[i], color_, text);
            text.append(padding - before + 2, ' ');
        }
        end_line(text);
        *stream_ << text;
    };
    if (!std::ranges::all_of(heading, &std::string::empty, &Cell::text)) print(heading);
    std::ranges::for_each(table.rows, print);
}

void Terminal::assumptions(std::span<const Assumption> list) const {
    constexpr std::size_t most_places = 4;
    // One that is made in several places, as of every branch, takes one line.
    std::map<std::string_view, std::vector<const SourceLocation*>> places;
    for (const Assumption& assumption : list)
        if (assumption.kind == "branch-odds" && assumption.where.line > 0)
            places[assumption.message].push_back(&assumption.where);
    for (const Assumption& assumption : list) {
        std::string place = assumption.where.line > 0 ? assumption.where.text() : "";
        if (const auto found = places.find(assumption.message); found != places.end()) {
            const std::vector<const SourceLocation*>& all = found->second;
            if (all.front() != &assumption.where) continue;
            for (std::size_t i = 1; i < std::min(all.size(), most_places); ++i)
                place += ", " + (all[i]->file == all[i - 1]->file ? std::to_string(all[i]->line) : all[i]->text());
            if (all.size() > most_places) place += " and " + std::to_string(all.size() - most_places) + " more";
        }
        line({{"  assumed: ", Tone::warning}, (place.empty() ? "" : place + ": ") + assumption.message});
    }
}

}  // namespace drawcost::inline writers
