// GameMaker's .vsh and .fsh files, which use matrices, a texture and fog that the engine declares.

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

bool recognises(const ShaderSource& source) {
    return source.survey.expects_any({"gm_Matrices", "gm_BaseTexture"}) && !source.survey.words.has("float4");
}

std::vector<Program> programs(const ShaderSource& source) {
    if (!source.has_main()) return {};
    Program program = source.glsl_program();
    program.defines = {"MATRIX_VIEW=0",
                       "MATRIX_PROJECTION=1",
                       "MATRIX_WORLD=2",
                       "MATRIX_WORLD_VIEW=3",
                       "MATRIX_WORLD_VIEW_PROJECTION=4",
                       "MATRICES_MAX=5",
                       "MAX_VS_LIGHTS=8"};
    program.declarations = R"(
        uniform highp mat4 gm_Matrices[5]; uniform sampler2D gm_BaseTexture;
        uniform bool gm_LightingEnabled, gm_VS_FogEnabled, gm_PS_FogEnabled, gm_AlphaTestEnabled;
        uniform highp float gm_FogStart, gm_RcpFogRange, gm_AlphaRefValue;
        uniform highp vec4 gm_FogColour, gm_AmbientColour;
        uniform highp vec4 gm_Lights_Direction[8], gm_Lights_PosRange[8], gm_Lights_Colour[8];
    )";
    return {program};
}

}  // namespace

extern const Dialect gamemaker_dialect{.name = "gamemaker", .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
