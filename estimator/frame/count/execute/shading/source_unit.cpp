#include "estimator/frame/count/execute/shading/source_unit.h"

#include "estimator/frame/count/execute/shading/bound_stage.h"
#include "estimator/frame/count/execute/words.h"
#include "estimator/texels/groups.h"

namespace drawcost::execute {
namespace {

/// The tiles along one axis that a read touches: a range, and a further tile where it wraps.
struct Touched {
    int first = 0;
    int last = 0;
    int other = 0;

    bool operator==(const Touched&) const = default;
};

class Axis {
public:
    Axis(const ImageSource& source, const texels::ImageRead& read, std::size_t axis)
        : coordinates_(*read.coordinates.at(axis)),
          offsets_(read.offset.at(axis)),
          size_(static_cast<int>(source.extent.size.at(axis))),
          mode_(source.bound.sampler.address.at(axis)),
          is_fetch_(read.kind == texels::ReadKind::fetch),
          // A texel whose weight rounds to nothing plays no part, which spares a plain copy the tiles around it.
          reach_(0.5 + size_ * 0x1p-22 + (read.kind == texels::ReadKind::gather ? 1 : -1) / 512.0) {}

    [[nodiscard]] Touched at(std::size_t lane) const {
        const double offset = offsets_ ? offsets_->integer(lane) : 0;
        if (is_fetch_) {
            const int tile =
                static_cast<int>(std::clamp(coordinates_.integer(lane) + offset, 0.0, size_ - 1.0)) / tile_side;
            return {tile, tile, tile};
        }
        double place = double{coordinates_.real(lane)} * size_ + offset;
        if (const bool is_inside = place >= 1 && place <= size_ - 1; !is_inside) {
            if (!(std::abs(place) < 0x1p22)) return {0, (size_ - 1) / tile_side, 0};
            place = within_image(place);
        }
        const int first = static_cast<int>(std::max(place - reach_, 0.0)) / tile_side;
        const int last = static_cast<int>(std::min(place + reach_, size_ - 1.0)) / tile_side;
        if (mode_ != texels::AddressMode::repeat) return {first, last, first};
        if (place < reach_) return {first, last, (size_ - 1) / tile_side};
        return {first, last, place + reach_ >= size_ ? 0 : first};
    }

    /// Around what all the lanes touch, or nothing unless they sample well inside the image.
    [[nodiscard]] std::optional<Touched> around(const simd::BatchMask& active) const {
        if (is_fetch_ || offsets_) return std::nullopt;
        // Floats that are not negative are in the order of their bits, and all others come after them.
        std::uint32_t least = std::numeric_limits<std::uint32_t>::max();
        std::uint32_t most = 0;
        texels::for_each_lane(active, [&](std::size_t lane) {
            least = std::min(least, coordinates_.words[lane]);
            most = std::max(most, coordinates_.words[lane]);
        });
        const double first = double{std::bit_cast<float>(least)} * size_ - 1;
        const double last = double{std::bit_cast<float>(most)} * size_ + 1;
        if (const bool is_inside = first >= 0 && last >= first && last < size_; !is_inside) return std::nullopt;
        const int tile = static_cast<int>(first) / tile_side;
        return Touched{tile, static_cast<int>(last) / tile_side, tile};
    }

private:
    [[nodiscard]] double within_image(double place) const {
        if (mode_ == texels::AddressMode::repeat) return place - std::floor(place / size_) * size_;
        if (mode_ == texels::AddressMode::mirror)
            return std::abs(place - std::floor(place / (2 * size_) + 0.5) * 2 * size_);
        return std::clamp<double>(mode_ == texels::AddressMode::mirror_once ? std::abs(place) : place, 0, size_);
    }

    const simd::Row& coordinates_;
    const simd::Row* offsets_;
    int size_;
    texels::AddressMode mode_;
    bool is_fetch_;
    double reach_;
};

template <class Visit>
void for_each_tile(const Touched& touched, const Visit& visit) {
    for (int tile = touched.first; tile <= touched.last; ++tile) visit(tile);
    if (touched.other != touched.first) visit(touched.other);
}

/// Most reads find their few tiles made, which is far quicker to see for a batch than for each lane.
bool has_all(std::span<Producer* const> producers, const std::optional<Touched>& across,
             const std::optional<Touched>& down) {
    constexpr int most_tiles = 64;
    if (!across || !down || (across->last - across->first + 1) * (down->last - down->first + 1) > most_tiles)
        return false;
    bool has = true;
    for (const Producer* producer : producers)
        for_each_tile(*down,
                      [&](int y) { for_each_tile(*across, [&](int x) { has = has && !producer->lacks({x, y}); }); });
    return has;
}

}  // namespace

texels::TextureUnit& SourceUnit::unit() {
    if (!unit_) {
        texels::BoundImage image = needs_texels_ ? source_.open() : source_.bound;
        if (image.texels && source_.is_srgb) image.texels = &viewed_.emplace(image.texels->viewed(*source_.is_srgb));
        unit_.emplace(image);
    }
    unit_->count_into(counter_);
    return *unit_;
}

texels::ImageExtent SourceUnit::extent() const {
    texels::ImageExtent extent = source_.extent;
    if (const std::optional<Resolution>& size = source_.captured_size) {
        extent.size[0] = mip_side(static_cast<std::uint32_t>(size->width), source_.bound.view.first_level);
        extent.size[1] = mip_side(static_cast<std::uint32_t>(size->height), source_.bound.view.first_level);
    }
    return extent;
}

double SourceUnit::stretch(std::size_t axis) const {
    return real(source_.extent.size.at(axis)) / real(extent().size.at(axis));
}

void SourceUnit::read(const texels::ImageRead& read) {
    if (!source_.captured_size || read.kind != texels::ReadKind::fetch || !read.coordinates[1]) {
        read_here(read);
        return;
    }
    texels::ImageRead moved = read;
    std::array<simd::Row, 2> places{};
    for (std::size_t axis = 0; axis < places.size(); ++axis) {
        const simd::Row* offsets = std::exchange(moved.offset[axis], nullptr);
        texels::for_each_lane(read.active, [&, scale = stretch(axis)](std::size_t lane) {
            const double centre = read.coordinates[axis]->integer(lane) + 0.5 + (offsets ? offsets->integer(lane) : 0);
            places[axis].words[lane] = word_of(std::floor(centre * scale), run::ScalarKind::integer);
        });
        moved.coordinates[axis] = &places[axis];
    }
    read_here(moved);
}

void SourceUnit::write(const texels::ImageWrite& write) {
    if (!source_.captured_size || !write.coordinates[1]) {
        unit().write(write);
        return;
    }
    // Each thread fills the texels that its own has become, unless it is an atomic.
    const std::array scales{stretch(0), stretch(1)};
    const auto steps = [&](std::size_t axis) { return write.previous ? 1 : static_cast<int>(std::ceil(scales[axis])); };
    std::array<simd::Row, 2> places{};
    texels::ImageWrite moved = write;
    for (int step = 0; step < steps(0) * steps(1); ++step) {
        for (std::size_t axis = 0; axis < places.size(); ++axis) {
            const int further = axis == 0 ? step % steps(0) : step / steps(0);
            texels::for_each_lane(write.active, [&](std::size_t lane) {
                const double own = write.coordinates[axis]->integer(lane);
                const double first = std::floor(own * scales[axis]);
                const double last = std::max(std::floor((own + 1) * scales[axis]) - 1, first);
                places[axis].words[lane] = word_of(std::min(first + further, last), run::ScalarKind::integer);
            });
            moved.coordinates[axis] = &places[axis];
        }
        unit().write(moved);
    }
}

void SourceUnit::ask_for_tiles(const texels::ImageRead& read) const {
    const Axis across(source_, read, 0);
    const Axis down(source_, read, 1);
    if (has_all(source_.producers, across.around(read.active), down.around(read.active))) return;
    std::array<Touched, 2> last{{{-1}, {-1}}};
    texels::for_each_lane(read.active, [&](std::size_t lane) {
        const std::array touched{across.at(lane), down.at(lane)};
        if (touched == last) return;
        last = touched;
        for (Producer* producer : source_.producers)
            for_each_tile(touched[1],
                          [&](int y) { for_each_tile(touched[0], [&](int x) { producer->need({x, y}); }); });
    });
}

void SourceUnit::read_here(const texels::ImageRead& read) {
    const bool gives_texels =
        needs_texels_ && read.kind != texels::ReadKind::level_query && read.results != decltype(read.results){};
    if (gives_texels && !source_.has_texels()) {
        for (std::size_t channel = 0; channel < read.results.size(); ++channel) {
            const bool is_full = read.reference != nullptr || (channel == 3 && read.kind != texels::ReadKind::gather);
            if (simd::Row* row = read.results[channel])
                row->words.fill(is_integer_ ? 1 : std::bit_cast<std::uint32_t>(is_full ? 1 : neutral_grey));
        }
        return;
    }
    if (gives_texels && source_.is_tiled && !source_.producers.empty()) ask_for_tiles(read);
    unit().read(read);
}

}  // namespace drawcost::execute
