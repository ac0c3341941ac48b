#include "estimator/frame/count/sampled_counts.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "estimator/frame/count/raster_state.h"

namespace drawcost::inline frame_model {
namespace {

/// The counts that grow with a mesh's triangles, but for those of vertices.
template <class Counts>
auto work_of(Counts& counts) {
    std::vector all{&counts.triangles,
                    &counts.primitives.frustum_culled,
                    &counts.primitives.facing_culled,
                    &counts.primitives.sample_culled,
                    &counts.primitives.visible,
                    &counts.extents.widths,
                    &counts.extents.heights,
                    &counts.extents.areas,
                    &counts.samples_passed};
    for (auto& boxes : counts.extents.by_side) all.push_back(&boxes);
    for (auto* coverage : {&counts.rasterized, &counts.early, &counts.ideal})
        all.insert(all.end(), {&coverage->fragments, &coverage->quads});
    for (auto& texture : counts.textures)
        for (const auto sum : TextureCounts::sums) all.push_back(&(texture.*sum));
    return all;
}

constexpr std::array vertex_counts{&DrawCounts::vertices_shaded, &DrawCounts::visible_vertices_shaded,
                                   &DrawCounts::visible_vertices};

/// Patches count by their weight, and the near part that follows them joins their draw.
void weigh_patches(const DrawList& list, FrameCounts& counts) {
    for (std::size_t pass = 0; pass < counts.passes.size(); ++pass) {
        std::vector<DrawCounts>& draws = counts.passes[pass].draws;
        for (std::size_t i = 0; i < draws.size(); ++i) {
            const Primitive* primitive = list.commands()->bound(list.commands()->passes[pass].draws[i]).primitive;
            if (!primitive || !primitive->sample) continue;
            const auto weigh = [&](std::uint64_t& count) { count = whole(real(count) * primitive->sample->weight); };
            for (std::uint64_t* count : work_of(draws[i])) weigh(*count);
            for (const auto count : vertex_counts) weigh(draws[i].*count);
            if (!primitive->sample->is_near_part) continue;
            draws[i].calls = draws[i].copies = 0;
            draws[i - 1] += std::exchange(draws[i], {});
        }
    }
}

/// A fall is taken as a share and a rise as an amount, so that neither magnifies a count that is small by chance.
std::uint64_t anchored(std::uint64_t changed, std::uint64_t sampled, std::uint64_t in_whole) {
    return changed >= sampled ? in_whole + (changed - sampled) : whole(real(changed) / real(sampled) * real(in_whole));
}

void anchor(DrawCounts& changed, const DrawCounts& sampled, const DrawCounts& in_whole, bool is_simplified) {
    const std::vector own = work_of(changed);
    const std::vector before = work_of(sampled);
    const std::vector truth = work_of(in_whole);
    if (own.size() != before.size() || own.size() != truth.size()) return;
    const double visible = real(changed.primitives.visible);
    const std::uint64_t input =
        anchored(changed.primitives.input(), sampled.primitives.input(), in_whole.primitives.input());
    for (std::size_t i = 0; i < own.size(); ++i) *own[i] = anchored(*own[i], *before[i], *truth[i]);
    // Their fates must still add up to them all.
    std::uint64_t left = input;
    for (const auto fate :
         {&PrimitiveCounts::visible, &PrimitiveCounts::frustum_culled, &PrimitiveCounts::facing_culled})
        left -= changed.primitives.*fate = std::min(changed.primitives.*fate, left);
    changed.primitives.sample_culled = left;
    // How the whole was ordered says nothing of a mesh that is made anew.
    for (const auto count : vertex_counts)
        if (!is_simplified)
            changed.*count = anchored(changed.*count, sampled.*count, in_whole.*count);
        else if (count != &DrawCounts::vertices_shaded)
            changed.*count = whole(real(changed.*count) * share_of(real(changed.primitives.visible), visible));
    for (const auto profile : {&DrawCounts::vertex_profile, &DrawCounts::main_profile})
        if (changed.*profile == sampled.*profile) changed.*profile = in_whole.*profile;
}

/// The holes between patches would compress too well.
void take_content(PassCounts& changed, const PassCounts& in_whole) {
    if (changed.attachments.size() != in_whole.attachments.size()) return;
    changed.attachments = in_whole.attachments;
    using texels::Content;
    for (AttachmentCounts& attachment : changed.attachments)
        for (const auto tiles : {&Content::cleared_tiles, &Content::known_tiles, &Content::unknown_tiles})
            attachment.content.*tiles =
                whole(real(attachment.content.*tiles) * share_of(changed.pixels(), in_whole.pixels()));
}

}  // namespace

template <class Counts, class Visit>
void SampledView::for_each_draw(const DrawList& list, Counts& counts, const Visit& visit) {
    const CommandBuffer& commands = *list.commands();
    std::map<DrawKey, std::size_t> seen;
    for (std::size_t pass = 0; pass < counts.passes.size(); ++pass) {
        for (std::size_t i = 0; i < counts.passes[pass].draws.size(); ++i) {
            const DrawCall& call = commands.passes[pass].draws[i];
            const Primitive* primitive = commands.bound(call).primitive;
            if (primitive && primitive->sample && primitive->sample->is_near_part) continue;
            DrawKey key(commands.passes[pass].name, primitive ? mesh_of(commands, call).name : call.name, call.material,
                        0);
            std::get<std::size_t>(key) = seen[key]++;
            visit(key, primitive, counts.passes[pass].draws[i]);
        }
    }
}

SampledView::Counted SampledView::by_key(const DrawList& list, const FrameCounts& counts) {
    Counted counted;
    for_each_draw(list, counts, [&](const DrawKey& key, const Primitive* /*primitive*/, const DrawCounts& draw) {
        counted.draws.emplace(key, draw);
    });
    for (std::size_t pass = 0; pass < counts.passes.size(); ++pass)
        (counted.passes[list.commands()->passes[pass].name] = counts.passes[pass]).draws.clear();
    return counted;
}

void SampledView::set_whole(const DrawList& list, const FrameCounts& counts) { whole_ = by_key(list, counts); }

void SampledView::set_sampled(const DrawList& list, FrameCounts counts) {
    weigh_patches(list, counts);
    sampled_ = by_key(list, counts);
}

void SampledView::extrapolate(const DrawList& list, FrameCounts& counts) const {
    weigh_patches(list, counts);
    for_each_draw(list, counts, [&](const DrawKey& key, const Primitive* primitive, DrawCounts& draw) {
        if (!sampled_.draws.contains(key) || !whole_.draws.contains(key)) return;
        const bool is_simplified = primitive && primitive->sample && primitive->sample->is_simplified;
        anchor(draw, sampled_.draws.at(key), whole_.draws.at(key), is_simplified);
    });
    for (std::size_t index = 0; index < counts.passes.size(); ++index) {
        const std::string& name = list.commands()->passes[index].name;
        if (!sampled_.passes.contains(name) || !whole_.passes.contains(name)) continue;
        PassCounts& pass = counts.passes[index];
        pass.covered_pixels =
            std::min(whole(pass.pixels()), anchored(pass.covered_pixels, sampled_.passes.at(name).covered_pixels,
                                                    whole_.passes.at(name).covered_pixels));
        take_content(pass, whole_.passes.at(name));
    }
}

}  // namespace drawcost::inline frame_model
