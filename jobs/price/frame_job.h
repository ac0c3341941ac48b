#pragma once

// From a frame's file to its costs. The command, the library, the check and the report all come through here.

#include <limits>
#include <variant>

#include "estimator/estimate/frame/advise_frame.h"
#include "estimator/estimate/frame/captured_frames.h"
#include "estimator/estimate/frame/draw_image.h"
#include "estimator/estimate/frame/frame_files.h"
#include "estimator/frame/picture/picture.h"
#include "project/config/config.h"

namespace drawcost::inline jobs {

/// One frame file, bare scene, lone shader or capture, at one tier.
struct FrameJob {
    std::string path;
    const Tier& tier;   ///< One with no name stands for none.
    Settings settings;  ///< For this path on this tier.
    const Catalog& catalog;
    /// A `[tier.NAME]` in the file that is none of these is refused, since it would never apply. Empty allows any.
    std::span<const Tier> known_tiers;

    FrameOptions options;                      ///< Beside the tier's. Its defines come last, and so win.
    TargetSettings overrides;                  ///< In place of the file's.
    std::optional<int> orbit;                  ///< So many views from all around, in place of the cameras.
    std::vector<const Device*> usual_devices;  ///< For when neither the file nor the tier names any.
    bool exact = false;                        ///< Shaders run on every pixel, and not on a sample.
    FrameRange frames;                         ///< Of a capture.
};

struct FrameResult {
    std::variant<Frame, CapturedFrames> content;
    std::vector<FrameTarget> targets;
    std::vector<FrameCost> costs;     ///< For each target.
    std::vector<FrameAdvice> advice;  ///< Likewise, from run_frame_jobs with an adviser.
    std::string key;                  ///< Of a scene: all the settings that it was read with.
    TargetSettings own_targets;
};

/// `earlier` is a result for the same file and frames at another tier, or an empty one. What it has read is not read
/// again, where that would give the same. Throws InputError.
[[nodiscard]] FrameResult run_frame_job(const FrameJob& job, const FileSource& files, const FrameResult& earlier = {});
/// The same without its costs.
[[nodiscard]] FrameResult load_frame_job(const FrameJob& job, const FileSource& files, const FrameResult& earlier = {});

using FrameUse = std::function<void(std::size_t job, const FrameResult&)>;
using FrameFailure = std::function<void(std::size_t job, const InputError&)>;
/// For all the targets of some tiers that draw the same frame, in order.
using FrameAdviser = std::function<std::vector<FrameAdvice>(std::span<const FrameJob>, std::span<const FrameResult>)>;
/// The jobs are one file's, on several tiers. Those that draw the same frame share the work of counting it. Each goes
/// in turn to `use`, or to `fail` if it or `use` throws InputError.
void run_frame_jobs(std::span<const FrameJob> jobs, const FileSource& files, const FrameUse& use,
                    const FrameFailure& fail, const FrameAdviser& advise = {});

/// Of the worst view on one of the result's targets, as picture_frame and draw_image give them.
[[nodiscard]] ViewPictures pictures_of(const FrameResult& result, std::size_t target,
                                       int most_width = std::numeric_limits<int>::max());
[[nodiscard]] DrawnImage image_of(const FrameResult& result, std::size_t target);

/// For each target of the job's result, and then for those of any later tiers that draw the same frame. Among the fixes
/// are the defines of the other tiers of `config`, with which it reads the frame again. `progress` counts the fixes of
/// each target in turn. Throws InputError.
[[nodiscard]] std::vector<FrameAdvice> advise_on(const FrameJob& job, std::span<const FrameResult> results,
                                                 const Config& config, const FileSource& files,
                                                 const Progress& progress = {});

}  // namespace drawcost::inline jobs
