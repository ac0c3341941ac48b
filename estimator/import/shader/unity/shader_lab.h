// The part of a .shader file that is not HLSL.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "estimator/asset/shader/shader_module.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::unity {

using Tags = std::map<std::string, std::string>;  ///< Both in lower case.
using Numbers = std::map<std::string, double>;

/// What a pass takes from the blocks around it, unless it says otherwise.
struct LabScope {
    Tags tags;
    std::map<std::string, TokenSpan> state;  ///< The arguments of Blend, Cull, ZTest and ZWrite.

    [[nodiscard]] std::string tag(const std::string& name) const;
    /// `numbers` has the values of the properties that the state names in brackets.
    [[nodiscard]] RenderState render_state(const Numbers& numbers) const;
};

struct LabPass : LabScope {
    Token start;
    std::string name;
    std::string used;  ///< For a UsePass, what it names.
    TokenSpan program;
    bool is_cg = false;
    bool is_glsl = false;
};

struct LabSubShader : LabScope {
    std::vector<LabPass> passes;
    std::vector<TokenSpan> cg_includes;
    std::vector<TokenSpan> hlsl_includes;
    bool grabs_screen = false;
};

struct ShaderLab {
    std::string name;
    Numbers defaults;
    std::set<std::string> default_keywords;               ///< Those that a new material has.
    std::map<std::string, std::string> default_textures;  ///< Such as "white" and "bump".
    std::vector<LabSubShader> sub_shaders;
    bool has_fallback = false;
};

/// Throws InputError.
[[nodiscard]] ShaderLab parse_shader_lab(TokenSpan tokens);

}  // namespace drawcost::unity
