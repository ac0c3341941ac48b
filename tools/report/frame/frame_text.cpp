// The one-screen summary of a frame.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/percent_text.h"
#include "estimator/frame/price/diagnosis.h"
#include "models/catalog/gpu.h"
#include "tools/report/frame/advice_report.h"
#include "tools/report/frame/frame_report.h"

namespace drawcost::inline writers {
namespace {

/// A game's scene makes the same guess of dozens of shaders, which would bury the others.
void print_assumptions(const Terminal& out, std::span<const Assumption> all, bool in_full) {
    constexpr std::size_t few = 12;
    constexpr int most_of_a_kind = 2;
    std::map<std::string_view, int> kinds;
    std::vector<Assumption> shown;
    for (const Assumption& assumption : all)
        if (in_full || all.size() <= few || assumption.is_omission || ++kinds[assumption.kind] <= most_of_a_kind)
            shown.push_back(assumption);
    out.assumptions(shown);
    if (shown.size() < all.size())
        out.line({{fmt::format("  assumed: {} more of these kinds, which --details lists", all.size() - shown.size()),
                   Tone::faint}});
}

Cell used_cell(double share) { return {percent_text(share), share > 1 ? Tone::bad : Tone::good}; }

Cell bar(double share) {
    constexpr int width = 16;
    std::string text;
    for (int i = 0; i < width; ++i) text += i < share * width ? "█" : "░";
    return {text, used_cell(share).tone};
}

std::string fps_text(double fps) { return fps < 100 ? fmt::format("{:.3g} fps", fps) : fmt::format("{:.0f} fps", fps); }

void print_cause(const Terminal& out, const FrameCost& frame, const Cause& cause, const std::string& lead) {
    out.line({"  ",
              {lead + cause.budget + (cause.over ? " over: " : ": "), cause.over ? Tone::bad : Tone::faint},
              cause.message});
    std::string draws;
    for (const Cause::Culprit& culprit : cause.draws)
        draws += fmt::format("{}{} {}", draws.empty() ? "" : ", ", draw_label(frame, culprit.pass, culprit.draw),
                             percent_text(culprit.share));
    if (!draws.empty()) out.line({{"    most from ", Tone::faint}, draws});
}

void print_budgets(const Terminal& out, const FrameCost& frame) {
    const Verdict& verdict = frame.verdict;
    const auto row = [](const char* name, auto estimate, const auto& range, auto budget, double used) {
        return std::vector<Cell>{name,
                                 {to_text(estimate), Tone::heading},
                                 {to_text(range.low), Tone::faint},
                                 {to_text(range.high), Tone::faint},
                                 to_text(budget),
                                 used_cell(used),
                                 bar(used)};
    };
    Table table{
        {{"a frame", Align::left},
         {frame.calibration ? "calibrated" : "estimate"},
         {"low"},
         {"high"},
         {"budget"},
         {"used"},
         {"", Align::left}},
        {row("clocks", frame.cost.clocks, frame.clocks_range, verdict.budget_clocks, verdict.clocks_used),
         row("bandwidth", frame.cost.counters.bytes(), frame.bytes_range, verdict.budget_bytes, verdict.bytes_used)}};
    if (const std::optional<Bytes>& budget = frame.budget.texture_memory)
        table.rows.push_back(row("textures", frame.texture_memory,
                                 LowHigh<Bytes>{frame.texture_memory, frame.texture_memory}, *budget,
                                 verdict.memory_used));
    out.table(table);
}

std::string power_text(const PowerEstimate& power) {
    const std::string heat = power.throttles ? fmt::format("throttles to {} and {}", to_text(power.sustained_clock),
                                                           fps_text(power.sustained_fps))
                                             : "does not throttle";
    return fmt::format("{} at {}; {} (rough: power is all but unchecked)", to_text(power.total()), to_text(power.clock),
                       heat);
}

/// Empty when nothing was run.
std::string run_text(const RunSummary& run) {
    std::string text = run.vertices > 0 ? fmt::format("{} vertices", with_commas(run.vertices)) : "";
    if (run.draws == 0) return text;
    text += fmt::format("{}the branches and loops of {} draw{}", text.empty() ? "" : "; ", with_commas(run.draws),
                        run.draws == 1 ? "" : "s");
    if (run.share >= 1) return text + ", for every thread";
    return text + fmt::format(", on {:.2g}% of the threads (standard error {:.1f}%)", 100 * run.share, 100 * run.error);
}

void print_facts(const Terminal& out, const FrameCost& frame) {
    const Cost& cost = frame.cost;
    const Counters& counters = cost.counters;
    Table facts{{{"", Align::left}, {"", Align::left}}};
    const auto add = [&](const char* name, const std::string& text) {
        facts.rows.push_back({{name, Tone::faint}, text});
    };
    add("time", fmt::format("{}, {} load, up to {}; limited by {}", to_text(cost.time), percent_text(cost.load),
                            fps_text(cost.reachable_fps), describe(cost.limit)));
    add("work",
        fmt::format("{} triangles ({} visible) in {} draws; overdraw {:.2f}", with_commas(counters.primitives.input()),
                    with_commas(counters.primitives.visible), with_commas(counters.draw_calls), cost.overdraw));
    if (const std::string run = run_text(frame.run); !run.empty()) add("run", run);
    add("power", power_text(frame.power));
    if (frame.views.size() > 1) {
        const ViewCost& median = frame.views[frame.median_view];
        add(frame.capture ? "frames" : "views",
            fmt::format("worst of {}: {}; the median, {}, takes {} clocks and {}", frame.views.size(),
                        frame.views[frame.worst_view].name, median.name, to_text(median.clocks),
                        to_text(median.bytes)));
    }
    out.table(facts);
}

/// Such as ", frame 3, captured at 800x600". It is empty for a frame that was not captured.
std::string origin_text(const FrameCost& frame) {
    if (!frame.capture) return "";
    const auto [number, size] = *frame.capture;
    const std::string which = frame.views.size() > 1
                                  ? fmt::format(", {} to {}", frame.views.front().name, frame.views.back().name)
                                  : fmt::format(", frame {}", number);
    return fmt::format("{}, captured at {}", number > 0 || frame.views.size() > 1 ? which : "", to_text(size));
}

void print_each_frame(const Terminal& out, const FrameCost& frame) {
    Table table{{{"", Align::left}, {"clocks"}, {"used"}, {"bandwidth"}, {"used"}, {"time"}, {"", Align::left}}};
    for (const ViewCost& view : frame.views)
        table.rows.push_back({view.name,
                              to_text(view.clocks),
                              used_cell(view.clocks / frame.verdict.budget_clocks),
                              to_text(view.bytes),
                              used_cell(view.bytes / frame.verdict.budget_bytes),
                              to_text(view.time),
                              {&view == &frame.views[frame.worst_view] ? "the worst" : "", Tone::warning}});
    out.table(table);
}

/// Those that take most of either budget, in the frame's order.
std::vector<const PassCost*> dearest_passes(const FrameCost& frame, std::size_t most) {
    std::vector<const PassCost*> passes(frame.passes.size());
    std::ranges::transform(frame.passes, passes.begin(), [](const PassCost& pass) { return &pass; });
    std::ranges::stable_sort(passes, std::greater<>(), [&](const PassCost* pass) {
        return std::max(pass->cost.clocks / frame.verdict.budget_clocks,
                        pass->cost.counters.bytes() / frame.verdict.budget_bytes);
    });
    passes.resize(std::min(passes.size(), most));
    std::ranges::sort(passes);
    return passes;
}

void print_passes(const Terminal& out, const FrameCost& frame, bool lists_all) {
    constexpr std::size_t screenful = 30;
    const std::vector<const PassCost*> listed = dearest_passes(frame, lists_all ? frame.passes.size() : screenful);
    Table table{{{"pass", Align::left},
                 {"size", Align::left},
                 {"clocks"},
                 {"read"},
                 {"written"},
                 {"overdraw"},
                 {"limited by", Align::left}}};
    for (const PassCost* own : listed) {
        const PassCost& pass = *own;
        std::string size = to_text(pass.size);
        if (pass.views > 1) size += fmt::format(" x{}", pass.views);
        if (pass.samples > 1) size += fmt::format(" {}xMSAA", pass.samples);
        if (pass.bins > 0)
            size += pass.direct ? " direct" : fmt::format(" in {} bin{}", pass.bins, pass.bins == 1 ? "" : "s");
        const Counters& counters = pass.cost.counters;
        table.rows.push_back({(pass.merged ? "+ " : "") + pass.name, pass.attachments.empty() ? "" : size,
                              to_text(pass.cost.clocks), to_text(counters.read.total()),
                              to_text(counters.written.total()), fmt::format("{:.2f}", pass.cost.overdraw),
                              std::string(describe(pass.cost.limit))});
        if (frame.capture)
            table.rows.back().insert(table.rows.back().begin() + 1,
                                     {event_cell(pass.event), with_commas(counters.draw_calls)});
    }
    if (frame.capture) table.columns.insert(table.columns.begin() + 1, {{"event"}, {"draws"}});
    out.table(table);
    if (listed.size() < frame.passes.size())
        out.line({{fmt::format("  these are the dearest of {} passes; --details lists all", frame.passes.size()),
                   Tone::faint}});
}

void print_calibration(const Terminal& out, const Calibration& calibration) {
    const auto error = [](const std::optional<double>& share) {
        return share ? fmt::format("{:+.0f}%", std::round(100 * *share) + 0.0) : "-";
    };
    Table table{{{"our error on", Align::left},
                 {"clocks"},
                 {"read"},
                 {"written"},
                 {"calibrated: clocks"},
                 {"read"},
                 {"written"}}};
    for (const Calibration::Check& check : calibration.checks)
        table.rows.push_back({check.name, error(check.error.clocks), error(check.error.read_bytes),
                              error(check.error.written_bytes), error(check.residual.clocks),
                              error(check.residual.read_bytes), error(check.residual.written_bytes)});
    out.table(table);
    const Correction& correction = calibration.correction;
    out.line({fmt::format("  calibrated by x{:.2f} for clocks, x{:.2f} for reads and x{:.2f} for writes",
                          correction.clocks, correction.read, correction.written)});
}

void print_one(const Terminal& out, const FrameEntry& entry, const FrameDetail& detail) {
    const FrameCost& frame = entry.cost;
    const Device& device = *entry.device;
    out.line({{entry.file, Tone::heading}, origin_text(frame), entry.tier.empty() ? "" : ", tier " + entry.tier});
    out.line({fmt::format("{} ({}, {} cores, {}) at {} and {}: ", device.title, device.gpu->title, device.cores,
                          to_text(device.max_clock), to_text(frame.resolution), fps_text(frame.budget.fps)),
              verdict_cell(frame)});
    const auto section = [&](bool wanted, const auto& print) {
        if (!wanted) return;
        out.line();
        print();
    };
    section(true, [&] { print_budgets(out, frame); });
    section(true, [&] { print_facts(out, frame); });
    section(frame.capture && frame.views.size() > 1, [&] { print_each_frame(out, frame); });
    section(frame.passes.size() > 1, [&] { print_passes(out, frame, detail.counters); });
    section(detail.counters, [&] { print_frame_counters(out, frame); });
    section(detail.draws > 0, [&] { print_frame_draws(out, frame, detail.draws); });
    section(detail.lines != nullptr, [&] { print_frame_lines(out, frame, detail.lines); });
    section(frame.calibration.has_value(), [&] { print_calibration(out, *frame.calibration); });
    out.line();
    for (const Cause& cause : frame.diagnosis)
        if (cause.over || detail.counters || &cause == frame.diagnosis.data()) print_cause(out, frame, cause, "");
    if (frame.has_too_many_draws()) out.line({"  ", {draws_warning(frame), Tone::warning}});
    print_assumptions(out, frame.assumptions, detail.counters);
    if (detail.counters)
        out.assumptions(frame.hardware_assumptions);
    else
        out.line({{"  low and high rest on unpublished hardware behaviour; --details names it, and shows every counter",
                   Tone::faint}});
}

void print_side_by_side(const Terminal& out, std::span<const FrameEntry> entries) {
    out.line({{entries.front().file, Tone::heading}, origin_text(entries.front().cost)});
    Table table{{{"tier", Align::left},
                 {"device", Align::left},
                 {"target", Align::left},
                 {"clocks"},
                 {"used"},
                 {"bandwidth"},
                 {"used"},
                 {"time"},
                 {"limited by", Align::left},
                 {"", Align::left}}};
    const bool names_worst = entries.front().cost.capture && entries.front().cost.views.size() > 1;
    std::vector<Assumption> assumptions;
    for (const FrameEntry& entry : entries) {
        const FrameCost& frame = entry.cost;
        table.rows.push_back({entry.tier, frame.device,
                              fmt::format("{} {}", to_text(frame.resolution), fps_text(frame.budget.fps)),
                              to_text(frame.cost.clocks), used_cell(frame.verdict.clocks_used),
                              to_text(frame.cost.counters.bytes()), used_cell(frame.verdict.bytes_used),
                              to_text(frame.cost.time), std::string(describe(frame.cost.limit)), verdict_cell(frame)});
        if (names_worst) table.rows.back().insert(table.rows.back().begin() + 3, frame.views[frame.worst_view].name);
        for (const Assumption& assumption : frame.assumptions) note_once(assumptions, assumption);
    }
    if (names_worst) table.columns.insert(table.columns.begin() + 3, {"worst", Align::left});
    drop_empty_first_column(table);
    out.table(table);
    out.line();
    for (const FrameEntry& entry : entries)
        for (const Cause& cause : entry.cost.diagnosis)
            if (cause.over)
                print_cause(out, entry.cost, cause,
                            (entry.tier.empty() ? "" : entry.tier + ", ") + entry.cost.device + ", ");
    if (const auto many = std::ranges::find_if(entries, &FrameCost::has_too_many_draws, &FrameEntry::cost);
        many != entries.end())
        out.line({"  ", {draws_warning(many->cost), Tone::warning}});
    print_assumptions(out, assumptions, false);
    out.line({{"  'used' is of the budget; name one --tier or --device, or add --details, for ranges, passes and power",
               Tone::faint}});
}

}  // namespace

Cell verdict_cell(const FrameCost& frame) {
    const Verdict& verdict = frame.verdict;
    const std::string label = frame.calibration ? " (calibrated)" : "";
    if (verdict.drops_frames) return {"drops frames" + label, Tone::bad};
    if (!verdict.within_budget()) return {"over budget" + label, Tone::bad};
    if (verdict.incomplete()) return {"incomplete" + label, Tone::warning};
    return verdict.likely_fits() ? Cell("likely fits" + label, Tone::warning) : Cell("fits" + label, Tone::good);
}

void drop_empty_first_column(Table& table) {
    if (!std::ranges::all_of(table.rows, [](const std::vector<Cell>& row) { return row.front().text.empty(); })) return;
    table.columns.erase(table.columns.begin());
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin());
}

void print_frames(const Terminal& out, std::span<const FrameEntry> entries, const FrameDetail& detail) {
    const bool tables = !detail.counters && detail.draws == 0 && !detail.lines;
    bool first = true;
    for (auto start = entries.begin(); start != entries.end();) {
        if (start->error) {
            ++start;
            continue;
        }
        const auto end = std::find_if(start + 1, entries.end(), [&](const FrameEntry& next) {
            return !tables || next.error || next.file != start->file;
        });
        if (!std::exchange(first, false)) out.line();
        if (end - start == 1)
            print_one(out, *start, detail);
        else
            print_side_by_side(out, {start, end});
        for (; start != end; ++start) {
            if (const std::optional<WrittenImage>& image = start->image) {
                out.line();
                out.line(
                    {{"Wrote " + image->file, Tone::heading},
                     fmt::format(", {}{}", to_text(image->size), start->tier.empty() ? "" : ", tier " + start->tier)});
                out.assumptions(image->assumptions);
            }
            if (!start->advice) continue;
            out.line();
            out.line({{"Advice for " + start->cost.device, Tone::heading},
                      start->tier.empty() ? "" : ", tier " + start->tier});
            print_advice(out, *start->advice);
        }
    }
}

}  // namespace drawcost::inline writers
