#include "estimator/frame/count/raster/footprint.h"

#include <bit>
#include <cmath>
#include <tuple>

namespace drawcost::raster {
namespace {

/// The texels of a cache line, which GPUs lay out as a block that is square or nearly so.
glm::uvec2 line_shape(const TextureFormat& format) {
    const auto block_bits = static_cast<unsigned>(std::bit_width(cache_line_bytes / format.block_bytes)) - 1;
    return {unsigned{format.block_width} << ((block_bits + 1) / 2), unsigned{format.block_height} << (block_bits / 2)};
}

bool followed_alike(const MappedTexture& a, const MappedTexture& b) {
    const auto traits = [](const MappedTexture& t) {
        return std::tuple(t.layout.width, t.layout.height, t.layout.levels, line_shape(t.layout.format),
                          t.sampler.minify, t.sampler.mip, t.sampler.wrap_u, t.sampler.wrap_v, t.anisotropy, t.uv,
                          t.transform.u_axis, t.transform.v_axis, t.transform.offset);
    };
    return traits(a) == traits(b);
}

/// Returns the number of lines.
std::uint64_t lay_out(TextureGroup& group) {
    const TextureLayout& layout = group.members.front()->layout;
    const glm::uvec2 shape = line_shape(layout.format);
    std::uint64_t lines = 0;
    for (std::uint32_t level = 0; level < std::min<std::size_t>(layout.levels, max_mip_levels); ++level) {
        const glm::uvec2 size(mip_side(layout.width, level), mip_side(layout.height, level));
        const glm::uvec2 whole_lines = (size + shape - 1U) / shape;
        group.lines_across[level] = static_cast<float>(size.x) / static_cast<float>(shape.x);
        group.lines_down[level] = static_cast<float>(size.y) / static_cast<float>(shape.y);
        group.pitch[level] = static_cast<std::int32_t>(whole_lines.x);
        group.start[level] = static_cast<std::int32_t>(lines % max_texture_lines);
        group.reach[level] = static_cast<float>(std::min(shape.x, shape.y) << level) / 2;
        group.half_texel_u[level] = 0.5F / static_cast<float>(size.x);
        group.half_texel_v[level] = 0.5F / static_cast<float>(size.y);
        lines += std::uint64_t{whole_lines.x} * whole_lines.y;
    }
    return std::min<std::uint64_t>(lines, max_texture_lines);
}

}  // namespace

Footprints::Footprints(std::span<const DrawState> states) : groups_(states.size()) {
    std::size_t words = 0;
    std::map<std::vector<std::size_t>, std::size_t> first_words;
    for (std::size_t state = 0; state < states.size(); ++state) {
        std::vector<TextureGroup>& groups = groups_[state];
        for (const MappedTexture& texture : states[state].textures) {
            auto group = std::ranges::find_if(
                groups, [&](const TextureGroup& g) { return followed_alike(*g.members[0], texture); });
            if (group == groups.end()) group = groups.emplace(groups.end());
            group->members.push_back(&texture);
        }
        for (TextureGroup& group : groups) {
            const std::size_t count = (lay_out(group) + 63) / 64;
            std::vector<std::size_t> ids;
            ids.reserve(group.members.size());
            for (const MappedTexture* member : group.members) ids.push_back(member->id);
            const auto [place, added] = first_words.try_emplace(ids, words);
            group.first_line = 64 * place->second;
            if (!added) continue;
            for (const std::size_t id : ids) {
                words_[id].firsts.push_back(words);
                words_[id].count = count;
            }
            words += count;
        }
    }
    read_.resize(words);
}

void Footprints::mark_read(std::span<const std::uint64_t> lines) {
    const std::scoped_lock lock(mutex_);
    for (const std::uint64_t line : lines) read_[line / 64] |= std::uint64_t{1} << (line % 64);
}

std::uint64_t Footprints::distinct_lines(std::size_t texture) const {
    const Words& words = words_.at(texture);
    std::uint64_t lines = 0;
    for (std::size_t index = 0; index < words.count; ++index) {
        std::uint64_t word = 0;
        for (const std::size_t first : words.firsts) word |= read_[first + index];
        if (word != 0) lines += static_cast<std::uint64_t>(std::popcount(word));
    }
    return lines;
}

void Footprints::share_out(const Job& job, std::span<DrawCounts> draws) const {
    std::map<std::size_t, std::vector<TextureCounts*>> readers;
    std::vector<bool> seen(draws.size());
    for (const Instance& instance : job.instances) {
        if (seen[instance.draw] || draws[instance.draw].textures.empty()) continue;
        seen[instance.draw] = true;
        for (const MappedTexture& texture : job.state_of(instance).textures)
            readers[texture.id].push_back(&draws[instance.draw].textures[texture.slot]);
    }
    for (const auto& [id, list] : readers) {
        std::uint64_t distinct = distinct_lines(id);
        std::uint64_t by_region = 0;
        for (const TextureCounts* counts : list) by_region += counts->region_lines;
        for (TextureCounts* counts : list) {
            counts->pass_lines = whole(real(distinct) * share_of(real(counts->region_lines), real(by_region)));
            distinct -= counts->pass_lines;
            by_region -= counts->region_lines;
        }
    }
}

}  // namespace drawcost::raster
