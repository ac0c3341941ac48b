#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "estimator/asset/assumption.h"
#include "estimator/import/shader/text/sources.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

struct IncludeName {
    std::string name;
    bool angled = false;
};

/// What the tokens after `#include` name, when they are in quotes or angle brackets, or are a bare path.
[[nodiscard]] std::optional<IncludeName> include_name(TokenSpan tokens);

/// What a dialect adds to the preprocessor.
struct PreprocessorHooks {
    /// The text of an include that is not in the usual places, or nothing. The tokens must outlive the result.
    std::function<std::optional<TokenSpan>(const std::string& name, const Token& at, std::vector<Assumption>&)>
        supply_include;
    /// For a directive that starts one stage's part of a file, whether that part is wanted.
    std::function<std::optional<bool>(TokenSpan directive)> starts_part;
};

struct Preprocessed {
    Code code;
    /// The `#extension` and `#pragma` lines, for the compiler.
    std::vector<TokenSpan> directives;
    std::vector<Assumption> assumptions;
};

/// Runs `parts` through one C preprocessor. glslang's own will not do: dialects are adapted between preprocessing and
/// parsing, and a shader must see the macros of the version it names, whichever it is compiled as.
/// Each of `defines` is "NAME" or "NAME=VALUE". `#version` and `#line` are passed over. Throws InputError.
[[nodiscard]] Preprocessed preprocess(const std::vector<TokenSpan>& parts, const std::vector<std::string>& defines,
                                      Sources& sources, const PreprocessorHooks& hooks = {});

}  // namespace drawcost::inline shader_import
