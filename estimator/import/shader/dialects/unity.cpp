// What Unity's "Compile and show code" writes: ShaderLab passes, and in each the GLSL of every set of keywords.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline importers {
namespace {

/// In the order of Stage.
constexpr std::array<std::string_view, 5> stage_macros{"VERTEX", "HULL", "DOMAIN", "GEOMETRY", "FRAGMENT"};

/// The stage that an `#ifdef VERTEX` line starts. Older dumps open a quotation before it.
std::optional<Stage> stage_started_by(TokenSpan line) {
    if (line.size() < 3 || line[line.size() - 3] != "#" || line[line.size() - 2] != "ifdef") return std::nullopt;
    const auto* macro = std::ranges::find(stage_macros, line.back().text);
    if (macro == stage_macros.end()) return std::nullopt;
    return static_cast<Stage>(macro - stage_macros.begin());
}

/// The index of the `#endif` that ends the block whose text begins at `start`.
std::size_t end_of_block(TokenSpan tokens, std::size_t start) {
    int depth = 1;
    for (std::size_t i = start; i < tokens.size(); ++i) {
        if (!tokens[i].starts_directive()) continue;
        if (token_at(tokens, i + 1).is_any({"if", "ifdef", "ifndef"})) ++depth;
        if (token_at(tokens, i + 1) == "endif" && --depth == 0) return i;
    }
    throw error_at(tokens[start - 1], "the dump is cut off inside this program");
}

class DumpReader {
public:
    explicit DumpReader(const ShaderSource& source) : source_(&source) {}

    std::vector<Program> run() {
        const TokenSpan tokens = source_->text->tokens;
        for (std::size_t at = 0; at < tokens.size();) {
            const TokenSpan line = line_from(tokens, at);
            at += line.size();
            if (const std::optional<Stage> stage = stage_started_by(line)) {
                const std::size_t end = end_of_block(tokens, at);
                add_program(*stage, tokens.subspan(at, end - at));
                at = end;
            } else {
                read_pass(line);
                read_heading(line);
            }
        }
        close_heading();
        return finish();
    }

private:
    void read_pass(TokenSpan line) {
        const Token& first = line.front();
        const std::string value = spelling(line.subspan(1));
        if (first == "Pass" && token_at(line, 1) == "{") {
            pass_ = fmt::format("#{}", ++pass_count_);
            state_ = {};
            depth_write_property_ = nullptr;
            keywords_.clear();
        } else if (first == "Name" && line.size() == 2) {
            const std::string name(line[1].unquoted());
            pass_ = pass_names_.insert(name).second ? name : fmt::format("{} {}", name, pass_);
        } else if (first == "Blend") {
            state_.blend = state_.blend == "Off" ? value : fmt::format("{}; {}", state_.blend, value);
        } else if (first == "Cull") {
            state_.cull = value;
        } else if (first == "ZTest") {
            state_.depth_test = value;
        } else if (first == "ZWrite") {
            state_.depth_write = value != "Off";
            depth_write_property_ = value.starts_with('[') ? &first : nullptr;
        }
    }

    void read_keywords(TokenSpan line) {
        if (line.front() != "Local") keywords_.clear();
        const auto list = std::ranges::find_if(line, [](const Token& token) { return token.is_any({":", "{"}); });
        for (const Token& token : TokenSpan(list, line.end()))
            if (token.kind != TokenKind::symbol && token != "none") keywords_.emplace_back(token.unquoted());
    }

    void read_heading(TokenSpan line) {
        const Token& first = line.front();
        if (first == "Keywords" || token_at(line, 1).is_any({"Keywords", "keywords"})) {
            read_keywords(line);
        } else if (first == "--" && token_at(line, 1) == "Hardware") {
            tier_ = line.back().text;
        } else if (first == "--" && token_at(line, 1) == "Vertex" && token_at(line, 3) == "for") {
            open_heading(first, token_at(line, 4).unquoted());
        } else if (first == "SubProgram") {
            const std::string_view target = token_at(line, 1).unquoted();
            open_heading(first, target.substr(0, target.find(' ')));
            keywords_.clear();
            tier_ = target.substr(std::min(target.find("hw_tier"), target.size()));
            tier_ = tier_.substr(0, tier_.find(' '));
            heading_ = nullptr;  // The fragment half of such a pair is always empty.
        }
        // Older dumps give the version before the stages.
        for (std::size_t i = 0; i + 2 < line.size(); ++i) {
            if (line[i] != "#" || line[i + 1] != "version") continue;
            version_ = GlslVersion::named_by(line[i + 2], line[i]);
        }
    }

    void open_heading(const Token& at, std::string_view platform) {
        close_heading();
        platform_ = platform;
        version_ = platform == "gles" ? glsl_es_100 : glsl_es_300;
        if (platform.starts_with("gl"))
            heading_ = &at;
        else
            other_platforms_.insert(platform);
    }

    void close_heading() {
        if (heading_)
            notes_.push_back({"variant-missing", "Unity wrote no program for this variant", heading_->where(), true});
        heading_ = nullptr;
    }

    void add_program(Stage stage, TokenSpan text) {
        heading_ = nullptr;
        std::vector<std::string> keywords = keywords_;
        const auto [first_tier, is_first] = first_tiers_.try_emplace({pass_, platform_, keywords, stage}, text);
        if (!is_first) {
            if (std::ranges::equal(first_tier->second, text, {}, &Token::text, &Token::text)) return;
            keywords.push_back(fmt::format("tier={}", tier_));
        }
        Program& program = programs_.emplace_back(source_->program(stage));
        program.text = text;
        program.versions = {GlslVersion::declared_in(text).value_or(version_)};
        program.api = Api::gles;
        program.module.pass = pass_;
        program.module.keywords = std::move(keywords);
        program.module.render_state = state_;
        if (depth_write_property_)
            program.module.assumptions.push_back(
                {"render-state", "a material sets ZWrite; it is taken to be on", depth_write_property_->where()});
        platforms_.push_back(platform_);
    }

    std::vector<Program> finish() {
        std::string others;
        for (const std::string_view platform : other_platforms_) others += fmt::format(", {}", platform);
        others.erase(0, 2);
        if (programs_.empty())
            throw InputError({source_->path()},
                             fmt::format("is a Unity dump with no GLSL{}; choose GLES3 under 'Compile and show code'",
                                         others.empty() ? "" : ", only " + others),
                             ErrorKind::unsupported);
        if (source_->text->tokens.back() != "}")
            throw error_at(source_->text->tokens.back(), "the dump is cut off after this line");
        if (!others.empty())
            notes_.push_back({"platform-not-priced", "left out: the programs for " + others, {source_->path()}});
        std::vector<Assumption>& first_notes = programs_.front().module.assumptions;
        first_notes.insert(first_notes.end(), notes_.begin(), notes_.end());
        if (std::ranges::count(platforms_, platforms_.front()) != std::ssize(platforms_))
            for (std::size_t i = 0; i < programs_.size(); ++i)
                programs_[i].module.pass += fmt::format(" ({})", platforms_[i]);
        return std::move(programs_);
    }

    const ShaderSource* source_;
    std::vector<Program> programs_;
    std::vector<std::string_view> platforms_;  ///< Of each program.
    std::set<std::string_view> other_platforms_;
    std::vector<Assumption> notes_;
    std::map<std::tuple<std::string, std::string_view, std::vector<std::string>, Stage>, TokenSpan> first_tiers_;

    int pass_count_ = 0;
    std::set<std::string> pass_names_;
    std::string pass_;
    RenderState state_;
    const Token* depth_write_property_ = nullptr;

    std::vector<std::string> keywords_;
    std::string_view tier_;
    std::string_view platform_;
    GlslVersion version_ = glsl_es_300;
    const Token* heading_ = nullptr;  ///< Of a variant whose program has not come yet.
};

bool recognises(const ShaderSource& source) {
    const WordSet& words = source.survey.words;
    return words.has("SubShader") && words.has_any({"Disassembly", "SubProgram", "Keywords", "keywords"}) &&
           !words.has_any({"CGPROGRAM", "HLSLPROGRAM", "GLSLPROGRAM"});
}

}  // namespace

extern const Dialect unity_dialect{.name = "unity",
                                   .precedence = Precedence::container,
                                   .recognises = recognises,
                                   .programs = [](const ShaderSource& source) { return DumpReader(source).run(); }};

}  // namespace drawcost::inline importers
