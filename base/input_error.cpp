#include "base/input_error.h"

#include <utility>

namespace drawcost::inline base {

std::string SourceLocation::text() const { return line > 0 ? file + ':' + std::to_string(line) : file; }

InputError::InputError(SourceLocation where, std::string reason, ErrorKind kind)
    : std::runtime_error(where.file.empty() ? reason : where.text() + ": " + reason),
      where_(std::move(where)),
      reason_(std::move(reason)),
      kind_(kind) {}

}  // namespace drawcost::inline base
