#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/asset/assumption.h"

namespace drawcost::inline assets {

enum class Stage { vertex, tess_control, tess_evaluation, geometry, fragment, compute };
inline constexpr std::array<std::string_view, 6> stage_names{"vertex",   "tess_control", "tess_evaluation",
                                                             "geometry", "fragment",     "compute"};
[[nodiscard]] constexpr std::string_view name_of(Stage stage) {
    return stage_names.at(static_cast<std::size_t>(stage));
}

/// The driver that will run a shader.
enum class Api { vulkan, gles };
inline constexpr std::array<std::string_view, 2> api_names{"vulkan", "gles"};
[[nodiscard]] constexpr std::string_view name_of(Api api) { return api_names.at(static_cast<std::size_t>(api)); }

/// The fixed-function state that a shader file asks for, in the file's own words.
struct RenderState {
    std::string blend = "Off";  ///< Or the factors, such as "SrcAlpha OneMinusSrcAlpha".
    std::string cull = "Back";
    std::string depth_test = "LEqual";
    bool depth_write = true;

    bool operator==(const RenderState&) const = default;
};

/// One entry point of one variant of a shader file, as SPIR-V.
struct ShaderModule {
    std::string file;
    Stage stage = Stage::fragment;
    std::string entry_point = "main";
    Api api = Api::vulkan;
    std::string dialect;  ///< That it was read as, such as "shadertoy". Empty for a built-in shader.
    /// In this machine's byte order. OpLine names the user's files and lines; text of ours has an empty file name.
    std::vector<std::uint32_t> spirv;
    /// Specialisation constants by id. The rest keep their defaults.
    std::map<std::uint32_t, double> specialization;
    /// The values that the source gives its uniforms, by names such as "taps" and "size.x".
    std::map<std::string, double> uniform_defaults;
    /// What the importer had to guess.
    std::vector<Assumption> assumptions;

    /// Empty for a file that has no passes.
    std::string pass;
    /// What sets this variant apart: "FOG", "QUALITY=2", or "3=8" for the specialisation constant with id 3.
    std::vector<std::string> keywords;
    std::optional<RenderState> render_state;
    /// An engine's words about a uniform, such as "hint_normal", by its name. Those about the whole shader are under
    /// "".
    std::map<std::string, std::vector<std::string>> hints;
    bool has_engine_code = false;  ///< Most of it is ours, and stands in for what an engine puts around the user's.
};

}  // namespace drawcost::inline assets
