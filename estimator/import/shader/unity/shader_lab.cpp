#include "estimator/import/shader/unity/shader_lab.h"

#include <algorithm>
#include <string_view>

#include <absl/strings/ascii.h>
#include "base/text/names.h"
#include "estimator/import/engine/value.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::unity {
namespace {

double number_in(TokenSpan tokens) { return Value::of_text(spelling(tokens)).number(); }

/// The words of a command, where a property in brackets stands for the name that Unity's enumeration gives its value.
std::vector<std::string> arguments(TokenSpan tokens, const Numbers& numbers, std::string_view names) {
    const std::vector<std::string_view> choices = split(names, ' ');
    std::vector<std::string> words;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens[i].is_word()) continue;
        std::string word(tokens[i].text);
        const auto value = numbers.find(word);
        if (token_at(tokens, i - 1) != "[") {
            const auto known = std::ranges::find_if(
                choices, [&](std::string_view choice) { return lower_case(choice) == lower_case(word); });
            words.emplace_back(known == choices.end() ? word : *known);
        } else if (value != numbers.end()) {
            words.emplace_back(choices[static_cast<std::size_t>(
                std::clamp(value->second, 0.0, static_cast<double>(choices.size() - 1)))]);
        }
    }
    return words;
}

class Parser {
public:
    explicit Parser(TokenSpan tokens) : tokens_(tokens) {}

    ShaderLab run() {
        while (at_ < tokens_.size() && lower_case(tokens_[at_].text) != "shader") ++at_;
        ++at_;
        lab_.name = take().unquoted();
        LabSubShader outer;
        block(outer, outer, nullptr, 0);
        // A file's own include blocks count wherever they stand.
        for (LabSubShader& sub_shader : lab_.sub_shaders) {
            sub_shader.cg_includes.insert(sub_shader.cg_includes.begin(), outer.cg_includes.begin(),
                                          outer.cg_includes.end());
            sub_shader.hlsl_includes.insert(sub_shader.hlsl_includes.begin(), outer.hlsl_includes.begin(),
                                            outer.hlsl_includes.end());
        }
        return std::move(lab_);
    }

private:
    const Token& take() {
        if (at_ >= tokens_.size())
            throw error_at(token_at(tokens_, tokens_.size() - 1), "the shader is cut off after this line");
        return tokens_[at_++];
    }

    TokenSpan braces() {
        if (take() != "{") throw error_at(tokens_[at_ - 1], "a '{' is missing here");
        const std::size_t start = at_;
        at_ = closing_bracket(tokens_, at_ - 1);
        take();
        return tokens_.subspan(start, at_ - start - 1);
    }

    TokenSpan code() {
        const std::size_t start = at_;
        while (!take().is_any({"ENDCG", "ENDHLSL", "ENDGLSL"})) {
        }
        return tokens_.subspan(start, at_ - start - 1);
    }

    /// Several commands may share a line, so the count of words tells where one ends.
    TokenSpan command(bool is_blend) {
        const std::size_t start = at_;
        if (is_blend && token_at(tokens_, at_).kind == TokenKind::number) ++at_;
        const bool is_pair = is_blend && lower_case(token_at(tokens_, at_).text) != "off";
        for (int word = 0; word < (is_pair ? 2 : 1); ++word) at_ += take() == "[" ? 2U : 0U;
        take();
        return tokens_.subspan(start, --at_ - start);
    }

    void property(TokenSpan list, std::size_t name, TokenSpan attributes) {
        const std::string id(list[name].text);
        const std::size_t value = closing_bracket(list, name + 1) + 2;
        if (value >= list.size()) return;
        if (list[value].kind == TokenKind::string) {
            lab_.default_textures[id] = list[value].unquoted();
        } else if (list[value] == "(") {
            const std::vector<TokenSpan> lanes = items_in_brackets(list, value);
            for (std::size_t lane = 0; lane < std::min<std::size_t>(lanes.size(), 4); ++lane)
                lab_.defaults[id + '.' + std::string_view("xyzw")[lane]] = number_in(lanes[lane]);
        } else {
            lab_.defaults[id] = number_in(list.subspan(value, list[value] == "-" && value + 1 < list.size() ? 2 : 1));
            add_default_keyword(id, attributes);
        }
    }

    void add_default_keyword(const std::string& id, TokenSpan attributes) {
        const double value = lab_.defaults[id];
        for (std::size_t i = 0; i < attributes.size(); ++i) {
            const std::vector<TokenSpan> names =
                token_at(attributes, i + 1) == "(" ? items_in_brackets(attributes, i + 1) : std::vector<TokenSpan>();
            if (attributes[i] == "KeywordEnum" && value >= 0 && value < static_cast<double>(names.size()))
                lab_.default_keywords.insert(
                    absl::AsciiStrToUpper(id + '_' + spelling(names[static_cast<std::size_t>(value)])));
            if (attributes[i] == (value == 0 ? "ToggleOff" : "Toggle"))
                lab_.default_keywords.insert(names.empty() ? absl::AsciiStrToUpper(id + (value == 0 ? "_off" : "_on"))
                                                           : spelling(names[0]));
        }
    }

    void properties(TokenSpan list) {
        std::size_t attributes = 0;
        for (std::size_t i = 0; i < list.size(); ++i) {
            if (list[i] == "[") {
                i = closing_bracket(list, i);
            } else if (list[i].is_word() && token_at(list, i + 1) == "(") {
                property(list, i, list.subspan(attributes, i - attributes));
                attributes = i;
                i = closing_bracket(list, i + 1);
            }
        }
    }

    /// Returns whether `word` opens a block that holds more commands.
    bool nested(const std::string& word, LabScope& scope, LabSubShader& owner, int depth) {
        if (word == "category") {
            LabScope inner = scope;
            block(inner, owner, nullptr, depth + 1);
        } else if (word == "subshader") {
            LabSubShader sub_shader{scope};
            block(sub_shader, sub_shader, nullptr, depth + 1);
            lab_.sub_shaders.push_back(std::move(sub_shader));
        } else if (word == "pass") {
            LabPass pass{scope, tokens_[at_ - 1]};
            block(pass, owner, &pass, depth + 1);
            owner.passes.push_back(std::move(pass));
        } else {
            return false;
        }
        return true;
    }

    void program(const Token& start, const LabScope& scope, LabSubShader& owner, LabPass* pass) {
        // A surface shader's program stands in no pass.
        LabPass& holder = pass ? *pass : owner.passes.emplace_back(LabPass{scope, start});
        holder.is_cg = start == "CGPROGRAM";
        holder.is_glsl = start == "GLSLPROGRAM";
        holder.program = code();
    }

    void block(LabScope& scope, LabSubShader& owner, LabPass* pass, int depth) {
        constexpr int deepest = 8;
        if (take() != "{" || depth > deepest)
            throw error_at(tokens_[at_ - 1], "a '{' is missing here, or blocks nest too deep");
        for (const Token* token = &take(); *token != "}"; token = &take()) {
            const std::string word = lower_case(token->text);
            if (nested(word, scope, owner, depth)) continue;
            if (token->is_any({"CGPROGRAM", "HLSLPROGRAM", "GLSLPROGRAM"}))
                program(*token, scope, owner, pass);
            else if (token->is_any({"CGINCLUDE", "HLSLINCLUDE", "GLSLINCLUDE"}))
                (*token == "CGINCLUDE" ? owner.cg_includes : owner.hlsl_includes).push_back(code());
            else
                statement(word, scope, owner, pass);
        }
    }

    void statement(const std::string& word, LabScope& scope, LabSubShader& owner, LabPass* pass) {
        if (word == "properties") {
            properties(braces());
        } else if (word == "tags") {
            const TokenSpan pairs = braces();
            for (std::size_t i = 1; i + 1 < pairs.size(); ++i)
                if (pairs[i] == "=")
                    scope.tags[lower_case(pairs[i - 1].unquoted())] = lower_case(pairs[i + 1].unquoted());
        } else if (Token{word}.is_any({"blend", "cull", "ztest", "zwrite"})) {
            scope.state[word] = command(word == "blend");
        } else if (word == "name" && pass) {
            pass->name = take().unquoted();
        } else if (word == "usepass") {
            owner.passes.push_back({.start = tokens_[at_ - 1], .used = std::string(take().unquoted())});
        } else if (word == "{") {
            --at_;
            braces();
        }
        owner.grabs_screen = owner.grabs_screen || word == "grabpass";
        lab_.has_fallback =
            lab_.has_fallback || (word == "fallback" && token_at(tokens_, at_).kind == TokenKind::string);
    }

    TokenSpan tokens_;
    std::size_t at_ = 0;
    ShaderLab lab_;
};

}  // namespace

std::string LabScope::tag(const std::string& name) const {
    const auto found = tags.find(name);
    return found == tags.end() ? "" : found->second;
}

RenderState LabScope::render_state(const Numbers& numbers) const {
    const auto words = [&](const std::string& command, std::string_view names) {
        const auto found = state.find(command);
        return found == state.end() ? std::vector<std::string>() : arguments(found->second, numbers, names);
    };
    RenderState result;
    const auto factors = words("blend",
                               "Zero One DstColor SrcColor OneMinusDstColor SrcAlpha OneMinusSrcColor DstAlpha "
                               "OneMinusDstAlpha SrcAlphaSaturate OneMinusSrcAlpha");
    if (factors.size() == 2 && (factors[0] != "One" || factors[1] != "Zero"))
        result.blend = factors[0] + ' ' + factors[1];
    for (const std::string& side : words("cull", "Off Front Back")) result.cull = side;
    for (const std::string& test : words("ztest", "Off Never Less Equal LEqual Greater NotEqual GEqual Always"))
        result.depth_test = test == "Off" ? "Always" : test;
    for (const std::string& writes : words("zwrite", "Off On"))
        result.depth_write = writes != "Off" && lower_case(writes) != "false";
    return result;
}

ShaderLab parse_shader_lab(TokenSpan tokens) { return Parser(tokens).run(); }

}  // namespace drawcost::unity
