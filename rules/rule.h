#pragma once

#include <fmt/core.h>

#include <array>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/percent_text.h"
#include "rules/facts/target.h"
#include "rules/measure.h"
#include "rules/severity.h"

namespace drawcost::inline rules {

struct FrameFacts;
struct ModelFacts;
struct ShaderFacts;
struct TextureFacts;

/// What a rule found on one target. Of those with one aspect, only the furthest past its limit is reported.
struct Problem {
    std::string message;   ///< With the measured value and the limit.
    double value = 0;      ///< More is worse. A baseline compares it.
    double limit = 0;      ///< In the same unit.
    SourceLocation where;  ///< Empty for the asset as a whole.
    std::string aspect;    ///< Tells one rule's problems in one asset apart, and holds no line number.
    bool advice = false;   ///< Only a warning, though the rule's budgets are errors.
    std::string_view fix;  ///< In place of the rule's.
};
using Problems = std::vector<Problem>;

/// A cost that a rule's fix raises. Once the finding is gone, a baseline lets it rise this far.
struct SideEffect {
    Measure measure = Measure::cycles;
    double factor = 1;
    std::string_view aspect;            ///< Of the problems whose fix it is; empty for all.
    bool reaches_other_stages = false;  ///< The shaders of the same name beside it take over work.
};
inline constexpr double any_factor = std::numeric_limits<double>::infinity();

/// A rule's fix in the terms of one engine.
struct EngineFix {
    Engine engine = Engine::none;
    std::string_view fix;     ///< Empty where the engine leaves its users no choice, so that there is no finding.
    std::string_view aspect;  ///< How the aspects that it is for end; empty for all.
};

/// Each file of the folders beside this one defines one, as `<file stem>_rule`. A rule reads finished costs, and
/// analyses nothing. Those of gate/ have no check of their own: the check and the baseline report them.
struct Rule {
    template <class Facts>
    using Check = void (*)(const Facts&, const Target&, Problems&);

    std::string_view name;
    std::string_view group;
    Severity severity = Severity::warning;
    std::string_view summary;
    std::string_view why;
    std::string_view when;  ///< Exactly what makes it fire.
    std::string_view fix;
    std::array<EngineFix, 6> engine_fixes{};  ///< The first that fits is taken.
    std::string_view source;
    std::array<const Threshold*, 4> thresholds{};
    std::array<SideEffect, 2> side_effects{};
    std::optional<Measure> follows;  ///< The cost that its problems' value is, where a side effect may raise that.

    Check<ShaderFacts> shader = nullptr;
    Check<ModelFacts> model = nullptr;
    Check<TextureFacts> texture = nullptr;
    Check<FrameFacts> frame = nullptr;
};

[[nodiscard]] std::span<const Rule* const> all_rules();
extern const Rule baseline_not_applied_rule;
extern const Rule cost_regression_rule;
extern const Rule no_longer_priced_rule;
extern const Rule partly_priced_rule;
extern const Rule repeated_asset_rule;
extern const Rule unpriced_file_rule;

/// An unknown name is an InputError at `where`, with the nearest one.
[[nodiscard]] const Rule& find_rule(std::string_view name, const SourceLocation& where = {});
[[nodiscard]] std::vector<std::string> threshold_names();

/// How far past its limit a value is, for choosing the worst of several.
[[nodiscard]] constexpr double badness(double value, double limit) { return limit > 0 ? value / limit : value; }

/// For messages: "121,496".
[[nodiscard]] std::string count_text(double count);

}  // namespace drawcost::inline rules
