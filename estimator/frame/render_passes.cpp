#include "estimator/frame/render_passes.h"

#include <fmt/core.h>

#include <set>

#include "estimator/frame/bins.h"
#include "estimator/frame/direct.h"
#include "estimator/frame/load_store.h"

namespace drawcost {
namespace {

int bits_of(const Attachment& attachment) { return 8 * attachment.format.block_bytes; }

int attachment_bits(const Frame& frame, std::span<const Pass> passes, bool depth) {
    std::set<std::size_t> seen;
    int bits = 0;
    for (const Pass& pass : passes) {
        for (const PassTarget& target : pass.targets) {
            const Attachment& attachment = frame.attachments[target.attachment];
            if (attachment.is_depth() == depth && seen.insert(target.attachment).second) bits += bits_of(attachment);
        }
    }
    return bits;
}

int color_bits(const Frame& frame, std::span<const Pass> passes) { return attachment_bits(frame, passes, false); }

Resolution tile_for(const Pipeline& pipeline, int bits, int samples) {
    Resolution tile{pipeline.tile_side, pipeline.tile_side};
    if (pipeline.rendering != Rendering::tiles) return tile;
    while (tile.pixels() > 16 && real(tile.pixels() * bits * samples) / 8 > pipeline.tile_color_memory.real())
        (tile.height >= tile.width ? tile.height : tile.width) /= 2;
    return tile;
}

class Arranger {
public:
    Arranger(const FramePlan& plan, const FrameCounts& counts, const Machine& machine)
        : plan_(plan),
          frame_(*plan.frame),
          passes_(frame_.passes),
          counts_(counts),
          machine_(machine),
          covered_(frame_.attachments.size()) {
        // What no pass has written yet was left whole by the last frame.
        for (const Attachment& attachment : frame_.attachments) {
            const Bytes raw = Bytes{attachment.format.block_bytes} * attachment.size_at(counts.resolution).pixels() *
                              (frame_.stereo == Stereo::off ? 1 : 2);
            images_.push_back(
                {raw, raw * (compresses(attachment, 1) ? machine.guess[Unknown::compression_ratio] : 1.0)});
        }
    }

    std::vector<RenderPass> arrange() {
        std::vector<RenderPass> arranged;
        for (std::size_t first = 0; first < passes_.size();) {
            std::size_t end = first + 1;
            while (end < passes_.size() && can_merge(first, end)) ++end;
            for (std::size_t index = first; index < end; ++index) arranged.push_back(arrange(index, first, end));
            for (StoredImage& image : images_) image.on_tile = false;
            first = end;
        }
        return arranged;
    }

private:
    [[nodiscard]] bool can_merge(std::size_t first, std::size_t next) const {
        if (machine_.pipeline.rendering == Rendering::immediate) return false;
        const PassCounts& a = counts_.passes[first];
        const PassCounts& b = counts_.passes[next];
        if (!passes_[next].merge || a.size != b.size || a.samples != b.samples || a.views != b.views) return false;
        const int together = color_bits(frame_, passes_.subspan(first, next - first + 1));
        return together <=
               std::max({machine_.pipeline.merged_color_bits, color_bits(frame_, passes_.subspan(first, next - first)),
                         color_bits(frame_, passes_.subspan(next, 1))});
    }

    [[nodiscard]] bool compresses(const Attachment& attachment, int samples) const {
        const FramebufferCompression& compression = machine_.pipeline.compression;
        return attachment.compression && bits_of(attachment) <= compression.max_bits &&
               (frame_.api != Api::vulkan || compression.under_vulkan) && (samples == 1 || compression.multisampled);
    }

    RenderPass arrange(std::size_t index, std::size_t first, std::size_t end) {
        const Pass& pass = passes_[index];
        const PassCounts& counts = counts_.passes[index];
        const int bits = color_bits(frame_, passes_.subspan(first, end - first));
        RenderPass arranged{.cost = {.name = pass.name,
                                     .where = pass.where,
                                     .kind = pass.kind,
                                     .size = counts.size,
                                     .samples = counts.samples,
                                     .views = counts.views,
                                     .merged = index > first,
                                     .color_bits = bits,
                                     .tile = tile_for(machine_.pipeline, bits, counts.samples)},
                            .images = images_,
                            .written_bits = color_bits(frame_, passes_.subspan(index, 1))};
        for (const PassTarget& target : pass.targets) {
            const Attachment& attachment = frame_.attachments[target.attachment];
            arranged.float_target = arranged.float_target || attachment.format.hdr;
            AttachmentCost& cost = arranged.cost.attachments.emplace_back(
                AttachmentCost{attachment.name, attachment.where, attachment.format});
            load(index, target, cost);
            const auto uses_it = [&](const Pass& other) { return find_target(other, target.attachment) != nullptr; };
            if (std::ranges::none_of(passes_.subspan(index + 1, end - index - 1), uses_it))
                store(index, first, end, target.attachment, cost);
            images_[target.attachment].on_tile = pass.kind != PassKind::compute;
        }
        if (machine_.pipeline.rendering != Rendering::tiles && pass.kind != PassKind::compute)
            bin_or_draw_directly(index, passes_.subspan(first, end - first), arranged);
        return arranged;
    }

    void bin_or_draw_directly(std::size_t index, std::span<const Pass> subpasses, RenderPass& arranged) const {
        const Pass& pass = passes_[index];
        const PassCounts& counts = counts_.passes[index];
        const Pipeline& pipeline = machine_.pipeline;
        if (pipeline.engines && pipeline.engines->compute_only)
            throw InputError(pass.where, fmt::format("{} runs only compute passes, and '{}' draws",
                                                     machine_.device.name, pass.name));
        const TargetUse use = target_use(plan_, index, counts);
        const Bytes pixel =
            Bytes{1} * ((arranged.cost.color_bits + attachment_bits(frame_, subpasses, true)) / 8 * counts.samples);
        // With multiview, a bin holds both eyes.
        const int layers = frame_.stereo == Stereo::multiview && pass.kind != PassKind::shadow ? counts.views : 1;
        const std::optional<BinLayout> layout =
            pipeline.bin_memory ? lay_out_bins(*pipeline.bin_memory, counts.size, pixel * layers) : std::nullopt;
        if (layout && (subpasses.size() > 1 || !(use.has_later_stages || direct_pays(frame_, pass, counts, use)))) {
            arranged.cost.tile = layout->bin;
            arranged.cost.bins = layout->count;
            arranged.replays = layout->count * counts.views / layers;
            arranged.removable_share = depth_target(frame_, pass) ? whole_block_share(use.occluders) : 0;
            return;
        }
        arranged.cost.direct = true;
        arranged.cost.tile = counts.size;
        arranged.cost.bins = pipeline.bin_memory ? 1 : 0;
        arranged.removable_share = 0;
        for (std::size_t i = 0; i < pass.targets.size(); ++i) {
            const Attachment& attachment = frame_.attachments[pass.targets[i].attachment];
            AttachmentCost& cost = arranged.cost.attachments[i];
            cost.compressed = compresses(attachment, counts.samples);
            draw_directly(machine_, counts, use, attachment, pixel * counts.size.pixels(), cost);
        }
    }

    void load(std::size_t index, const PassTarget& target, AttachmentCost& cost) {
        const PassCounts& counts = counts_.passes[index];
        const StoredImage& image = images_[target.attachment];
        cost.load = load_of(frame_, passes_[index], target);
        double& covered = covered_[target.attachment];
        if (cost.load != LoadOp::load) {
            covered = 0;
        } else if (!image.on_tile) {
            cost.loaded = image.bytes * image.samples;
            cost.needless_load = !needs_load(frame_, passes_[index], target);
            if (cost.needless_load || covered == 0) covered = 1;
        }
        covered = std::min(covered + real(counts.covered_pixels) / counts.pixels(), 1.0);
    }

    void store(std::size_t index, std::size_t first, std::size_t end, std::size_t target, AttachmentCost& cost) {
        const Attachment& attachment = frame_.attachments[target];
        const PassCounts& counts = counts_.passes[index];
        const StoreOp needed = needed_store(frame_, passes_[index], target, end - index - 1);
        cost.store = needed;
        for (const Pass& subpass : passes_.subspan(first, index - first + 1))
            if (const PassTarget* use = find_target(subpass, target)) cost.store = use->store.value_or(cost.store);
        const bool computed = passes_[index].kind == PassKind::compute;
        if (computed) cost.store = StoreOp::store;
        if (cost.store == StoreOp::discard) return;
        cost.needless_store = needed == StoreOp::discard && !computed;

        StoredImage& image = images_[target];
        image.samples = cost.store == StoreOp::store ? counts.samples : 1;
        image.raw = bytes_of(attachment.format.block_bytes * counts.pixels());
        cost.compressed = !computed && compresses(attachment, image.samples);
        const double ratio = std::lerp(machine_.pipeline.compression.cleared_ratio,
                                       machine_.guess[Unknown::compression_ratio], covered_[target]);
        image.bytes = image.raw * (cost.compressed ? ratio : 1.0);
        const bool skips =
            machine_.pipeline.skips_unchanged_tiles && image.samples == 1 && !attachment.is_depth() && !computed;
        cost.stored = image.bytes * (image.samples * (skips ? 1 - attachment.unchanged : 1));
    }

    const FramePlan& plan_;
    const Frame& frame_;
    std::span<const Pass> passes_;
    const FrameCounts& counts_;
    const Machine& machine_;
    std::vector<StoredImage> images_;
    std::vector<double> covered_;  ///< The share of each attachment that holds more than its clear value.
};

}  // namespace

std::vector<RenderPass> arrange_passes(const FramePlan& plan, const FrameCounts& counts, const Machine& machine) {
    return Arranger(plan, counts, machine).arrange();
}

}  // namespace drawcost
