#pragma once

#include <map>
#include <string>
#include <vector>

#include "estimator/shader/control.h"
#include "estimator/shader/machine_code.h"
#include "estimator/shader/shader_cost.h"
#include "models/shader_core.h"

namespace drawcost::shader {

struct CompiledPart {
    Part part = Part::main;
    Program program;
    MachineCode code;
    Control control;
};

/// A shader as one family's compiler leaves it. Each GPU of the family then only prices it.
struct CompiledShader {
    Api api = Api::vulkan;
    std::vector<CompiledPart> parts;
    ShaderTraits traits;
};

/// Outputs that `next_stage`, if given, never reads are dropped.
[[nodiscard]] CompiledShader compile(const ir::Graph& graph, const ir::Declarations& declarations,
                                     const CompilerTraits& traits, Api api,
                                     const std::map<std::string, double>& assumed, const ShaderTraits* next_stage);

/// Leaves the GPU's name to the caller.
[[nodiscard]] ShaderCost price(const CompiledShader& shader, const ShaderCore& core, bool with_lines);

}  // namespace drawcost::shader
