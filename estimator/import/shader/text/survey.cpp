#include "estimator/import/shader/text/survey.h"

#include <algorithm>

#include "estimator/import/shader/text/preprocessor.h"

namespace drawcost::inline shader_import {
namespace {

const SourceText* included_by(TokenSpan directive, const SourceText& text, Sources& sources) {
    const std::optional<IncludeName> include = include_name(directive.subspan(2));
    const auto found = include ? sources.find_include(include->name, include->angled, text.path()) : std::nullopt;
    try {
        return found ? &sources.open(found->path) : nullptr;
    } catch (const PastLimit&) {
        throw;
    } catch (const InputError&) {
        return nullptr;  // The preprocessor reports it, should the line turn out to count.
    }
}

}  // namespace

void WordSet::add(TokenSpan tokens) {
    for (const Token& token : tokens)
        if (token.is_word()) words_.insert(token.text);
}

bool WordSet::has_any(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [this](std::string_view word) { return has(word); });
}

void Survey::add(const SourceText& text, Sources& sources, std::size_t depth) {
    if (depth > max_include_depth || !seen_.insert(&text).second) return;
    words.add(text.tokens);
    for (std::size_t i = 0; i < text.tokens.size(); ++i) {
        const Token& before = token_at(text.tokens, i - 1);
        if (text.tokens[i].is_word() && before.is_word() && !before.is_any({"return", "else"}))
            declared.add(text.tokens[i].text);
        if (text.tokens[i] == "main")
            has_main = has_main || token_at(text.tokens, i + 1) == "(" || token_at(text.tokens, i - 2) == "define";
        if (!text.tokens[i].starts_directive()) continue;
        const TokenSpan line = line_from(text.tokens, i);
        const Token& name = token_at(line, 1);
        if (name.is_any({"if", "ifdef", "ifndef", "elif"}))
            tested.add(line);
        else if (name == "define")
            pastes_tokens_ = pastes_tokens_ || mentions(line, "##");
        else if (!name.is_any({"else", "endif", "undef"}))
            directives.push_back(line);
        if (!name.is_any({"include", "include_with_pragmas"})) continue;
        if (const SourceText* included = included_by(line, text, sources)) add(*included, sources, depth + 1);
    }
}

bool Survey::expects_any(std::initializer_list<std::string_view> names) const {
    return std::ranges::any_of(names, [this](std::string_view name) { return words.has(name) && !declared.has(name); });
}

bool Survey::may_paste(std::string_view name) const {
    for (std::size_t split = 1; pastes_tokens_ && split < name.size(); ++split)
        if (words.has(name.substr(0, split)) && words.has(name.substr(split))) return true;
    return false;
}

TokenSpan Survey::find_directive(std::initializer_list<std::string_view> start) const {
    for (const TokenSpan line : directives)
        if (line.size() > start.size() && std::equal(start.begin(), start.end(), line.begin() + 1)) return line;
    return {};
}

}  // namespace drawcost::inline shader_import
