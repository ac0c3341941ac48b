// Godot's shading language, versions 3 and 4. Only the user's functions are priced.

#include <fmt/core.h>

#include <algorithm>

#include "base/files/path.h"
#include "estimator/import/shader/dialect.h"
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

bool is_unshaded(TokenSpan tokens) {
    return std::ranges::any_of(declarations_of(tokens), [](const Declaration& declaration) {
        return declaration.tokens.front() == "render_mode" && declaration.has("unshaded");
    });
}

std::vector<Program> programs(const ShaderSource& source) {
    if (extension_of(source.path()) == ".gdshaderinc") return {};
    const Preprocessed text = source.preprocess(base_program(source, Stage::fragment), source.first_defines);
    const TokenSpan tokens = text.code.tokens;
    const auto statement = std::ranges::find(tokens, "shader_type", &Token::text);
    if (statement == tokens.end()) throw InputError({source.path()}, "has no shader_type line");
    const Token& type = token_at(TokenSpan(statement, tokens.end()), 1);

    const bool is_lit = type == "spatial" && !is_unshaded(tokens);
    const auto engine_code = [&](const GodotStage& stage) {
        return Assumption{
            "engine-code", std::string(stage.left_out), {source.path()}, is_lit && stage.stage == Stage::fragment};
    };
    std::vector<Program> found;
    const GodotStage* last = nullptr;
    const auto add = [&](const GodotStage& stage) {
        found.push_back(base_program(source, stage.stage));
        found.back().adapt = [&stage](Code& code, std::vector<Assumption>&) { translate_godot(code, stage); };
        found.back().module.assumptions.push_back(engine_code(stage));
    };
    for (const GodotStage& stage : godot_stages()) {
        if (stage.shader_type != type.text) continue;
        last = &stage;
        if (std::ranges::any_of(stage.functions,
                                [&](std::string_view f) { return !f.empty() && defines_function(tokens, f); }))
            add(stage);
    }
    if (!last) throw error_at(*statement, fmt::format("'{}' is not a shader type of Godot's", type.text));
    // A shader may hold nothing but render modes.
    if (found.empty()) add(*last);
    // The engine lights the pixels of a shader that only moves vertices, too.
    if (is_lit && found.back().module.stage != last->stage)
        found.back().module.assumptions.push_back(engine_code(*last));
    return found;
}

}  // namespace

extern const Dialect godot_dialect{.name = "godot",
                                   .precedence = Precedence::container,
                                   .recognises = recognises,
                                   .programs = programs,
                                   .is_partial = true};

}  // namespace drawcost::inline importers
