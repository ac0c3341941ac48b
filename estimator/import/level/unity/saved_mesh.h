#pragma once

#include <string_view>

#include "estimator/import/engine/value.h"
#include "estimator/import/level/mesh_data.h"

namespace drawcost::unity {

/// A Mesh object, of a bundle or of a text asset, in Unity's own space and with its vertices as they ship.
/// `streamed` has them when the object does not. Throws InputError at `where`.
[[nodiscard]] Mesh read_saved_mesh(const Value& object, std::string_view streamed, Storage& storage,
                                   const SourceLocation& where);

}  // namespace drawcost::unity
