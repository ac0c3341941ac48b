#include "estimator/frame/raster/footprint.h"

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

}  // namespace

/// Follows one group over the quads of one triangle.
class Footprints::Walk {
public:
    Walk(const Group& group, RecentLines& recent, std::span<std::atomic<std::uint64_t>> touched)
        : group_(group), texture_(*group.members.front()), recent_(recent), touched_(touched) {}

    void add(const ShadedQuad& quad, const UvSample& sample) {
        const MipChoice mip = choose_mip(sample, texture_);
        ++counts.quads;
        counts.non_base_quads += mip.level > 0 || mip.two_levels ? 1 : 0;
        counts.trilinear_quads += mip.two_levels && mip.probes == 1 ? 1 : 0;
        counts.anisotropic_quads += mip.probes > 1 ? 1 : 0;
        counts.taps += static_cast<std::uint64_t>(mip.two_levels ? 2 * mip.probes : mip.probes);
        counts.levels |= (mip.two_levels ? 3U : 1U) << mip.level;
        tile_ = 1U << (quad.x / 16U % 4 + quad.y / 16U % 4 * 4);
        const Place centre = place_of(sample.uv);
        add_level(sample, centre, mip, mip.level);
        if (mip.two_levels) add_level(sample, centre, mip, mip.level + 1);
    }

    TextureCounts counts;

private:
    /// Within the texture, as `wrapped` gives it.
    using Place = std::pair<std::uint64_t, std::uint64_t>;

    [[nodiscard]] Place place_of(glm::vec2 uv) const {
        return {wrapped(uv.x, texture_.sampler.wrap_u), wrapped(uv.y, texture_.sampler.wrap_v)};
    }

    [[gnu::always_inline]] void add_level(const UvSample& sample, Place centre, const MipChoice& mip,
                                          std::uint32_t index) {
        // Quads that lie no further apart than a line cannot step over one, so their centres find every line.
        const float reach = group_.line_side * static_cast<float>(1U << index) / 2;
        if (std::max(mip.steps.x, mip.steps.y) <= reach * reach)
            touch(index, centre);
        else
            add_spread(sample, mip, index, reach);
    }

    [[gnu::noinline]] void add_spread(UvSample sample, MipChoice mip, std::uint32_t index, float reach) {
        const auto points = [&](float step) {
            return std::min(static_cast<int>(std::sqrt(step) / reach) + 1, 2 * mip.probes);
        };
        const int across = points(mip.steps.x);
        const int down = points(mip.steps.y);
        // Pixels that are far apart each bring the neighbouring lines that their own filter straddles.
        const bool straddles = texture_.sampler.minify == Filter::linear && mip.probes == 1;
        const glm::vec2 half_texel = group_.levels[index].texel * (straddles ? 0.5F : 0.0F);
        const auto offset = [](int i, int count) {
            return static_cast<float>(2 * i + 1) / static_cast<float>(count) - 1;
        };
        for (int row = 0; row < down; ++row) {
            for (int column = 0; column < across; ++column) {
                const glm::vec2 uv = sample.uv + sample.dx * offset(column, across) + sample.dy * offset(row, down);
                touch(index, place_of(uv - half_texel));
                if (straddles) touch(index, place_of(uv + half_texel));
            }
        }
    }

    [[gnu::always_inline]] void touch(std::uint32_t index, Place place) {
        const Level& level = group_.levels[index];
        constexpr unsigned shift = uv_fraction_bits + 16;
        const std::uint64_t line = level.first_line + (place.first * level.columns16 >> shift) +
                                   (place.second * level.rows16 >> shift) * level.columns;
        RecentLines::Entry& entry = recent_.find(group_.key + line);
        if (entry.tiles == 0) touch_in_pass(line);
        counts.tile_lines += (entry.tiles & tile_) == 0 ? 1 : 0;
        entry.tiles |= tile_;
    }

    void touch_in_pass(std::uint64_t line) {
        ++counts.region_lines;
        const std::uint64_t bit = std::uint64_t{1} << (line % 64);
        for (const std::size_t first : group_.first_words) {
            std::atomic<std::uint64_t>& word = touched_[first + line / 64];
            if ((word.load(std::memory_order_relaxed) & bit) == 0) word.fetch_or(bit, std::memory_order_relaxed);
        }
    }

    const Group& group_;
    const MappedTexture& texture_;
    RecentLines& recent_;
    std::span<std::atomic<std::uint64_t>> touched_;
    std::uint32_t tile_ = 0;
};

Footprints::Footprints(std::span<const Style> styles) : styles_(styles), groups_(styles.size()) {
    std::size_t words = 0;
    std::map<std::vector<std::size_t>, std::uint64_t> keys;
    for (std::size_t style = 0; style < styles.size(); ++style) {
        std::vector<Group>& groups = groups_[style];
        for (const MappedTexture& texture : styles[style].textures) {
            auto group =
                std::ranges::find_if(groups, [&](const Group& g) { return followed_alike(*g.members[0], texture); });
            if (group == groups.end()) group = groups.emplace(groups.end());
            group->members.push_back(&texture);
        }
        for (Group& group : groups) {
            const TextureLayout& layout = group.members.front()->layout;
            const glm::uvec2 shape = line_shape(layout.format);
            group.line_side = static_cast<float>(std::min(shape.x, shape.y));
            std::uint64_t lines = 0;
            for (std::uint32_t index = 0; index < layout.levels; ++index) {
                const std::uint64_t width = mip_side(layout.width, index);
                const std::uint64_t height = mip_side(layout.height, index);
                const std::uint64_t columns = (width + shape.x - 1) / shape.x;
                group.levels.push_back({1.0F / glm::vec2(width, height), (width << 16U) / shape.x,
                                        (height << 16U) / shape.y, columns, lines});
                lines += columns * ((height + shape.y - 1) / shape.y);
            }
            for (const MappedTexture* member : group.members) {
                const auto [place, added] = words_.try_emplace(member->id, Words{words, (lines + 63) / 64});
                if (added) words += place->second.count;
                group.first_words.push_back(place->second.first);
            }
            group.key = keys.try_emplace(group.first_words, std::uint64_t{keys.size()} << 40U).first->second;
        }
    }
    touched_ = std::vector<std::atomic<std::uint64_t>>(words);
}

void Footprints::add(std::uint32_t style, const ScreenTriangle& triangle, const Plane* planes,
                     std::span<const ShadedQuad> quads, RecentLines& recent, std::span<TextureCounts> counts) {
    for (const Group& group : groups_[style]) {
        const UvMapping mapping(planes, *group.members.front());
        Walk walk(group, recent, touched_);
        for (const ShadedQuad& quad : quads)
            walk.add(quad, mapping.at(static_cast<float>(quad.x - triangle.box.left) + 0.5F,
                                      static_cast<float>(quad.y - triangle.box.top) + 0.5F));
        for (const MappedTexture* member : group.members) counts[member->slot] += walk.counts;
    }
}

void Footprints::share_out(std::span<const Item> items, std::span<DrawCounts> draws) const {
    std::map<std::size_t, std::vector<TextureCounts*>> readers;
    std::vector<bool> seen(draws.size());
    for (const Item& item : items) {
        if (seen[item.draw] || draws[item.draw].textures.empty()) continue;
        seen[item.draw] = true;
        for (const MappedTexture& texture : styles_[item.style].textures)
            readers[texture.id].push_back(&draws[item.draw].textures[texture.slot]);
    }
    for (const auto& [id, list] : readers) {
        std::uint64_t distinct = 0;
        for (const auto& word : std::span(touched_).subspan(words_.at(id).first, words_.at(id).count))
            distinct += static_cast<std::uint64_t>(std::popcount(word.load(std::memory_order_relaxed)));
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
