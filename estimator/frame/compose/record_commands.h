#pragma once

#include <memory>
#include <span>

#include "estimator/frame/compose/plan.h"
#include "estimator/frame/draw_list/draw_list.h"

namespace drawcost::inline frame_model {

/// Resolves all that a plan leaves open but the view. `traits` has those of each program's fragment or compute shader.
/// Its render targets, programs, states, passes and draws are the plan's attachments, programs, shadings, passes and
/// batches, in the same order.
[[nodiscard]] std::shared_ptr<const CommandBuffer> record_commands(const FramePlan& plan,
                                                                   std::span<const ShaderTraits> traits,
                                                                   Resolution resolution);

/// Whether record_commands makes the same of both. GPUs' compilers unroll, and so drop, different code.
[[nodiscard]] bool records_the_same(const ShaderTraits& a, const ShaderTraits& b);

/// The parts of a list, for pricing one mesh without a frame.
[[nodiscard]] ShaderProgram shader_program(const StageShaders& stages, const ShaderTraits& traits);
[[nodiscard]] MeshDraw mesh_draw(std::size_t mesh, const MeshFeatures& features);

}  // namespace drawcost::inline frame_model
