#pragma once

// The result of a check, as one plain value. Every output format is written from it.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.h"
#include "estimator/asset/assumption.h"
#include "rules/measure.h"
#include "rules/severity.h"

namespace drawcost::inline jobs {

struct Figure {
    Measure measure = Measure::cycles;
    double value = 0;
    std::optional<double> budget;

    bool operator==(const Figure&) const = default;
};

/// What one part of an asset costs on one device of one tier.
struct CostRow {
    std::string item;  ///< A shader's pass, stage and keywords, or a frame's pass. Empty for the whole asset.
    std::string tier;
    std::string device;
    std::string note;  ///< What limits a shader or a frame, or the format that a texture ships in.
    std::vector<Figure> figures;

    [[nodiscard]] const Figure* find(Measure measure) const;
    bool operator==(const CostRow&) const = default;
};

/// An asset has at most one for each rule, subject and tier: the worst over devices, variants and places.
struct Finding {
    std::string rule;
    Severity severity = Severity::warning;
    SourceLocation where;
    std::string subject;  ///< What in the asset it is about. It stays the same when lines move.
    std::string tier;     ///< Empty, as is the device, for one that holds on all.
    std::string device;
    double value = 0;  ///< More is worse.
    double limit = 0;
    std::string message;
    std::string fix;

    bool operator==(const Finding&) const = default;
};

/// Why a cost differs from its baseline. A rise is from `advice` when it is the price of a fix that a finding asked
/// for.
enum class Origin : std::uint8_t { asset, settings, model, asset_and_model, advice };
inline constexpr std::array<std::string_view, 5> origin_names{"asset", "settings", "model", "asset-and-model",
                                                              "advice"};
[[nodiscard]] constexpr std::string_view name_of(Origin origin) {
    return origin_names.at(static_cast<std::size_t>(origin));
}

struct CostChange {
    std::string item;
    std::string tier;
    std::string device;
    Measure measure = Measure::cycles;
    std::optional<double> before;  ///< Unset for what was added.
    std::optional<double> after;   ///< Unset for what was removed.
    Origin origin = Origin::asset;

    bool operator==(const CostChange&) const = default;
};

/// Why an input could not be read.
struct ReadFault {
    SourceLocation where;
    std::string reason;

    bool operator==(const ReadFault&) const = default;
};

/// An `include` is judged through the shaders that include it. Only `drawcost diff` lists what was `removed`.
/// An `other` is of a format that drawcost does not read, and is always unpriced. An `unused` one is never
/// loaded by its game, and is not judged.
enum class AssetKind : std::uint8_t { shader, model, texture, frame, include, removed, other, unused };
inline constexpr std::array<std::string_view, 8> asset_kind_names{"shader",  "model",   "texture", "frame",
                                                                  "include", "removed", "other",   "unused"};
[[nodiscard]] constexpr std::string_view name_of(AssetKind kind) {
    return asset_kind_names.at(static_cast<std::size_t>(kind));
}

/// Digests of all that a result depends on.
struct Provenance {
    std::string content;  ///< The file, and every file that it brings in.
    std::string settings;
    std::string model;

    bool operator==(const Provenance&) const = default;
};

struct AssetReport {
    std::string file;  ///< As it was given, or found from a folder that was.
    AssetKind kind = AssetKind::shader;
    Provenance provenance;
    std::vector<ReadFault> faults;
    std::string unpriced;  ///< Why a file that may well be sound has no cost. Empty when it has one.
    std::vector<CostRow> costs;
    std::vector<Finding> findings;            ///< Without those that a baseline accepts.
    std::vector<std::string> silenced_rules;  ///< By the settings or a comment, so that no finding proves nothing.
    std::vector<Assumption> assumptions;

    std::vector<CostChange> changes;  ///< This and what follows are against a baseline.
    std::string moved_from;           ///< The file whose entry it has, if that is another.
    int accepted_findings = 0;
    int fixed_findings = 0;

    [[nodiscard]] bool is_priced() const { return !costs.empty() && faults.empty() && unpriced.empty(); }
    bool operator==(const AssetReport&) const = default;
};

/// One device of one tier, with the budgets that apply where no override does.
struct TargetSummary {
    std::string tier;
    std::string device;
    std::string gpu;
    Resolution resolution;
    double fps = 0;
    Cycles frame_clocks;
    Bytes frame_bytes;
    double frame_triangles = 0;
    Cycles pixel_cycles;
    Cycles vertex_cycles;

    bool operator==(const TargetSummary&) const = default;
};

struct Shard {
    int index = 1;  ///< From 1.
    int count = 1;
    std::string run;  ///< A digest of the files, settings and options that all the shards share. Empty for 1/1.

    /// Reads "K/N". Throws InputError.
    [[nodiscard]] static Shard parse(std::string_view text);
    bool operator==(const Shard&) const = default;
};

struct Report {
    std::string version;  ///< Of drawcost.
    std::string model;    ///< A digest of its built-in models, analysers and rules.
    Shard shard;
    std::vector<TargetSummary> targets;
    std::vector<AssetReport> assets;  ///< Sorted by file. A scene that is among the `frames` is there as both kinds.

    bool operator==(const Report&) const = default;
};

/// What people read: findings of one rule at one place are one remark, however many tiers and assets share them.
struct Remark {
    const Finding* worst = nullptr;
    const AssetReport* asset = nullptr;  ///< The worst one's.
    std::string text;                    ///< Its message, and where it applies.
};
/// In order of place. They point into the report.
[[nodiscard]] std::vector<Remark> remarks_of(const Report& report);

[[nodiscard]] std::vector<const AssetReport*> unpriced_assets(const Report& report);

/// The kind of assumption on a model that holds triangles, none of which count as drawn.
inline constexpr std::string_view nothing_drawn = "nothing-drawn";

struct Totals {
    std::size_t checked = 0;
    std::size_t unread = 0;
    std::size_t unpriced = 0;
    std::size_t unused = 0;
    std::size_t partly_priced = 0;  ///< Of those checked, as are the next.
    std::size_t header_only = 0;
    std::size_t not_drawn = 0;
    std::size_t not_in_baseline = 0;
    std::size_t errors = 0;  ///< Remarks, as are the warnings.
    std::size_t warnings = 0;
    std::size_t accepted = 0;
    std::size_t fixed = 0;
    std::size_t moved_by_model = 0;  ///< Assets, as are the next.
    std::size_t raised_by_advice = 0;
};
[[nodiscard]] Totals totals_of(const Report& report);

/// Adds what `part` has and `whole` lacks. `sort_assets` restores the order.
void append_report(Report& whole, Report part);
void sort_assets(Report& report);

/// Joins saved reports into what one run would have given. Throws InputError unless they are each shard of
/// one run, once, or else unsharded results that agree on the files they share.
[[nodiscard]] Report merge_reports(std::vector<Report> parts);

}  // namespace drawcost::inline jobs
