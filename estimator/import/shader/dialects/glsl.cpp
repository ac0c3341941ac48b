// GLSL ES, desktop GLSL and Vulkan GLSL, one stage to a file.

#include "estimator/import/shader/dialect.h"
#include "estimator/import/shader/stages.h"

namespace drawcost::inline importers {
namespace {

std::vector<Program> programs(const ShaderSource& source) {
    if (!source.has_main()) return {};
    const WordSet& words = source.survey.words;
    if (!source.stated_stage()) {
        if (words.has("EmitMeshTasksEXT")) throw unpriced_stage_error(source.path(), "task");
        if (words.has_any({"SetMeshOutputsEXT", "gl_MeshVerticesNV"}))
            throw unpriced_stage_error(source.path(), "mesh");
        if (words.has_any({"rayPayloadEXT", "rayPayloadInEXT", "hitAttributeEXT", "callableDataInEXT"}))
            throw unpriced_stage_error(source.path(), "ray-tracing");
    }
    return {source.glsl_program()};
}

}  // namespace

extern const Dialect glsl_dialect{.name = "glsl",
                                  .precedence = Precedence::fallback,
                                  .recognises = [](const ShaderSource&) { return true; },
                                  .programs = programs};

}  // namespace drawcost::inline importers
