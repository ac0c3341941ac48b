#pragma once

// Drawing straight into attachments in memory: always on an immediate-mode GPU, and on a binning one when it pays.

#include <span>

#include "estimator/frame/frame_cost.h"
#include "estimator/frame/machine.h"
#include "estimator/frame/plan.h"

namespace drawcost {

/// Pixels of an attachment, each counted as often as it is touched.
struct Touches {
    double reads = 0;
    double writes = 0;
};

/// What draws do to their attachments.
struct TargetUse {
    Touches color;
    Touches depth;
    Coverage coverage;
    Extents occluders;              ///< Of the draws whose depth is known before they are shaded.
    bool has_later_stages = false;  ///< Tessellation or geometry.

    void add(const Shading& shading, const DrawCounts& counts);
    [[nodiscard]] const Touches& of(const Attachment& attachment) const {
        return attachment.is_depth() ? depth : color;
    }
};

[[nodiscard]] TargetUse target_use(const FramePlan& plan, std::size_t pass, const PassCounts& counts);

/// A binning driver's choice: whether drawing directly moves no more bytes than loading and storing bins.
[[nodiscard]] bool direct_pays(const Frame& frame, const Pass& pass, const PassCounts& counts, const TargetUse& use);

/// Replaces an attachment's load and store with the traffic of the draws. `footprint` is that of all the attachments.
void draw_directly(const Machine& machine, const PassCounts& counts, const TargetUse& use, const Attachment& attachment,
                   Bytes footprint, AttachmentCost& cost);

}  // namespace drawcost
