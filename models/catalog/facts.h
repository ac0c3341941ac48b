#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/toml_value.h"

namespace drawcost::inline models {

/// Where a model constant comes from. A user's file may leave it unstated; a built-in file may not.
enum class Basis { sourced, fitted, guessed, unstated };
inline constexpr std::array<std::string_view, 4> basis_names{"sourced", "fitted", "guessed", "unstated"};

struct Fact {
    std::string key;    ///< "section.name"
    std::string value;  ///< For display.
    Basis basis = Basis::unstated;
    std::string note;  ///< The source, what it was fitted to, or the reason for the guess.
};

/// Reads a model from layered files, and records the basis of each constant that it reads.
/// A constant is `name = { value = 32, sourced = "..." }` (or `fitted`, or `guessed`) or a bare `name = 32`, under a
/// `[section]`. The first layer that has a key gives its value whole.
class FactReader {
public:
    /// `labels` are the top-level keys that the caller reads itself.
    FactReader(std::vector<TomlValue> layers, std::set<std::string, std::less<>> labels)
        : layers_(std::move(layers)), asked_(std::move(labels)) {}

    /// The constant at "section.name", or null.
    [[nodiscard]] const TomlValue* find(std::string_view key);
    [[nodiscard]] const TomlValue& at(std::string_view key);

    [[nodiscard]] double positive(std::string_view key) { return at(key).number(1e-9, 1e12); }
    [[nodiscard]] double non_negative(std::string_view key) { return at(key).number(0, 1e12); }
    [[nodiscard]] double share(std::string_view key) { return at(key).number(0, 1); }
    [[nodiscard]] int count(std::string_view key, int least = 1) {
        return static_cast<int>(at(key).integer(least, 1 << 30));
    }
    [[nodiscard]] bool flag(std::string_view key) { return at(key).boolean(); }
    /// For keys that a model may leave out.
    [[nodiscard]] double positive_or(std::string_view key, double usual) { return find(key) ? positive(key) : usual; }
    [[nodiscard]] int count_or(std::string_view key, int usual) {
        return find(key) ? count(key, std::min(usual, 1)) : usual;
    }
    [[nodiscard]] bool flag_or(std::string_view key, bool usual) { return find(key) ? flag(key) : usual; }

    /// Fails on any key that nothing asked for, and returns what was read.
    [[nodiscard]] std::vector<Fact> finish();

private:
    std::vector<TomlValue> layers_;
    std::set<std::string, std::less<>> asked_;
    std::vector<Fact> facts_;
};

[[nodiscard]] const Fact* find_fact(std::span<const Fact> facts, std::string_view key);

}  // namespace drawcost::inline models
