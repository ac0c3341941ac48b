#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/input_error.h"

namespace drawcost::inline base {

/// A parsed TOML value that knows its key and line, so that every reader reports faults the same way.
/// Each accessor throws InputError when the value is of another type or out of range.
class TomlValue {
public:
    struct Array {
        std::vector<TomlValue> items;
    };
    struct Table {
        std::vector<TomlValue> members;  ///< In file order.
    };
    using Content = std::variant<Table, Array, bool, double, std::string>;

    TomlValue() = default;
    TomlValue(std::string key, SourceLocation where, Content content);

    [[nodiscard]] static TomlValue parse(std::string_view text, const std::string& file);
    /// Throws InputError when `file` cannot be read.
    [[nodiscard]] static TomlValue load(const std::string& file);

    /// The key in the enclosing table; an array's items share the array's.
    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] const SourceLocation& where() const { return where_; }
    [[noreturn]] void fail(const std::string& reason) const;

    [[nodiscard]] bool is_table() const { return std::holds_alternative<Table>(content_); }
    [[nodiscard]] bool is_array() const { return std::holds_alternative<Array>(content_); }
    [[nodiscard]] bool is_boolean() const { return std::holds_alternative<bool>(content_); }
    [[nodiscard]] bool is_number() const { return std::holds_alternative<double>(content_); }
    [[nodiscard]] bool is_string() const { return std::holds_alternative<std::string>(content_); }

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number(double least, double most) const;
    [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
    [[nodiscard]] const std::string& string() const;
    /// An array of strings, or one string standing for a list of one.
    [[nodiscard]] std::vector<std::string> strings() const;
    [[nodiscard]] const std::vector<TomlValue>& items() const;
    [[nodiscard]] const std::vector<TomlValue>& members() const;

    [[nodiscard]] const TomlValue* find(std::string_view key) const;
    [[nodiscard]] const TomlValue& at(std::string_view key) const;
    /// Fails on a member whose key is not listed, and names the nearest one that is.
    void allow_keys(const std::vector<std::string>& keys) const;
    /// Lays `overrides` over this value: tables merge key by key, and anything else is replaced.
    void merge(const TomlValue& overrides);

private:
    template <class T>
    const T& as(std::string_view expected) const;

    std::string key_;
    SourceLocation where_;
    Content content_;
};

}  // namespace drawcost::inline base
