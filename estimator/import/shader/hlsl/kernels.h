#pragma once

#include <vector>

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline shader_import {

/// The programs of a Unity compute shader: `whole` as each `#pragma kernel`, under each set of its keywords.
/// None for a file without that pragma.
[[nodiscard]] std::vector<Program> unity_kernels(const ShaderSource& source, const Program& whole);

}  // namespace drawcost::inline shader_import
