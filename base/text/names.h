#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.h"

namespace drawcost::inline base {

/// Lower-cases ASCII letters and leaves other bytes alone.
[[nodiscard]] std::string lower_case(std::string_view text);

/// The pieces between separators, without the empty ones.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// With `*` and `?`, in any letter case.
[[nodiscard]] bool matches_wildcards(std::string_view pattern, std::string_view name);

/// "unknown KIND 'NAME'; did you mean '...'?", or the choices when none of them is near.
[[nodiscard]] std::string unknown_name(std::string_view kind, std::string_view name,
                                       const std::vector<std::string>& known);

/// Where `name` stands in `names`, in any letter case. Throws InputError at `where` when it does not.
[[nodiscard]] std::size_t index_of_name(std::string_view kind, std::string_view name,
                                        std::span<const std::string_view> names, const SourceLocation& where = {});

/// Reads an enumerator from a list of names in the enumeration's order.
template <class Enum>
[[nodiscard]] Enum parse_name(std::string_view kind, std::string_view name, std::span<const std::string_view> names,
                              const SourceLocation& where = {}) {
    return static_cast<Enum>(index_of_name(kind, name, names, where));
}

}  // namespace drawcost::inline base
