#pragma once

#include <set>
#include <string>

namespace drawcost::inline writers {

/// A rule that both Make and Ninja read. `target` stays as it is, since they know it only by that name. With
/// `must_run_again`, they never find it up to date. Throws InputError for a name that neither can read.
[[nodiscard]] std::string depfile_text(const std::string& target, const std::set<std::string>& inputs,
                                       bool must_run_again);

}  // namespace drawcost::inline writers
