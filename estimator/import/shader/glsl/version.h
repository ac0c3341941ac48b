#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// The number after `#version`, which alone tells GLSL ES from desktop GLSL.
struct GlslVersion {
    int number = 100;

    /// Throws InputError at `at` for a number that is no version.
    [[nodiscard]] static GlslVersion checked(int number, const Token& at = {});
    /// Likewise, for the token after `#version`.
    [[nodiscard]] static GlslVersion named_by(const Token& number, const Token& at);
    /// That of the first `#version` among `tokens`.
    [[nodiscard]] static std::optional<GlslVersion> declared_in(TokenSpan tokens);

    [[nodiscard]] bool is_es() const { return number == 100 || (number >= 300 && number <= 320); }
    /// Whether it has `in`, `out` and `texture` in place of `attribute`, `varying` and `texture2D`.
    [[nodiscard]] bool is_modern() const { return number >= 130; }
    [[nodiscard]] bool suits_vulkan() const { return number >= 140 && number != 300; }
    /// "GLSL ES 3.00" or "GLSL 4.50".
    [[nodiscard]] std::string name() const;
    /// What a driver defines, as "NAME=VALUE".
    [[nodiscard]] std::vector<std::string> macros() const;

    auto operator<=>(const GlslVersion&) const = default;
};

inline constexpr GlslVersion glsl_es_100{100};
inline constexpr GlslVersion glsl_es_300{300};
inline constexpr GlslVersion glsl_es_310{310};
inline constexpr GlslVersion glsl_es_320{320};
inline constexpr GlslVersion glsl_120{120};
inline constexpr GlslVersion glsl_400{400};
inline constexpr GlslVersion glsl_430{430};
inline constexpr GlslVersion glsl_450{450};
inline constexpr GlslVersion glsl_460{460};

}  // namespace drawcost::inline shader_import
