#pragma once

// All that a frame file says: what is drawn, where it must run, and what was measured of it.

#include "estimator/asset/frame/frame.h"
#include "estimator/asset/frame/frame_figures.h"

namespace drawcost::inline assets {

/// Each of these comes before what a tier or a device says.
struct TargetSettings {
    std::vector<std::string> devices;
    std::optional<Resolution> resolution;  ///< For one eye.
    std::optional<double> fps;
    std::optional<double> clock_share;
    std::optional<BytesPerSecond> bandwidth;
    bool is_portrait = false;  ///< The game turns the screen upright.

    /// Takes whatever `other` sets.
    void overlay(const TargetSettings& other) {
        if (!other.devices.empty()) devices = other.devices;
        if (other.resolution) resolution = other.resolution;
        if (other.fps) fps = other.fps;
        if (other.clock_share) clock_share = other.clock_share;
        if (other.bandwidth) bandwidth = other.bandwidth;
    }
};

/// What a profiler showed on a real device.
struct Measurement {
    std::string name;
    SourceLocation where;
    std::string device;
    FrameFigures measured;
    std::optional<FrameFigures> estimated;  ///< As recorded when it was profiled.
    std::shared_ptr<const Frame> content;   ///< What was profiled, when no estimate is recorded.
    TargetSettings targets;                 ///< And how.
    std::string capture;                    ///< The file that was profiled, in place of `content`.
};

struct FrameDescription {
    Frame content;
    TargetSettings targets;
    std::vector<Measurement> calibration;
};

}  // namespace drawcost::inline assets
