#pragma once

// What a tier means for a frame.

#include "estimator/advise_frame.h"
#include "estimator/frame_files.h"
#include "rules/config.h"
#include "rules/target.h"

namespace drawcost {

/// `options` with the tier's settings added. Its own defines come last, and so win.
[[nodiscard]] FrameOptions frame_options(const Tier& tier, const Settings& settings, FrameOptions options = {});
/// Those that the frame names, or else the tier's.
[[nodiscard]] std::vector<const Device*> frame_devices(const Frame& frame, const Tier& tier, const Catalog& catalog);
[[nodiscard]] FrameTarget frame_target(const Target& target);

/// Throws InputError at a `[tier.NAME]` that is none of `tiers`, since its overrides would never apply.
void refuse_unknown_tiers(const FrameOutline& outline, std::span<const Tier> tiers);

/// The frame at `tier`, read again with the defines of each other tier, for advise_frame.
[[nodiscard]] std::vector<FrameVariant> frame_variants(const std::string& path, const FileSource& files,
                                                       const Config& config, const Tier& tier,
                                                       const FrameOptions& options = {});

}  // namespace drawcost
