#pragma once

// The kinds of the importer's assumptions that rules report as findings.

#include <string_view>

namespace drawcost::inline assets {

/// An include was found only as Windows would find it.
inline constexpr std::string_view letter_case_note = "letter-case";
/// A backslash at the end of a comment hides the next line.
inline constexpr std::string_view spliced_comment_note = "spliced-comment";

}  // namespace drawcost::inline assets
