// Godot's shading language, versions 3 and 4, within our own stand-in for the engine's code.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "base/files/path.h"
#include "estimator/import/shader/dialect.h"
#include "estimator/import/shader/godot/engine_code.h"
#include "estimator/import/shader/godot/translate.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline importers {
namespace {

bool recognises(const ShaderSource& source) {
    return extension_of(source.path()).starts_with(".gdshader") ||
           (source.survey.words.has("shader_type") && !source.has_main() &&
            source.survey.declared.has_any({"spatial", "canvas_item", "particles", "sky", "fog"}));
}

Program base_program(const ShaderSource& source, Stage stage) {
    Program program = source.program(stage);
    program.versions = {glsl_460};
    program.api = Api::vulkan;
    program.defines = {"RENDERER_COMPATIBILITY=0", "RENDERER_MOBILE=1", "RENDERER_FORWARD_PLUS=2",
                       source.options->api == Api::gles ? "CURRENT_RENDERER=0" : "CURRENT_RENDERER=1"};
    program.hooks.supply_include = [&source](const std::string& name, const Token& at,
                                             std::vector<Assumption>& assumptions) {
        constexpr std::string_view root = "res://";
        const auto found =
            name.starts_with(root) ? source.sources->find_above(name.substr(root.size()), source.path()) : std::nullopt;
        if (found) found->note(name, at, assumptions);
        return found ? std::optional<TokenSpan>(source.sources->open(found->path).tokens) : std::nullopt;
    };
    return program;
}

Program stage_program(const ShaderSource& source, const GodotStage& stage, TokenSpan tokens) {
    Program program = base_program(source, stage.stage);
    std::ranges::move(engine_macros(tokens), std::back_inserter(program.defines));
    program.epilogue = engine_code(stage);
    program.adapt = [&stage](Code& code, std::vector<Assumption>&) { translate_godot(code, stage); };
    program.module.has_engine_code = !program.epilogue.empty();
    read_modes_and_hints(tokens, stage.shader_type, program.module);
    const bool is_in_scene = std::ranges::any_of(
        source.first_defines, [](const std::string& define) { return define.starts_with("DRAWCOST_TONEMAP"); });
    if (!stage.assumed.empty() && !is_in_scene)
        program.module.assumptions.push_back({"engine-code", std::string(stage.assumed), {source.path()}});
    return program;
}

std::vector<Program> programs(const ShaderSource& source) {
    if (extension_of(source.path()) == ".gdshaderinc") return {};
    const Preprocessed text = source.preprocess(base_program(source, Stage::fragment), source.first_defines);
    const TokenSpan tokens = text.code.tokens;
    const auto statement = std::ranges::find(tokens, "shader_type", &Token::text);
    if (statement == tokens.end()) throw InputError({source.path()}, "has no shader_type line");
    const Token& type = token_at(TokenSpan(statement, tokens.end()), 1);

    std::vector<Program> found;
    for (const GodotStage& stage : godot_stages())
        if (stage.shader_type == type.text) found.push_back(stage_program(source, stage, tokens));
    if (found.empty()) throw error_at(*statement, fmt::format("'{}' is not a shader type of Godot's", type.text));
    return found;
}

}  // namespace

extern const Dialect godot_dialect{
    .name = "godot", .precedence = Precedence::container, .recognises = recognises, .programs = programs};

}  // namespace drawcost::inline importers
