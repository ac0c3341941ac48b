#pragma once

// The words that a frame's description shares with the draw list that it becomes.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "estimator/asset/shader/shader_module.h"

namespace drawcost::inline assets {

enum class LoadOp : std::uint8_t { clear, load, discard };
inline constexpr std::array<std::string_view, 3> load_op_names{"clear", "load", "discard"};
/// `resolve` writes one sample a pixel, and `store` all of them.
enum class StoreOp : std::uint8_t { store, resolve, discard };
inline constexpr std::array<std::string_view, 3> store_op_names{"store", "resolve", "discard"};

/// As VkCompareOp, which has one bit each for less, equal and greater.
enum class CompareOp : std::uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };
enum class CullMode : std::uint8_t { back, front, none };
inline constexpr std::array<std::string_view, 3> cull_mode_names{"back", "front", "none"};
enum class FilterMode : std::uint8_t { nearest, bilinear, trilinear };
inline constexpr std::array<std::string_view, 3> filter_mode_names{"nearest", "bilinear", "trilinear"};

/// In the order of the variants that hold each kind.
enum class DrawKind : std::uint8_t { scene, fullscreen, numbers, dispatch };
/// `sorted` is what engines do: opaque from the front, then alpha-tested, then blended from the back.
enum class DrawOrder : std::uint8_t { sorted, as_stored, back_to_front };
inline constexpr std::array<std::string_view, 3> draw_order_names{"sorted", "as_stored", "back_to_front"};

enum class PassKind : std::uint8_t {
    shadow,
    depth_prepass,
    forward,
    transparent,
    gbuffer,
    lighting,
    post,
    compute,
    ui,
    resolve
};
inline constexpr std::array<std::string_view, 10> pass_kind_names{
    "shadow", "depth_prepass", "forward", "transparent", "gbuffer", "lighting", "post", "compute", "ui", "resolve"};

struct FrameShader {
    std::shared_ptr<const ShaderModule> module;  ///< Null for none.
    std::map<std::uint32_t, double> constants;   ///< Laid over the module's specialisation.
    std::map<std::string, double> assumed;

    auto operator<=>(const FrameShader&) const = default;
};

/// By Stage.
using StageShaders = std::array<FrameShader, stage_names.size()>;

}  // namespace drawcost::inline assets
