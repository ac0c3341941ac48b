#include "estimator/import/shader/text/preprocessor.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "base/files/path.h"
#include "base/text/text.h"
#include "estimator/import/shader/text/condition.h"
#include "estimator/import/shader/text/engine_headers.h"
#include "estimator/import/shader/text/glslify.h"
#include "estimator/import/shader/text/macros.h"

namespace drawcost::inline shader_import {
namespace {

class Preprocessor {
public:
    Preprocessor(Sources& sources, const PreprocessorHooks& hooks)
        : sources_(&sources), hooks_(&hooks), macros_(result_.code) {}

    void define(std::string text) {
        const std::size_t equals = text.find('=');
        const std::string line = equals == std::string::npos ? text + " 1" : std::string(text).replace(equals, 1, " ");
        const Tokens& definition = definitions_.emplace_back(result_.code.write(line));
        if (!token_at(definition, 0).is_word() || equals == 0)
            throw InputError({}, fmt::format("the define '{}' must be NAME or NAME=VALUE", text));
        macros_.define(definition);
    }

    void run(TokenSpan tokens) {
        macros_.spend(tokens.size(), token_at(tokens, 0));
        result_.code.tokens.reserve(result_.code.tokens.size() + tokens.size());
        files_.push_back({tokens});
        wanted_ = true;
        macros_.expand([this] { return next(); }, result_.code.tokens);
        if (!conditions_.empty()) throw error_at(*conditions_.back().start, "this #if has no #endif");
    }

    Preprocessed finish() { return std::move(result_); }

private:
    struct OpenFile {
        TokenSpan tokens;
        std::size_t next = 0;
    };
    struct Condition {
        const Token* start;
        bool active;
        bool settled;  ///< No later branch can be taken.
    };

    [[nodiscard]] bool active() const { return conditions_.empty() || conditions_.back().active; }

    const Token* next() {
        while (!files_.empty()) {
            OpenFile& file = files_.back();
            if (file.next == file.tokens.size()) {
                files_.pop_back();
            } else if (file.tokens[file.next].starts_directive()) {
                const TokenSpan line = line_from(file.tokens, file.next);
                file.next += line.size();
                directive(line);
            } else {
                const Token& token = file.tokens[file.next++];
                if (wanted_ && active()) return &token;
            }
        }
        return nullptr;
    }

    void directive(TokenSpan line) {
        if (line.size() < 2) return;
        if (hooks_->starts_part) {
            if (const std::optional<bool> wanted = hooks_->starts_part(line)) {
                wanted_ = *wanted;
                return;
            }
        }
        const Token& name = line[1];
        const TokenSpan rest = line.subspan(2);
        // The next part may start inside an include of a part that is not wanted.
        const bool is_include = name.is_any({"include", "include_with_pragmas"});
        if (is_include && active()) include(name, rest, true);
        if (!wanted_ || is_include || conditional(name, rest) || !active()) return;

        if (name == "define") {
            macro_name(name, rest);
            macros_.define(rest);
        } else if (name == "undef") {
            macros_.undefine(macro_name(name, rest));
        } else if (name == "error") {
            throw error_at(name, "the shader stops itself");
        } else if (name == "pragma" && token_at(rest, 0) == "once") {
            seen_once_.insert(files_.back().tokens.data());
        } else if (name == "pragma" && token_at(rest, 0) == "include_optional") {
            include(name, rest.subspan(1), false);
        } else if (name == "pragma" && token_at(rest, 0) == "glslify") {
            include_module(name, rest);
        } else if (name.is_any({"extension", "pragma"})) {
            result_.directives.push_back(line);
        } else if (!name.is_any({"version", "line", "warning"}) && name.kind != TokenKind::number) {
            throw error_at(name, fmt::format("'#{}' is not a directive", name.text));
        }
    }

    static std::string_view macro_name(const Token& directive, TokenSpan rest) {
        if (!token_at(rest, 0).is_word()) throw error_at(directive, fmt::format("#{} needs a name", directive.text));
        return rest.front().text;
    }

    bool holds(const Token& directive, TokenSpan rest) {
        if (directive.is_any({"if", "elif"})) return evaluate_condition(macros_.expand_directive(rest), directive);
        return directive == "else" || macros_.is_defined(macro_name(directive, rest)) == (directive == "ifdef");
    }

    /// Returns whether `directive` is one of `#if` and its kin.
    bool conditional(const Token& directive, TokenSpan rest) {
        if (directive.is_any({"if", "ifdef", "ifndef"}))
            conditions_.push_back({.start = &directive, .active = false, .settled = !active()});
        else if (!directive.is_any({"elif", "else", "endif"}))
            return false;
        if (conditions_.empty()) throw error_at(directive, fmt::format("this #{} has no #if", directive.text));
        if (directive == "endif") {
            conditions_.pop_back();
            return true;
        }
        Condition& condition = conditions_.back();
        condition.active = !condition.settled && holds(directive, rest);
        condition.settled = condition.settled || condition.active;
        return true;
    }

    std::optional<TokenSpan> find(const IncludeName& include, const Token& at) {
        const auto found = sources_->find_include(include.name, include.angled, at.where().file);
        try {
            if (!found)
                return hooks_->supply_include ? hooks_->supply_include(include.name, at, result_.assumptions)
                                              : std::nullopt;
            if (wanted_) found->note(include.name, at, result_.assumptions);
            return sources_->open(found->path).tokens;
        } catch (const PastLimit&) {
            throw;
        } catch (const InputError& error) {
            if (error.where().line > 0) throw;
            throw error_at(at, error.what(), error.kind());
        }
    }

    void include(const Token& at, TokenSpan rest, bool required) {
        std::optional<IncludeName> name = include_name(rest);
        if (!name) name = include_name(macros_.expand_directive(rest));
        if (!name && rest.size() == 1) name = IncludeName{spelling(rest) + ".glsl"};
        if (!name) throw error_at(at, "#include needs a name in quotes or angle brackets");
        constexpr std::size_t cost_of_finding = 256;  // In tokens.
        macros_.spend(cost_of_finding, at);
        const std::optional<TokenSpan> tokens = find(*name, at);
        if (!tokens && required && wanted_) throw missing_include_error(name->name, at);
        if (!tokens || seen_once_.contains(tokens->data())) return;
        if (files_.size() > max_include_depth) {
            const bool cycle =
                std::ranges::any_of(files_, [&](const OpenFile& file) { return file.tokens.data() == tokens->data(); });
            if (cycle && !wanted_) return;  // Guards are not followed there.
            throw PastLimit(
                error_at(at, cycle ? fmt::format("'{}' includes itself in a cycle that no guard ends", name->name)
                                   : fmt::format("includes nest past the limit of {}", max_include_depth)));
        }
        macros_.spend(tokens->size(), at);
        files_.push_back({*tokens});
    }

    void include_module(const Token& at, TokenSpan pragma) {
        if (files_.size() > max_include_depth)
            throw PastLimit(error_at(at, fmt::format("includes nest past the limit of {}", max_include_depth)));
        const TokenSpan tokens = glslify_.expand(pragma, *sources_, result_.code);
        macros_.spend(tokens.size(), at);
        files_.push_back({tokens});
    }

    Sources* sources_;
    const PreprocessorHooks* hooks_;
    Preprocessed result_;
    Macros macros_;
    GlslifyModules glslify_;
    std::deque<Tokens> definitions_;
    std::vector<OpenFile> files_;
    std::vector<Condition> conditions_;
    std::set<const Token*> seen_once_;
    bool wanted_ = true;
};

/// Vite's and webpack's GLSL plugins take a path with no quotes or with single ones, and with no extension.
std::optional<IncludeName> bare_include_name(TokenSpan tokens) {
    const std::string text = spelling(tokens);
    std::string name(trimmed(text, "'; "));
    if (name.find_first_of("./\\") == std::string::npos || name.find_first_of("(\"") != std::string::npos)
        return std::nullopt;
    return IncludeName{extension_of(name).empty() ? name + ".glsl" : name};
}

}  // namespace

std::optional<IncludeName> include_name(TokenSpan tokens) {
    const Token& first = token_at(tokens, 0);
    if (first.kind == TokenKind::string) return IncludeName{std::string(first.unquoted())};
    const auto close = std::ranges::find(tokens, ">", &Token::text);
    if (first != "<") return bare_include_name(tokens);
    // The slashes of a URL start a comment, which takes the closing bracket with it.
    if (close == tokens.end())
        return tokens.back() == ":" ? std::optional(IncludeName{spelling(tokens.subspan(1)) + "//"}) : std::nullopt;
    return IncludeName{spelling(TokenSpan(tokens.begin() + 1, close)), true};
}

Preprocessed preprocess(const std::vector<TokenSpan>& parts, const std::vector<std::string>& defines, Sources& sources,
                        const PreprocessorHooks& hooks) {
    Preprocessor preprocessor(sources, hooks);
    for (const std::string& define : defines) preprocessor.define(define);
    for (const TokenSpan part : parts) preprocessor.run(part);
    return preprocessor.finish();
}

}  // namespace drawcost::inline shader_import
