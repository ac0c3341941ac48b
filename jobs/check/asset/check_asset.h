#pragma once

#include <initializer_list>
#include <optional>
#include <span>

#include "estimator/asset/model/scene.h"
#include "jobs/check/asset/judge.h"
#include "project/files/recorder.h"

namespace drawcost::inline jobs {

/// By the name alone. A C# script, for one, is a shader until its content says otherwise.
[[nodiscard]] std::optional<AssetKind> kind_of(const std::string& path);

/// Whether it is Unity's or Godot's settings for the file whose name it continues.
[[nodiscard]] bool is_import_file(const std::string& path);

/// The kind of assumption on a shader that would be over budget on its own, and leaves the verdict to its frames.
inline constexpr std::string_view budgeted_in_frame = "budgeted-in-frame";

/// One asset on its way through a check.
struct AssetCheck {
    std::span<const TierSettings> tiers;  ///< In one array, whose order the findings keep.
    const Recorder& files;
    bool in_frame = false;
    Judge judge;
    AssetReport report;

    /// An infinite budget is none.
    void add_costs(const std::string& item, const Target& target, std::string_view note,
                   std::initializer_list<Figure> figures);
    void add_texture_costs(const std::string& item, const Target& target, const TextureLayout& shipped);
    void assume(std::span<const Assumption> assumptions);
};

/// Each reads `report.file`, prices it for every tier and device, and shows it to the judge. Throws InputError.
void check_shader(AssetCheck& check);
void check_model(AssetCheck& check);
void check_texture(AssetCheck& check);
void check_frame(AssetCheck& check);
/// The shaders and meshes that one of an engine's scenes or resources holds. It may hold none.
void check_resource(AssetCheck& check);

/// Each mesh, texture and shader of one of Unity's bundles or assets.
void check_bundle(AssetCheck& check);
/// Whether a row of costs is that of such a mesh or texture.
[[nodiscard]] bool is_bundled_item(std::string_view item);
/// Judges a model that has been read. `item` is empty when it is the whole file.
void check_scene(const Scene& scene, const std::string& item, std::span<const TierSettings> tiers, AssetCheck& check);

/// Runs the right one of those. A fault ends up in the report.
[[nodiscard]] AssetReport check_asset(const std::string& file, AssetKind kind, std::span<const TierSettings> tiers,
                                      const Recorder& files, bool in_frame);

}  // namespace drawcost::inline jobs
