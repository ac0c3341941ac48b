#include "estimator/import/shader/godot/engine_code.h"

#include <algorithm>
#include <span>

#include "base/embedded_file.h"
#include "base/text/names.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {

std::span<const EmbeddedFile> godot_engine_files();

namespace {

std::vector<std::string> words_in(TokenSpan tokens) {
    std::vector<std::string> words;
    for (const Token& token : tokens)
        if (token.is_word()) words.emplace_back(token.text);
    return words;
}

std::vector<std::string> render_modes(TokenSpan shader) {
    std::vector<std::string> modes;
    for (const Declaration& declaration : declarations_of(shader))
        if (declaration.tokens.front() == "render_mode")
            std::ranges::move(words_in(declaration.tokens.subspan(1)), std::back_inserter(modes));
    return modes;
}

/// As Godot's forward_mobile/scene_shader_forward_mobile.h sorts materials.
RenderState state_of(const std::vector<std::string>& modes, const WordSet& written, bool reads_screen, bool is_canvas) {
    const auto has = [&](const char* mode) { return std::ranges::count(modes, mode) > 0; };
    const bool is_cut_out = written.has_any({"ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"});
    const bool has_alpha =
        (written.has("ALPHA") && !is_cut_out) || reads_screen || has("depth_draw_never") || has("depth_test_disabled");
    RenderState state;
    if (is_canvas ? !has("blend_disabled") : has_alpha) state.blend = "SrcAlpha OneMinusSrcAlpha";
    if (has("blend_add") || has("blend_sub")) state.blend = "SrcAlpha One";
    if (has("blend_mul")) state.blend = "DstColor Zero";
    if (has("blend_premul_alpha")) state.blend = "One OneMinusSrcAlpha";
    if (has("cull_front")) state.cull = "Front";
    if (has("cull_disabled") || is_canvas) state.cull = "Off";
    if (has("depth_test_disabled") || is_canvas) state.depth_test = "Always";
    state.depth_write = !is_canvas && (state.blend == "Off" || has("depth_draw_always"));
    return state;
}

}  // namespace

std::vector<std::string> engine_macros(TokenSpan shader) {
    std::vector<std::string> macros;
    for (const std::string& mode : render_modes(shader)) macros.push_back("DRAWCOST_MODE_" + mode);
    for (const char* function : {"vertex", "fragment", "light", "sky"})
        if (defines_function(shader, function)) macros.push_back(std::string("DRAWCOST_HAS_") + function);
    const WordSet written = written_names(shader);
    for (const std::string_view name :
         split("POSITION POINT_SIZE DEPTH NORMAL NORMAL_MAP ALPHA ALPHA_SCISSOR ALPHA_SCISSOR_THRESHOLD "
               "ALPHA_HASH_SCALE RIM CLEARCOAT BACKLIGHT ANISOTROPY FOG",
               ' '))
        if (written.has(name)) macros.push_back(std::string("DRAWCOST_WRITES_").append(name));
    return macros;
}

std::string_view engine_file(std::string_view name) { return find_embedded(godot_engine_files(), name)->content; }

std::string engine_code(const GodotStage& stage) {
    if (stage.engine_files.empty()) return {};
    // The Mobile renderer lights in 16 bits where the GPU has them. The user's own code stays in 32.
    std::string code =
        "#if CURRENT_RENDERER == RENDERER_COMPATIBILITY\n#define DRAWCOST_HALF highp\n#else\n#define DRAWCOST_HALF "
        "mediump\n#endif\n";
    if (stage.shader_type == "spatial" && stage.stage == Stage::fragment) code += "precision DRAWCOST_HALF float;\n";
    for (const std::string_view name : split(stage.engine_files, ' ')) code += engine_file(name);
    return code;
}

void read_modes_and_hints(TokenSpan shader, std::string_view shader_type, ShaderModule& module) {
    bool reads_screen = false;
    for (const Declaration& declaration : declarations_of(shader)) {
        if (declaration.is_function() || !declaration.has("uniform")) continue;
        const TokenSpan tokens = declaration.tokens;
        const auto end =
            std::ranges::find_if(tokens, [](const Token& token) { return token.is_any({":", "=", ";", "["}); });
        const std::vector<std::string> before = words_in({tokens.begin(), end});
        std::vector<std::string>& hints = module.hints[before.back()] =
            words_in({end, std::find(end, tokens.end(), "=")});
        hints.insert(hints.end(), before.begin(), before.end() - 1);
        if (const auto bracket = std::ranges::find(tokens, "[", &Token::text); bracket != tokens.end())
            hints.push_back(std::string("[").append(bracket[1].text));
        reads_screen = reads_screen || declaration.has("hint_screen_texture") || declaration.has("hint_depth_texture");
    }
    std::vector<std::string>& modes = module.hints[""] = render_modes(shader);
    const WordSet written = written_names(shader);
    if (shader_type == "spatial" || shader_type == "canvas_item")
        module.render_state = state_of(modes, written, reads_screen, shader_type != "spatial");
    modes.emplace_back(shader_type);
    for (const char* word : {"TIME", "POSITION", "discard", "ALPHA_SCISSOR_THRESHOLD", "ALPHA_HASH_SCALE"})
        if (mentions(shader, word)) modes.emplace_back(word);
    if (written.has_any({"VERTEX", "POSITION", "MODELVIEW_MATRIX"})) modes.emplace_back("VERTEX");
}

}  // namespace drawcost::inline shader_import
