#pragma once

#include <string>
#include <vector>

#include "models/base/input_error.h"

namespace drawcost {

/// A guess that a figure rests on.
struct Assumption {
    std::string kind;  ///< A stable name for scripts, such as "loop-trips".
    std::string message;
    SourceLocation where;

    bool operator==(const Assumption&) const = default;
};

/// Appends `assumption` unless the list already has it.
inline void note_once(std::vector<Assumption>& list, const Assumption& assumption) {
    for (const Assumption& known : list)
        if (known == assumption) return;
    list.push_back(assumption);
}

}  // namespace drawcost
