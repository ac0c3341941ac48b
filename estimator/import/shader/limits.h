#pragma once

#include <cstddef>

#include "base/input_error.h"

namespace drawcost::inline shader_import {

// Of a shader file together with all that it includes.
inline constexpr std::size_t max_shader_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_shader_tokens = 16'000'000;
inline constexpr std::size_t max_include_names = 4096;
inline constexpr std::size_t max_include_depth = 64;

/// What one program may hold once its macros and includes are expanded.
inline constexpr std::size_t max_expanded_tokens = 8'000'000;

/// Passes, stages and entry points, times variants.
inline constexpr std::size_t max_programs = 16'384;
/// Each program of a SPIR-V file has its own copy of the file.
inline constexpr std::size_t max_spirv_copies_bytes = std::size_t{1} << 30;

/// A refusal that stands whichever version or dialect the shader is read as, so that no other is tried.
class PastLimit : public InputError {
public:
    explicit PastLimit(const InputError& error) : InputError(error) {}
};

}  // namespace drawcost::inline shader_import
