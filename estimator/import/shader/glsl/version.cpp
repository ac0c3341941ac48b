#include "estimator/import/shader/glsl/version.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text/text.h"

namespace drawcost::inline shader_import {
namespace {

// The extensions that shaders test for, and that current drivers have.
constexpr std::string_view es_macros =
    "GL_ES GL_OES_standard_derivatives GL_OES_texture_3D GL_OES_EGL_image_external GL_EXT_frag_depth "
    "GL_EXT_draw_buffers GL_EXT_shader_texture_lod GL_EXT_shadow_samplers GL_EXT_shader_framebuffer_fetch "
    "GL_ARM_shader_framebuffer_fetch GL_ARM_shader_framebuffer_fetch_depth_stencil";
constexpr std::string_view es_300_macros =
    "GL_OES_EGL_image_external_essl3 GL_EXT_shader_pixel_local_storage GL_OVR_multiview GL_OVR_multiview2 "
    "GL_OES_sample_variables GL_OES_shader_multisample_interpolation";
constexpr std::string_view es_310_macros =
    "GL_ANDROID_extension_pack_es31a GL_EXT_geometry_shader GL_OES_geometry_shader GL_EXT_tessellation_shader "
    "GL_OES_tessellation_shader GL_EXT_gpu_shader5 GL_OES_gpu_shader5 GL_EXT_shader_io_blocks GL_OES_shader_io_blocks "
    "GL_EXT_texture_buffer GL_OES_texture_buffer GL_EXT_texture_cube_map_array GL_OES_texture_cube_map_array "
    "GL_OES_shader_image_atomic GL_KHR_blend_equation_advanced";
constexpr std::string_view desktop_macros =
    "GL_ARB_texture_rectangle GL_ARB_shader_texture_lod GL_ARB_texture_gather GL_ARB_gpu_shader5 "
    "GL_ARB_shading_language_420pack GL_ARB_separate_shader_objects GL_ARB_explicit_attrib_location "
    "GL_ARB_explicit_uniform_location GL_ARB_shader_image_load_store GL_ARB_shader_draw_parameters "
    "GL_ARB_derivative_control GL_ARB_shader_bit_encoding GL_ARB_shading_language_packing";
constexpr std::string_view vulkan_era_macros =
    "GL_GOOGLE_include_directive GL_EXT_control_flow_attributes GL_EXT_multiview GL_EXT_nonuniform_qualifier "
    "GL_EXT_samplerless_texture_functions GL_EXT_scalar_block_layout GL_EXT_shader_16bit_storage "
    "GL_EXT_shader_explicit_arithmetic_types GL_EXT_shader_explicit_arithmetic_types_float16 "
    "GL_EXT_shader_explicit_arithmetic_types_int16 GL_EXT_demote_to_helper_invocation GL_KHR_shader_subgroup_basic "
    "GL_KHR_shader_subgroup_vote GL_KHR_shader_subgroup_ballot GL_KHR_shader_subgroup_arithmetic "
    "GL_KHR_shader_subgroup_shuffle GL_KHR_shader_subgroup_quad";

}  // namespace

GlslVersion GlslVersion::checked(int number, const Token& at) {
    constexpr std::array known{100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460};
    if (std::ranges::find(known, number) == known.end())
        throw error_at(at,
                       "no such version of GLSL; those of GLSL ES are 100, 300, 310 and 320, and desktop ones run "
                       "from 110 to 460");
    return {number};
}

GlslVersion GlslVersion::named_by(const Token& number, const Token& at) {
    // Some drivers take "300es".
    return checked(to_number<int>(number.text.substr(0, number.text.find_first_not_of("0123456789"))).value_or(0), at);
}

std::optional<GlslVersion> GlslVersion::declared_in(TokenSpan tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].starts_directive() && token_at(tokens, i + 1) == "version")
            return named_by(token_at(tokens, i + 2), tokens[i]);
    }
    return std::nullopt;
}

std::string GlslVersion::name() const {
    return fmt::format("GLSL {}{}.{:02}", is_es() ? "ES " : "", number / 100, number % 100);
}

std::vector<std::string> GlslVersion::macros() const {
    std::vector<std::string> defined{fmt::format("__VERSION__={}", number)};
    const auto add_if = [&](bool applies, std::string_view names) {
        if (!applies) return;
        for (const Token& name : tokenize(names)) defined.emplace_back(name.text);
    };
    add_if(is_es() || is_modern(), "GL_FRAGMENT_PRECISION_HIGH");
    add_if(is_es(), es_macros);
    add_if(is_es() && number >= 300, es_300_macros);
    add_if(is_es() && number >= 310, es_310_macros);
    add_if(!is_es(), desktop_macros);
    add_if(!is_es() && number >= 150, "GL_core_profile");
    add_if(number >= 310 && number != 330, vulkan_era_macros);
    return defined;
}

}  // namespace drawcost::inline shader_import
