// Unity's .shader files: each pass that is drawn, with the keywords that the project's materials and pipeline give it.

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <absl/strings/ascii.h>
#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/import/engine/unity/material.h"
#include "estimator/import/shader/dialect.h"
#include "estimator/import/shader/unity/passes.h"
#include "estimator/import/shader/unity/pragmas.h"

namespace drawcost::inline importers {
namespace {

using unity::DrawnPass;

constexpr std::array<std::string_view, 5> stage_pragmas{"vertex", "hull", "domain", "geometry", "fragment"};
constexpr std::string_view build_advice = "price the bundle or Library/ShaderCache that a build makes";

/// What materials that come to the same program and state have in common.
struct Use {
    std::string first_material;
    unity::Numbers numbers;  ///< The highest of each, since those count loops and turn features on.
    std::set<std::string> enabled;
    RenderState state;
};

std::string_view setting(const ShaderSource& source, const std::string& name) {
    const auto found = source.options->engine.find(name);
    return found == source.options->engine.end() ? std::string_view() : found->second;
}

class Planner {
public:
    explicit Planner(const ShaderSource& source)
        : source_(&source),
          lab_(unity::parse_shader_lab(source.text->tokens)),
          editor_(std::make_shared<unity::Editor>(source)) {
        const std::string_view given = setting(source, "keywords");
        if (given.empty()) global_ = editor_->pipeline().keywords(true, true);
        for (const std::string_view keyword : split(given, ' ')) global_.emplace(keyword);
        read_materials();
    }

    std::vector<Program> run() {
        const unity::ChosenSubShader chosen = unity::choose_sub_shader(lab_, *source_, *editor_);
        for (const DrawnPass& pass : chosen.passes) add_pass(pass, chosen.sub_shader->grabs_screen);
        if (programs_.empty() && notes_.empty()) throw InputError({source_->path()}, "has no pass");
        if (programs_.empty()) throw InputError(notes_.front().where, notes_.front().message, ErrorKind::unsupported);
        std::vector<Assumption>& first = programs_.front().module.assumptions;
        first.insert(first.end(), notes_.begin(), notes_.end());
        return std::move(programs_);
    }

private:
    void read_materials() {
        const FileSource& files = source_->sources->files();
        const EngineProject& project = editor_->pipeline().project;
        const std::vector<std::string_view> given = split(setting(*source_, "materials"), '\n');
        for (const std::string& user : given.empty() ? related_files(source_->path(), Relation::users, files)
                                                     : std::vector<std::string>(given.begin(), given.end())) {
            try {
                if (extension_of(user) == ".mat") materials_.push_back(unity::read_material(user, project, files));
            } catch (const InputError& error) {
                notes_.push_back({"material-not-read", error.reason(), error.where(), true});
            }
        }
        if (materials_.empty()) materials_.push_back({.keywords = lab_.default_keywords});
    }

    [[nodiscard]] std::vector<Use> uses_of(const DrawnPass& pass, const std::vector<unity::KeywordSet>& sets) const {
        std::map<std::string, Use> uses;
        for (const unity::Material& material : materials_) {
            if (material.disabled_passes.contains(pass.pass->tag("lightmode"))) continue;
            std::set<std::string> enabled = global_;
            enabled.insert(material.keywords.begin(), material.keywords.end());
            unity::Numbers numbers = lab_.defaults;
            for (auto& [name, value] : numbers) value = material.number(name, value);
            const RenderState state = pass.pass->render_state(numbers);
            std::string key = fmt::format("{} {} {} {}", state.blend, state.cull, state.depth_test, state.depth_write);
            for (const unity::KeywordSet& set : sets) key += ' ' + set.choice(enabled);
            Use& use = uses.try_emplace(key, Use{material.path, numbers, std::move(enabled), state}).first->second;
            for (auto& [name, value] : use.numbers) value = std::max(value, numbers[name]);
        }
        std::vector<Use> list;
        list.reserve(uses.size());
        for (auto& [key, use] : uses) list.push_back(std::move(use));
        return list;
    }

    /// Why a pass has no code to compile, or nothing.
    static std::string lacks(const DrawnPass& drawn) {
        if (!drawn.pass->used.empty())
            return fmt::format("takes the pass {} from another shader; price that shader", drawn.pass->used);
        if (drawn.pragma("surface"))
            return fmt::format("is a surface shader, whose code only Unity can generate; {}", build_advice);
        if (drawn.pass->is_glsl) return fmt::format("has a GLSLPROGRAM; {}", build_advice);
        return drawn.pragma("vertex")
                   ? ""
                   : fmt::format("has a fixed-function pass, whose code only Unity can generate; {}", build_advice);
    }

    [[nodiscard]] Program stage_of(const DrawnPass& drawn, Stage stage, const std::string& entry_point) const {
        Program program = source_->program(stage);
        program.module.entry_point = entry_point;
        program.module.pass = drawn.name;
        program.shared = drawn.includes;
        program.text = drawn.pass->program;
        if (drawn.pass->is_cg)
            program.prelude = "#include \"HLSLSupport.cginc\"\n#include \"UnityShaderVariables.cginc\"\n";
        const std::vector<std::string> stated = drawn.pragma("target").value_or(std::vector<std::string>());
        std::string target = stated.empty() ? "2.5" : stated.front();
        std::erase_if(target, [](char letter) { return letter < '0' || letter > '9'; });
        program.defines.push_back("SHADER_TARGET=" + (target.size() == 2 ? target : "35"));
        if (const std::string mode = drawn.pass->tag("lightmode");
            Token{mode}.is_any({"forwardbase", "forwardadd", "shadowcaster"}))
            program.defines.push_back("UNITY_PASS_" + absl::AsciiStrToUpper(mode));
        for (const auto& [name, value] : drawn.pass->tags)
            program.module.hints[""].push_back(fmt::format("{}={}", name, value));
        for (const auto& [name, texture] : lab_.default_textures) program.module.hints[name] = {texture};
        editor_->prepare(program);
        return program;
    }

    void add_variant(Program program, const Use& use, const std::vector<unity::KeywordSet>& sets) {
        ShaderModule& module = program.module;
        for (const unity::KeywordSet& set : sets) {
            const std::string& keyword = set.choice(use.enabled);
            if (keyword.empty() || std::ranges::count(module.keywords, keyword) > 0) continue;
            module.keywords.push_back(keyword);
            if (!set.stage || set.stage == module.stage) program.defines.push_back(keyword);
        }
        // Code may test a keyword with `if`, where one that is off reads as false.
        std::set<std::string, std::less<>> declared;
        for (const unity::KeywordSet& set : sets) declared.insert(set.keywords.begin(), set.keywords.end());
        program.adapt = [declared, respell = program.adapt](Code& code, std::vector<Assumption>& notes) {
            for (std::size_t i = 1; i < code.tokens.size(); ++i)
                if (code.tokens[i - 1].is_any({"(", "!", "&&", "||"}) &&
                    token_at(code.tokens, i + 1).is_any({")", "&&", "||"}) && declared.contains(code.tokens[i].text))
                    code.tokens[i].text = "false";
            respell(code, notes);
        };
        // Materials may differ in nothing but their state.
        const auto is_same = [&](const Program& other) {
            return other.module.pass == module.pass && other.module.stage == module.stage &&
                   other.module.keywords == module.keywords;
        };
        if (std::ranges::any_of(programs_, is_same))
            module.keywords.push_back(fmt::format("material={}", without_extension(last_part(use.first_material))));
        module.render_state = use.state;
        module.uniform_defaults = use.numbers;

        programs_.push_back(std::move(program));
    }

    void add_pass(const DrawnPass& drawn, bool grabs_screen) {
        if (const std::string cause = lacks(drawn); !cause.empty()) {
            notes_.push_back({"pass-not-priced", cause, drawn.pass->start.where(), true});
            return;
        }
        std::vector<unity::KeywordSet> sets;
        for (const TokenSpan line : drawn.pragmas)
            for (unity::KeywordSet& set : unity::keyword_sets(line, *source_->options)) sets.push_back(std::move(set));
        if (std::ranges::any_of(
                sets, [](const unity::KeywordSet& set) { return !set.is_feature && set.keywords.size() > 1; }))
            note_once(notes_,
                      {"unity-keywords",
                       "keywords are as the materials and the pipeline set them; give those that scripts set with -D",
                       {source_->path()}});
        for (const Use& use : uses_of(drawn, sets)) {
            for (std::size_t stage = 0; stage < stage_pragmas.size(); ++stage) {
                const auto entry_point = drawn.pragma(stage_pragmas.at(stage));
                if (!entry_point || entry_point->empty()) continue;
                Program program = stage_of(drawn, static_cast<Stage>(stage), entry_point->front());
                if (grabs_screen) program.module.hints[""].emplace_back("grabpass");
                add_variant(std::move(program), use, sets);
            }
        }
    }

    const ShaderSource* source_;
    unity::ShaderLab lab_;
    std::shared_ptr<unity::Editor> editor_;
    std::set<std::string> global_;
    std::vector<unity::Material> materials_;
    std::vector<Program> programs_;
    std::vector<Assumption> notes_;
};

bool recognises(const ShaderSource& source) {
    const TokenSpan tokens = source.text->tokens;
    const bool is_lab =
        lower_case(token_at(tokens, 0).text) == "shader" && token_at(tokens, 1).kind == TokenKind::string;
    return is_lab || (extension_of(source.path()) == ".shader" && source.survey.words.has("SubShader"));
}

}  // namespace

extern const Dialect shaderlab_dialect{.name = "shaderlab",
                                       .precedence = Precedence::two_stages,
                                       .recognises = recognises,
                                       .programs = [](const ShaderSource& source) { return Planner(source).run(); }};

}  // namespace drawcost::inline importers
