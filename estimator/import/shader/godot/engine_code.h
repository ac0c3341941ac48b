#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/shader/godot/built_ins.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// The macros that tell our stand-in for Godot's own code what a preprocessed shader has, asks for and writes.
[[nodiscard]] std::vector<std::string> engine_macros(TokenSpan shader);
/// That code, which ends in main(). Empty for a stage that has none.
[[nodiscard]] std::string engine_code(const GodotStage& stage);
/// One of its files.
[[nodiscard]] std::string_view engine_file(std::string_view name);

/// Sets the module's hints, and for a material that is drawn its render state.
void read_modes_and_hints(TokenSpan shader, std::string_view shader_type, ShaderModule& module);

}  // namespace drawcost::inline shader_import
