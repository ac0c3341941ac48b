#pragma once

// The result of a check, as one plain value. Every output format is written from it.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/asset/assumption.h"
#include "models/units.h"
#include "rules/severity.h"

namespace drawcost {

enum class Measure : std::uint8_t {
    cycles,
    arithmetic,
    load_store,
    varying,
    texture,
    registers,
    occupancy,
    texture_samples,
    triangles,
    vertices,
    vertices_shaded,
    draws,
    geometry_bytes,
    width,
    height,
    levels,
    texture_bytes,
    clocks,
    bandwidth_bytes,
    time_ms,
    power_mw,
    overdraw,
};

struct MeasureInfo {
    std::string_view name;
    /// Set for the measures that a baseline records: a rise under it is never a regression, whatever its share.
    std::optional<double> least_rise;
};

inline constexpr std::array<MeasureInfo, 22> measures{{
    {"cycles", 0.1},
    {"arithmetic"},
    {"load_store"},
    {"varying"},
    {"texture"},
    {"registers"},
    {"occupancy"},
    {"texture_samples"},
    {"triangles", 50},
    {"vertices"},
    {"vertices_shaded"},
    {"draws", 1},
    {"geometry_bytes", 4096},
    {"width"},
    {"height"},
    {"levels"},
    {"texture_bytes", 4096},
    {"clocks", 1000},
    {"bandwidth_bytes", 4096},
    {"time_ms"},
    {"power_mw"},
    {"overdraw"},
}};
[[nodiscard]] constexpr const MeasureInfo& info_of(Measure measure) {
    return measures.at(static_cast<std::size_t>(measure));
}
/// For people, with its unit.
[[nodiscard]] std::string to_text(Measure measure, double value);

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
    std::string tier;
    std::string device;
    double value = 0;  ///< More is worse.
    double limit = 0;
    std::string message;
    std::string fix;

    bool operator==(const Finding&) const = default;
};

/// Why a cost differs from its baseline.
enum class Origin : std::uint8_t { asset, settings, model, asset_and_model };
inline constexpr std::array<std::string_view, 4> origin_names{"asset", "settings", "model", "asset-and-model"};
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
enum class AssetKind : std::uint8_t { shader, model, texture, frame, include, removed };
inline constexpr std::array<std::string_view, 6> asset_kind_names{"shader", "model",   "texture",
                                                                  "frame",  "include", "removed"};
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
    std::vector<CostRow> costs;
    std::vector<Finding> findings;  ///< Without those that a baseline accepts.
    std::vector<Assumption> assumptions;

    std::vector<CostChange> changes;  ///< This and the next two are against a baseline.
    int accepted_findings = 0;
    int fixed_findings = 0;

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

struct Totals {
    std::size_t checked = 0;
    std::size_t unread = 0;
    std::size_t errors = 0;  ///< Remarks, as are the warnings.
    std::size_t warnings = 0;
    std::size_t accepted = 0;
    std::size_t fixed = 0;
    std::size_t moved_by_model = 0;  ///< Assets.
};
[[nodiscard]] Totals totals_of(const Report& report);

/// Adds what `part` has and `whole` lacks. `sort_assets` restores the order.
void append_report(Report& whole, Report part);
void sort_assets(Report& report);

/// Joins saved reports into what one run would have given. Throws InputError unless they are each shard of
/// one run, once, or else unsharded results that agree on the files they share.
[[nodiscard]] Report merge_reports(std::vector<Report> parts);

}  // namespace drawcost
