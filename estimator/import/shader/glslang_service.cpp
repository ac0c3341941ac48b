// The half of glslang.h that runs in the worker.

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "base/process/message.h"
#include "estimator/import/shader/glslang.h"

namespace drawcost::inline importers {
namespace {

static_assert(static_cast<int>(Stage::compute) == EShLangCompute &&
                  static_cast<int>(Stage::geometry) == EShLangGeometry,
              "Stage and EShLanguage list the stages in the same order");

const TBuiltInResource& resources() {
    static const TBuiltInResource limits = [] {
        glslang::InitializeProcess();
        TBuiltInResource changed = *GetDefaultResources();
        changed.maxDrawBuffers = 8;
        return changed;
    }();
    return limits;
}

EShMessages choose_rules(glslang::TShader& shader, const GlslangRequest& request) {
    // Drivers forgive what the relaxed rules forgive, such as a missing #extension.
    unsigned rules = EShMsgRelaxedErrors;
    // With a client named, glslang refuses GLSL ES below 3.10; with none, it still generates SPIR-V.
    if (request.front_end == FrontEnd::opengl) return static_cast<EShMessages>(rules);

    const bool hlsl = request.front_end != FrontEnd::vulkan;
    shader.setEnvInput(hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, shader.getStage(),
                       glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setAutoMapLocations(true);
    shader.setAutoMapBindings(true);
    rules |= EShMsgSpvRules | EShMsgVulkanRules;
    if (hlsl) {
        shader.setEntryPoint(request.entry_point.c_str());
        rules |= EShMsgReadHlsl | EShMsgHlslOffsets;
        if (request.front_end == FrontEnd::hlsl_direct3d_9) rules |= EShMsgHlslDX9Compatible;
    } else {
        shader.setEnvInputVulkanRulesRelaxed();
    }
    return static_cast<EShMessages>(rules);
}

GlslangResult compile(const GlslangRequest& request) {
    const TBuiltInResource& limits = resources();
    const auto stage = static_cast<EShLanguage>(request.stage);
    glslang::TShader shader(stage);
    const char* text = request.text.c_str();
    shader.setStrings(&text, 1);
    const EShMessages rules = choose_rules(shader, request);
    if (!shader.parse(&limits, 100, false, rules)) return {.log = shader.getInfoLog()};

    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) return {.log = program.getInfoLog()};

    GlslangResult result;
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(*program.getIntermediate(stage), result.spirv, &logger, &options);
    result.log = logger.getAllMessages();
    if (request.front_end == FrontEnd::opengl) result.spirv.at(1) = glslang::EShTargetSpv_1_0;
    return result;
}

std::string serve(std::string_view bytes, const FileSource& /*files*/) {
    MessageReader message(bytes);
    const GlslangResult result = compile({message.get<FrontEnd>(), message.get<Stage>(),
                                          std::string(message.get_text()), std::string(message.get_text())});
    MessageWriter reply;
    reply.put_list(result.spirv);
    reply.put_text(result.log);
    return reply.take();
}

}  // namespace

extern const WorkerService glslang_service{&glslang_job, serve};

}  // namespace drawcost::inline importers
