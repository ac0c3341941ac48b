#include "estimator/import/shader/spirv/tensors.h"

#include <algorithm>
#include <utility>

#include "estimator/import/shader/spirv/words.h"

namespace drawcost::inline shader_import {
namespace {

// Newer than Debian's SPIR-V headers.
constexpr std::uint32_t op_type_tensor = 4163;
constexpr std::uint32_t op_tensor_read = 4164;
constexpr std::uint32_t op_tensor_write = 4165;
constexpr std::uint32_t op_tensor_query_size = 4166;

}  // namespace

void replace_tensors(ShaderModule& module) {
    const SpirvInstructions instructions = instructions_of(module.spirv);
    if (std::ranges::count(instructions, op_type_tensor, &SpirvInstruction::op) == 0) return;
    SpirvWords out(module.spirv.begin(), module.spirv.begin() + spirv_header_words);
    for (const SpirvInstruction& in : instructions) {
        switch (in.op()) {
            // An array of volumes has four coordinates, as most tensors do.
            case op_type_tensor:
                add_instruction(out, SpvOpTypeImage,
                                SpirvWords{in[1], in[2], SpvDim3D, 0, 1, 0, 2, SpvImageFormatUnknown});
                break;
            case op_tensor_read: add_instruction(out, SpvOpImageRead, SpirvWords{in[1], in[2], in[3], in[4]}); break;
            case op_tensor_write: add_instruction(out, SpvOpImageWrite, SpirvWords{in[1], in[2], in[3]}); break;
            case op_tensor_query_size:
                add_instruction(out, SpvOpImageQuerySize, SpirvWords{in[1], in[2], in[3]});
                break;
            default: in.copy_to(out);
        }
    }
    module.spirv = std::move(out);
    module.assumptions.push_back(
        {"tensor", "each read or write of a tensor is priced as one of an image", {module.file}});
}

}  // namespace drawcost::inline shader_import
