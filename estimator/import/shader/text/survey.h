#pragma once

#include <absl/container/flat_hash_set.h>

#include <initializer_list>
#include <string_view>
#include <vector>

#include "estimator/import/shader/text/sources.h"

namespace drawcost::inline shader_import {

class WordSet {
public:
    WordSet() = default;
    explicit WordSet(TokenSpan tokens) { add(tokens); }

    void add(TokenSpan tokens);
    void add(std::string_view word) { words_.insert(word); }
    [[nodiscard]] bool has(std::string_view word) const { return words_.contains(word); }
    [[nodiscard]] bool has_any(std::initializer_list<std::string_view> words) const;

private:
    absl::flat_hash_set<std::string_view> words_;
};

/// What some files and their includes hold on every side of every `#if`: enough to tell their dialect and stages.
class Survey {
public:
    WordSet words;
    WordSet declared;                   ///< The words that follow what may be their type, or `#define`.
    WordSet tested;                     ///< The words of `#if` lines.
    std::vector<TokenSpan> directives;  ///< Other than conditions and macros, in the order met.

    bool has_main = false;  ///< As a function, or in a macro.

    void add(const SourceText& text, Sources& sources, std::size_t depth = 0);
    /// The first directive that starts with these words after its `#`, or an empty span.
    [[nodiscard]] TokenSpan find_directive(std::initializer_list<std::string_view> start) const;
    /// Whether the files use one of `names` and leave it to an engine to declare.
    [[nodiscard]] bool expects_any(std::initializer_list<std::string_view> names) const;
    /// Whether `##` could make `name` out of two of the words.
    [[nodiscard]] bool may_paste(std::string_view name) const;

private:
    bool pastes_tokens_ = false;
    absl::flat_hash_set<const SourceText*> seen_;
};

}  // namespace drawcost::inline shader_import
