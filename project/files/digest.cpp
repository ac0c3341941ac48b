#include "project/files/digest.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace drawcost::inline projects {

std::uint64_t digest(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }
std::string digest_text(std::string_view bytes) { return fmt::format("{:016x}", digest(bytes)); }

}  // namespace drawcost::inline projects
