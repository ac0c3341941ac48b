#include "estimator/advice/weigh_fixes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "estimator/advice/engine_settings.h"
#include "estimator/advice/short_list.h"
#include "estimator/frame/count/counts.h"

namespace drawcost::advice {
namespace {

/// Each fix costs a whole estimate, so beyond this many of a kind the lightest are priced as one.
constexpr std::size_t priced_alone = 6;
/// So is any of those that has less than this share of the kind's weight, unless it needs no estimate.
constexpr double least_weight = 0.1;
/// Of the frame's clocks, bytes or texture memory.
constexpr double least_share = 0.002;

template <class Subject>
std::function<void(Subject&)> in_turn(std::vector<std::function<void(Subject&)>> changes) {
    return [all = std::move(changes)](Subject& subject) {
        for (const auto& change : all) change(subject);
    };
}

/// The first of `lightest` stands for them all, and the others are left with nothing to apply.
void join(std::span<Fix* const> lightest) {
    Fix& joined = *lightest.front();
    std::vector<std::function<void(Frame&)>> changes;
    std::vector<std::function<void(CommandBuffer&)>> edits;
    std::set<std::string> identities;
    for (Fix* fix : lightest) {
        joined.words.steps.push_back(fix->words.action);
        changes.push_back(std::exchange(fix->apply, nullptr));
        if (fix->edit.apply) edits.push_back(fix->edit.apply);
        joined.edit.recounts = joined.edit.recounts || fix->edit.recounts;
        identities.insert(fix->identity);
        if (fix != &joined && joined.freed) *joined.freed += fix->freed.value_or(Bytes{});
    }
    joined.words.action += fmt::format(", and {} more like it", lightest.size() - 1);
    joined.identity = fmt::format("{}", fmt::join(identities, ""));
    joined.apply = in_turn(std::move(changes));
    joined.edit.apply = in_turn(std::move(edits));
}

Fixes proposals(const Survey& survey) {
    Fixes fixes;
    for (const auto propose :
         {propose_shader_fixes, propose_texture_fixes, propose_geometry_fixes, propose_state_fixes, propose_pass_fixes})
        propose(survey, fixes);
    if (survey.frame) put_in_engine_terms(survey.frame->engine, fixes);

    std::map<std::pair<std::string, Harm>, std::vector<Fix*>> kinds;
    std::map<std::string, int> namesakes;
    for (Fix& fix : fixes) {
        fix.identity = fmt::format("\n{}\n{}\n", fix.words.subject, fix.words.action);
        fix.identity += std::to_string(namesakes[fix.identity]++);
        fix.words.lossless = fix.harm == Harm::none;
        if (fix.setting.empty()) kinds[{fix.words.kind, fix.harm}].push_back(&fix);
    }
    for (auto& [kind, alike] : kinds) {
        if (alike.size() <= priced_alone + 1) continue;
        std::ranges::sort(alike, {}, [](const Fix* fix) { return std::pair(-fix->weight, fix); });
        double weight = 0;
        for (const Fix* fix : alike) weight += fix->weight;
        const auto is_light = [&](const Fix* fix) { return !fix->freed && fix->weight < least_weight * weight; };
        join({std::find_if(alike.begin(), alike.begin() + priced_alone, is_light), alike.end()});
    }
    std::erase_if(fixes, [](const Fix& fix) { return !fix.apply && !fix.resolution; });
    return fixes;
}

class Scales {
public:
    Scales(const Survey& survey, const Estimator& estimate, const Progress& progress)
        : before_(survey.cost),
          estimate_(estimate),
          memory_(before_.texture_memory.real()),
          fixes_(proposals(survey)),
          alone_(fixes_.size()) {
        parallel_for_with_progress(fixes_.size(), progress, [&](std::size_t fix) { alone_[fix] = estimated({fix}); });
        for (std::size_t fix = 0; fix < fixes_.size(); ++fix) known_[{fix}] = alone_[fix];
        for (std::size_t fix = 0; fix < fixes_.size(); ++fix)
            if (is_worthwhile(alone_[fix].saving)) ranked_.push_back(fix);
        std::ranges::sort(ranked_, {}, [&](std::size_t fix) {
            return std::tuple(-relief(alone_[fix].saving), -alone_[fix].saving.memory.value, fix);
        });
    }

    [[nodiscard]] FrameAdvice advice() {
        FrameAdvice advice;
        for (const std::size_t fix : ranked_) {
            advice.fixes.push_back(fixes_[fix].words);
            advice.fixes.back().saving = alone_[fix].saving;
        }
        const PricedFixes offered{fixes_, alone_, ranked_, [this](const Choice& choice) { return priced(choice); }};
        advice.lossless = priced(offered.all_that([](const Fix& fix) { return fix.harm == Harm::none; }));
        advice.combined = priced(offered.all_that([](const Fix& /*fix*/) { return true; }));
        if (const Verdict& verdict = before_.verdict; verdict.incomplete()) {
            advice.outcome = AdviceOutcome::incomplete;
        } else if (verdict.fits()) {
            advice.headroom = {verdict.budget_clocks - before_.clocks_range.high,
                               verdict.budget_bytes - std::min(before_.bytes_range.high, verdict.budget_bytes),
                               1 / std::max(verdict.high_used, 1e-6)};
        } else if (verdict.likely_fits()) {
            advice.outcome = AdviceOutcome::likely_fits;
        } else if (advice.combined.verdict.within_budget() || advice.lossless.verdict.within_budget()) {
            advice.short_list = short_list(offered, advice.combined.verdict.surely_within_budget() ||
                                                        advice.lossless.verdict.surely_within_budget());
            advice.outcome =
                advice.short_list.verdict.has_omissions ? AdviceOutcome::incomplete : AdviceOutcome::fits_with_fixes;
        } else {
            advice.outcome = AdviceOutcome::cannot_fit;
        }
        for (FixSet* set : {&advice.lossless, &advice.combined, &advice.short_list})
            for (std::size_t& fix : set->fixes) fix = rank_of(fix);
        return advice;
    }

private:
    [[nodiscard]] std::size_t rank_of(std::size_t fix) const {
        return static_cast<std::size_t>(std::ranges::find(ranked_, fix) - ranked_.begin());
    }

    /// The shares of the budgets that it frees.
    [[nodiscard]] double relief(const Saving& saving) const {
        return saving.clocks / before_.verdict.budget_clocks +
               saving.bytes.value / before_.verdict.budget_bytes.real() +
               (before_.verdict.memory_used > 1 ? memory_freed(saving.memory.value) : 0);
    }

    /// Of its budget.
    [[nodiscard]] double memory_freed(double bytes) const {
        return share_of(bytes, memory_) * before_.verdict.memory_used;
    }

    [[nodiscard]] bool is_worthwhile(const Saving& saving) const {
        const double clocks = saving.clocks / before_.cost.clocks;
        const double bytes = saving.bytes.value / std::max(before_.cost.counters.bytes().real(), 1.0);
        if (std::max(clocks, bytes) >= least_share) return relief(saving) > 0;
        return std::min(clocks, bytes) > -least_share && saving.memory.value > least_share * memory_;
    }

    /// Each choice is estimated once.
    [[nodiscard]] FixSet priced(Choice choice) {
        std::ranges::sort(choice);
        auto known = known_.find(choice);
        if (known == known_.end()) known = known_.emplace(choice, estimated(choice)).first;
        FixSet set = known->second;
        set.fixes = mildest_first(std::move(choice));
        return set;
    }

    /// `choice` is in the order of `fixes_`. The result does not list them.
    [[nodiscard]] FixSet estimated(const Choice& choice) const {
        std::vector<const Fix*> chosen;
        Resolution resolution = before_.resolution;
        Bytes freed;
        for (const std::size_t fix : choice) {
            chosen.push_back(&fixes_[fix]);
            resolution = fixes_[fix].resolution.value_or(resolution);
            freed += fixes_[fix].freed.value_or(Bytes{});
        }
        if (std::ranges::all_of(chosen, [](const Fix* fix) { return fix->freed.has_value(); })) {
            Verdict verdict = before_.verdict;
            verdict.memory_used -= memory_freed(freed.real());
            return {.saving = {.memory = {freed.real()}}, .verdict = verdict};
        }
        const FrameCost after = estimate_(chosen, resolution);
        return {{},
                {before_.cost.clocks - after.cost.clocks,
                 {before_.cost.counters.bytes().real() - after.cost.counters.bytes().real()},
                 {memory_ - after.texture_memory.real()}},
                after.verdict};
    }

    [[nodiscard]] Choice mildest_first(Choice choice) const {
        std::ranges::sort(choice, {}, [&](std::size_t fix) { return std::pair(fixes_[fix].harm, rank_of(fix)); });
        return choice;
    }

    const FrameCost& before_;
    const Estimator& estimate_;
    double memory_;
    Fixes fixes_;
    std::vector<FixSet> alone_;
    std::map<Choice, FixSet> known_;
    Choice ranked_;  ///< Those that are worth making, the largest saving first.
};

std::string summary_of(const FrameAdvice& advice) {
    if (advice.headroom)
        return fmt::format("It fits, with {} clocks and {} a frame to spare: room for {:.1f} times the work.",
                           to_text(advice.headroom->clocks), to_text(advice.headroom->bytes),
                           std::floor(advice.headroom->growth * 10) / 10);
    if (advice.outcome == AdviceOutcome::likely_fits)
        return "It likely fits: the estimate is within its budgets, but a high figure is not.";
    if (advice.outcome == AdviceOutcome::cannot_fit)
        return fmt::format("No set of these fixes makes it fit: with all of them it uses {}.",
                           use_text(advice.combined.verdict));
    const std::vector<std::string> list = short_list_steps(advice);
    if (advice.outcome == AdviceOutcome::incomplete) {
        return "A part of it was not priced, so it may not fit. " +
               (list.empty() ? "The rest is within budget."
                             : fmt::format("With {} {}, the rest uses {}.", list.size(),
                                           list.size() == 1 ? "fix" : "fixes", use_text(advice.short_list.verdict)));
    }
    const bool lossless =
        std::ranges::all_of(advice.short_list.fixes, [&](std::size_t fix) { return advice.fixes[fix].lossless; });
    return fmt::format("{} {}{} it {}, at {}.", list.size(), lossless ? "lossless " : "",
                       list.size() == 1 ? "fix makes" : "fixes make",
                       advice.short_list.verdict.fits() ? "fit" : "likely to fit", use_text(advice.short_list.verdict));
}

}  // namespace

FrameAdvice weigh_fixes(const Survey& survey, const Estimator& estimate, const Progress& progress) {
    FrameAdvice advice = Scales(survey, estimate, progress).advice();
    advice.summary = summary_of(advice);
    return advice;
}

}  // namespace drawcost::advice
