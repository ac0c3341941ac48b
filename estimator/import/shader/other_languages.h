#pragma once

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline shader_import {

/// Throws InputError for a shader in a language that we do not compile, and says what to give us in its place.
void refuse_other_languages(const ShaderSource& source);

}  // namespace drawcost::inline shader_import
