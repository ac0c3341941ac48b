#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/input_error.h"

namespace drawcost::inline base {
class TomlValue;
}  // namespace drawcost::inline base

namespace drawcost::inline importers {

/// The most variants that one file may expand to.
inline constexpr std::size_t max_variants = 4096;

/// Keywords of which each variant takes one. A keyword is "NAME", "NAME=VALUE", "ID=VALUE" for a specialisation
/// constant, or empty for none.
struct VariantAxis {
    std::vector<std::string> keywords;

    bool operator==(const VariantAxis&) const = default;
};

/// What comes before a keyword's `=`.
[[nodiscard]] std::string_view keyword_name(std::string_view keyword);
/// A finite number, `true` or `false`.
[[nodiscard]] std::optional<double> constant_value(std::string_view text);
/// The id and value, for a keyword that sets a specialisation constant.
[[nodiscard]] std::optional<std::pair<std::uint32_t, double>> keyword_constant(std::string_view keyword);

/// A shader's variants are all the ways to take one keyword from each axis.
struct VariantMatrix {
    std::vector<VariantAxis> axes;

    /// Adds an axis written as "FOG" (off and on), "QUALITY=0,1,2", "_,HARD,SOFT" (one of these, `_` for none) or
    /// "3=1,4,8" (the specialisation constant with id 3). Throws InputError at `where`.
    void add(std::string_view axis, const SourceLocation& where = {});
    /// Adds each string of a TOML list, such as `variants = ["FOG", "QUALITY=0,1,2"]`.
    void add(const TomlValue& list);

    /// The keywords of each variant, the last axis changing fastest. Throws InputError for `file` past the limit.
    [[nodiscard]] std::vector<std::vector<std::string>> expand(const std::string& file) const;

    bool operator==(const VariantMatrix&) const = default;
};

}  // namespace drawcost::inline importers
