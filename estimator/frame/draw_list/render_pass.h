#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "estimator/frame/draw_list/draw_call.h"
#include "estimator/frame/draw_list/pipeline_state.h"

namespace drawcost::inline frame_model {

/// One layer of one level.
struct ImageSlice {
    std::size_t image = 0;  ///< In CommandBuffer::images.
    std::uint32_t level = 0;
    std::uint32_t layer = 0;
};

/// A render target that a pass draws into.
struct PassAttachment {
    std::size_t image = 0;  ///< In CommandBuffer::images.
    LoadOp load = LoadOp::clear;
    StoreOp store = StoreOp::store;
    float clear_depth = 1;
    bool needs_contents = false;  ///< What the image held shows in the result, so that loading it is no waste.
    /// `store` merely serves later passes, and so is dropped where they run as subpasses and read the tile.
    bool store_is_implied = false;
    std::array<double, 4> clear_color{0, 0, 0, 1};  ///< As a shader would write it.
    std::uint8_t clear_stencil = 0;
    std::uint32_t level = 0;
    std::uint32_t layer = 0;              ///< Of the first view. An image has as many layers as its passes draw into.
    std::optional<std::size_t> location;  ///< Of the shader's output. Unset for its place among those of colour.
    std::optional<bool> is_srgb;          ///< Where the view overrides the image.
    std::optional<ImageSlice> resolve;    ///< Another render target, which takes one sample of each pixel.
};

/// A rectangle of one level of one layer.
struct ImageRegion {
    std::size_t image = 0;  ///< In CommandBuffer::images.
    std::uint32_t level = 0;
    std::uint32_t layer = 0;
    PixelRect area;
};

struct Blit {
    ImageRegion source;
    ImageRegion target;
    Filter filter = Filter::nearest;
    bool flips_x = false;
    bool flips_y = false;
};

/// A `resolve` pass has no shaders, and copies what it reads.
enum class PassType : std::uint8_t { graphics, compute, resolve };

/// A render pass, a subpass, or a run of dispatches.
struct RenderPass {
    std::string name;  ///< This and the next two only label it.
    SourceLocation where;
    PassKind purpose = PassKind::forward;

    PassType type = PassType::graphics;
    bool is_subpass = false;  ///< Of the pass before it. A driver may split the two all the same.
    Resolution size;
    int samples = 1;
    int views = 1;                 ///< Layers that every draw goes to: eyes or cascades.
    bool multiview = false;        ///< One call draws all the views.
    bool has_views_apart = false;  ///< Each view is a pass of its own to the driver.
    /// Those that hold colour take the shader's outputs in order. For a compute pass, the images that it writes.
    std::vector<PassAttachment> attachments;
    std::vector<std::size_t> reads;  ///< Render targets that it samples, or has as input attachments.
    std::vector<DrawCall> draws;
    /// Of a `resolve` pass. Without it, each attachment takes the whole of the image at its place in `reads`.
    std::optional<Blit> blit;

    std::uint32_t event = 0;  ///< Its number in a capture.
    /// All that it loads, clears and stores. The rest of each attachment is left as it was.
    std::optional<PixelRect> area;
    /// Where `size` is another than was captured. Shaders get their pixel's position in this.
    std::optional<Resolution> captured_size;

    /// Whether any of what the attachment held is left.
    [[nodiscard]] bool keeps(const PassAttachment& attachment) const {
        return attachment.load == LoadOp::load || area.has_value();
    }

    /// Null when it does not draw into the image.
    [[nodiscard]] const PassAttachment* find(std::size_t image) const {
        const auto found = std::ranges::find(attachments, image, &PassAttachment::image);
        return found == attachments.end() ? nullptr : &*found;
    }
};

}  // namespace drawcost::inline frame_model
