#pragma once

#include "tools/cli/command.h"

namespace drawcost::inline cli {

/// Declares the options that `command` has in common with the others.
void declare_shared_options(Options& options, const Command& command, Session& session, std::optional<int>& jobs);

}  // namespace drawcost::inline cli
