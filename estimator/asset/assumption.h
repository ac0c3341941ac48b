#pragma once

#include <string>
#include <vector>

#include "base/input_error.h"

namespace drawcost::inline assets {

/// A guess that a figure rests on.
struct Assumption {
    std::string kind;  ///< A stable name for scripts, such as "loop-trips".
    std::string message;
    SourceLocation where;
    /// The figure lacks a part that matters, and so is too low. A frame that rests on it is `incomplete` at best.
    bool is_omission = false;

    bool operator==(const Assumption&) const = default;
};

/// Appends `assumption` unless the list already has it.
inline void note_once(std::vector<Assumption>& list, const Assumption& assumption) {
    for (const Assumption& known : list)
        if (known == assumption) return;
    list.push_back(assumption);
}

}  // namespace drawcost::inline assets
