#include "estimator/import/shader/godot/translate.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "estimator/import/shader/glsl/modernize.h"
#include "estimator/import/shader/spirv/debug_info.h"
#include "estimator/import/shader/text/declarations.h"
#include "estimator/import/shader/text/survey.h"

namespace drawcost::inline shader_import {
namespace {

/// Drops what only the editor reads: modes, groups, and a uniform's hints and default.
void strip_annotations(Code& code, Stage stage, const WordSet& written) {
    const Tokens original = std::exchange(code.tokens, {});
    for (const Declaration& declaration : declarations_of(original)) {
        TokenSpan tokens = declaration.tokens;
        const Token& first = tokens.front();
        if (first.is_any({"shader_type", "render_mode", "stencil_mode", "group_uniforms"})) continue;
        if (declaration.has("uniform") && first.file != nullptr) {
            const auto start = std::ranges::find(tokens, "uniform", &Token::text);
            const auto end =
                std::find_if(start, tokens.end(), [](const Token& t) { return t.is_any({":", "=", ";"}); });
            append(code.tokens, {start, end});
            append(code.tokens, code.write(";", first));
        } else if (first == "varying") {
            // One that fragment() writes goes to light(), in the same stage.
            const std::vector<std::size_t> names = declaration.names();
            const bool is_local = stage != Stage::vertex && !names.empty() && written.has(tokens[names[0]].text);
            const bool has_interpolation = token_at(tokens, 1).is_any({"flat", "smooth"});
            if (!is_local) append(code.tokens, code.write(stage == Stage::vertex ? "out" : "in", first));
            append(code.tokens, tokens.subspan(is_local && has_interpolation ? 2 : 1));
        } else {
            append(code.tokens, tokens);
        }
    }
}

/// Declares the built-ins that a stage uses, each according to whether the user writes it.
class Interface {
public:
    Interface(const WordSet& written, Stage stage) : written_(&written), stage_(stage) {}

    std::string declarations;
    std::string stores;

    void add_all(std::string_view table) {
        const Tokens tokens = tokenize(table);
        for (const Declaration& line : declarations_of(tokens)) {
            const Token& role = line.tokens.front();
            if (!role.is_any({"uniform", "in", "out", "inout", "local"})) {
                declarations += spelling(line.tokens);
                continue;
            }
            const std::string_view type = line.tokens[1].text;
            const std::string initial =
                line.has("=") ? spelling(line.tokens.subspan(4, line.tokens.size() - 5)) : fmt::format("{}(0)", type);
            for (const std::size_t name : line.names()) add(role.text, type, line.tokens[name].text, initial);
        }
    }

private:
    void add(std::string_view role, std::string_view type, std::string_view name, const std::string& initial) {
        if (role == "local") {
            declarations += fmt::format("{} {} = {};", type, name, initial);
            return;
        }
        const bool written = written_->has(name);
        const std::string outer = fmt::format("{}{}", renamed_prefix, name);
        if (stage_ == Stage::compute && role != "uniform") {
            const std::string slot = fmt::format("{}.items[gl_GlobalInvocationID.x]", outer);
            declarations += fmt::format("layout(std430) buffer Drawcost{} {{ {} items[]; }} {};", name, type, outer);
            declarations += fmt::format("{} {} = {};", type, name, role == "out" ? initial : slot);
            if (written) stores += fmt::format("{} = {};", slot, name);
            return;
        }
        declarations += fmt::format("{} {} {};", role, type, written ? outer : name);
        if (written) declarations += fmt::format("{} {} = {};", type, name, outer);
    }

    const WordSet* written_;
    Stage stage_;
};

}  // namespace

void translate_godot(Code& code, const GodotStage& stage) {
    std::vector<std::string_view> functions{"main"};
    std::string body;
    for (const std::string_view function : stage.functions) {
        if (function.empty() || !defines_function(code.tokens, function)) continue;
        functions.push_back(function);
        body += fmt::format("{}{}();", function == "start" ? "if (RESTART) " : "", function);
    }
    // The other stages' functions use built-ins that this one lacks.
    keep_reachable_functions(code, functions);
    const WordSet written = written_names(code.tokens);
    strip_annotations(code, stage.stage, written);
    avoid_later_names(code, glsl_460);

    Interface interface(written, stage.stage);
    interface.add_all(godot_common_built_ins);
    for (const std::string_view table : stage.built_ins) interface.add_all(table);
    if (stage.engine_files.empty())
        append(code.tokens, code.write(fmt::format("void main() {{ {} {} }}", body, interface.stores)));
    supply_declarations(code, interface.declarations);
    if (stage.stage == Stage::compute) code.prepend("layout(local_size_x = 64) in;");
}

}  // namespace drawcost::inline shader_import
