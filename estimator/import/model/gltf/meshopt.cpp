#include "estimator/import/model/gltf/meshopt.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace drawcost::inline importers {
namespace {

constexpr std::size_t group_size = 16;
constexpr std::size_t max_block = 256;
constexpr std::size_t min_tail = 24;  ///< As long as the longest group, so that reading one never leaves the stream.

/// The deltas of one byte of each element of a block.
using Plane = std::array<std::uint8_t, max_block>;
/// Four bytes of the element share a way to take deltas.
using Channel = std::array<Plane, 4>;

/// Returns the end of the group. A delta of all ones stands for a whole byte that follows the packed ones.
template <unsigned Bits>
const std::uint8_t* unpack_group(const std::uint8_t* packed, std::uint8_t* deltas) {
    constexpr unsigned sentinel = (1U << Bits) - 1;
    const std::uint8_t* next = packed + group_size * Bits / 8;
    for (unsigned index = 0; index < group_size; ++index) {
        const unsigned bit = index * Bits % 8;
        const unsigned delta = packed[index * Bits / 8] >> (Bits == 1 ? bit : 8 - Bits - bit) & sentinel;
        deltas[index] = delta == sentinel ? *next : static_cast<std::uint8_t>(delta);
        next += delta == sentinel ? 1 : 0;
    }
    return next;
}

class BlockReader {
public:
    BlockReader(const std::uint8_t* start, const std::uint8_t* tail) : at_(start), tail_(tail) {}

    [[nodiscard]] bool is_done() const { return at_ == tail_; }

    /// Null when the bytes are not there.
    const std::uint8_t* take(std::size_t size) {
        if (static_cast<std::ptrdiff_t>(size) > tail_ - at_) return nullptr;
        at_ += size;
        return at_ - size;
    }

    bool read_plane(unsigned control, std::size_t count, Plane& plane) {
        if (control == 2) {
            plane.fill(0);
            return true;
        }
        const std::size_t groups = (count + group_size - 1) / group_size;
        const std::uint8_t* head = take(control == 3 ? count : (groups + 3) / 4);
        if (!head) return false;
        if (control == 3) {
            std::copy_n(head, count, plane.begin());
            return true;
        }
        for (std::size_t group = 0; group < groups && at_ <= tail_; ++group)
            read_group(control + (head[group / 4] >> (group % 4 * 2) & 3U), &plane[group * group_size]);
        return at_ <= tail_;
    }

private:
    /// The widths are 0, 1, 2, 4 and 8 bits.
    void read_group(unsigned width, std::uint8_t* deltas) {
        switch (width) {
            case 0: std::fill_n(deltas, group_size, 0); break;
            case 1: at_ = unpack_group<1>(at_, deltas); break;
            case 2: at_ = unpack_group<2>(at_, deltas); break;
            case 3: at_ = unpack_group<4>(at_, deltas); break;
            default: std::copy_n(at_, group_size, deltas); at_ += group_size;
        }
    }

    const std::uint8_t* at_;
    const std::uint8_t* tail_;
};

/// Adds zigzag deltas to the numbers in a word, whose lowest and highest bits are `Low` and `High`.
template <std::uint32_t Low, std::uint32_t High>
std::uint32_t add_lanes(std::uint32_t word, std::uint32_t zigzag) {
    constexpr std::uint32_t whole_lane = (High / Low << 1) - 1;
    const std::uint32_t delta = (zigzag >> 1 & ~High) ^ (zigzag & Low) * whole_lane;
    return ((word & ~High) + (delta & ~High)) ^ ((word ^ delta) & High);
}

/// Writes four bytes of each of `count` elements. `word` is those of the element before.
void add_deltas(const Channel& channel, std::uint8_t mode, std::uint32_t& word, std::byte* out, std::size_t count,
                std::size_t stride) {
    const auto each = [&](const auto& next) {
        std::uint32_t value = word;
        for (std::size_t index = 0; index < count; ++index) {
            std::uint32_t delta = 0;
            for (unsigned byte = 0; byte < 4; ++byte) delta |= std::uint32_t{channel[byte][index]} << byte * 8;
            value = next(value, delta);
            std::memcpy(out + index * stride, &value, sizeof value);
        }
        word = value;
    };
    if (mode == 0)
        each([](std::uint32_t value, std::uint32_t delta) { return add_lanes<0x01010101, 0x80808080>(value, delta); });
    else if (mode == 1)
        each([](std::uint32_t value, std::uint32_t delta) { return add_lanes<0x00010001, 0x80008000>(value, delta); });
    else
        each([mode](std::uint32_t value, std::uint32_t delta) { return value ^ std::rotr(delta, mode >> 4); });
}

template <class Lane>
void colors_to_rgb(std::span<std::byte> elements) {
    constexpr float most = std::numeric_limits<Lane>::max();
    std::array<Lane, 4> lanes{};
    for (std::size_t at = 0; at < elements.size(); at += sizeof lanes) {
        std::memcpy(lanes.data(), &elements[at], sizeof lanes);
        // The highest bit that is set in alpha gives the precision.
        const int range = (1 << std::bit_width(static_cast<unsigned>(lanes[3] | 1U))) - 1;
        const auto with_sign = [](int lane) {
            return lane > std::numeric_limits<Lane>::max() / 2 ? lane - std::numeric_limits<Lane>::max() - 1 : lane;
        };
        const int luma = lanes[0];
        const int orange = with_sign(lanes[1]);
        const int green = with_sign(lanes[2]);
        const int alpha = lanes[3] & range >> 1;
        const std::array values{luma + orange - green, luma + green, luma - orange - green, alpha << 1 | (alpha & 1)};
        std::ranges::transform(values, lanes.begin(), [range](int value) {
            return static_cast<Lane>(
                std::lround(static_cast<float>(std::clamp(value, 0, range)) * (most / static_cast<float>(range))));
        });
        std::memcpy(&elements[at], lanes.data(), sizeof lanes);
    }
}

}  // namespace

bool decode_meshopt_attributes(std::span<const std::byte> stream, std::size_t stride, std::span<std::byte> elements) {
    const std::size_t channels = stride / 4;
    const std::size_t tail = std::max(stride + channels, min_tail);
    if (stream.size() < 1 + tail) return false;
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(stream.data()), stream.size());
    const std::span modes = bytes.last(channels);
    if (std::ranges::any_of(modes, [](std::uint8_t mode) { return mode > 1 && (mode & 15) != 2; })) return false;
    std::array<std::uint32_t, 64> words{};
    std::memcpy(words.data(), bytes.last(stride + channels).data(), stride);

    BlockReader reader(&bytes[1], bytes.last(tail).data());
    const std::size_t block = std::min(8192 / stride / group_size * group_size, max_block);
    const std::size_t total = elements.size() / stride;
    Channel planes{};
    for (std::size_t first = 0; first < total; first += block) {
        const std::size_t count = std::min(block, total - first);
        const std::uint8_t* controls = reader.take(channels);
        if (!controls) return false;
        for (std::size_t channel = 0; channel < channels; ++channel) {
            for (unsigned byte = 0; byte < 4; ++byte)
                if (!reader.read_plane(controls[channel] >> byte * 2 & 3U, count, planes[byte])) return false;
            add_deltas(planes, modes[channel], words[channel], &elements[first * stride + channel * 4], count, stride);
        }
    }
    return reader.is_done();
}

void apply_meshopt_color_filter(std::span<std::byte> elements, std::size_t stride) {
    if (stride == 4)
        colors_to_rgb<std::uint8_t>(elements);
    else
        colors_to_rgb<std::uint16_t>(elements);
}

}  // namespace drawcost::inline importers
