#include "estimator/asset/model/equal_vertices.h"

#include <bit>
#include <cstring>

#include "base/process/large_table.h"

namespace drawcost::inline assets {
namespace {

/// Mixes the bytes of each element from `start` on, as many as a Word holds, into its hash.
template <class Word>
void mix(const AttributeView& view, std::size_t first, std::size_t start, std::span<std::uint64_t> hashes) {
    const std::byte* bytes = view.element(first) + start;
    const std::size_t stride = view.stride;
    for (std::uint64_t& hash : hashes) {
        Word word;
        std::memcpy(&word, bytes, sizeof word);
        bytes += stride;
        hash = (std::rotl(hash, 29) ^ word) * 0x9E37'79B9'7F4A'7C15;
    }
}

void hash_vertices(std::span<const AttributeView> views, std::size_t first, std::span<std::uint64_t> hashes) {
    std::ranges::fill(hashes, 0);
    for (const AttributeView& view : views) {
        const std::size_t size = view.format.size();
        std::size_t done = 0;
        for (; done + 8 <= size; done += 8) mix<std::uint64_t>(view, first, done, hashes);
        for (; done + 4 <= size; done += 4) mix<std::uint32_t>(view, first, done, hashes);
        for (; done + 2 <= size; done += 2) mix<std::uint16_t>(view, first, done, hashes);
        if (done < size) mix<std::uint8_t>(view, first, done, hashes);
    }
    for (std::uint64_t& hash : hashes) hash = (hash ^ hash >> 32) * 0xD6E8'FEB8'6659'FD93;
}

bool are_equal(std::span<const AttributeView> views, std::uint32_t a, std::uint32_t b) {
    return std::ranges::all_of(views, [=](const AttributeView& view) {
        return std::memcmp(view.element(a), view.element(b), view.format.size()) == 0;
    });
}

}  // namespace

void find_equal_vertices(std::span<const AttributeView> views,
                         const std::function<void(std::uint32_t, std::uint32_t)>& found) {
    const std::uint32_t count = views.empty() ? 0 : views.front().count;
    // A slot holds a vertex plus one. Its spare high bits hold some of the hash, which saves most comparisons.
    const auto vertex_mask = static_cast<std::uint32_t>((std::uint64_t{1} << std::bit_width(count)) - 1);
    auto slots = large_table<std::uint32_t>(std::size_t{count} * 3 / 2 + 1);
    const auto home = [&slots](std::uint64_t hash) { return (hash >> 32) * slots.size() >> 32; };

    constexpr std::size_t look_ahead = 32;
    std::size_t turn = 0;
    std::array<std::uint64_t, 512> batch{};
    for (std::uint32_t first = 0; first < count; first += batch.size()) {
        const std::span<std::uint64_t> hashes(batch.data(), std::min<std::size_t>(batch.size(), count - first));
        hash_vertices(views, first, hashes);
        for (std::size_t index = 0; index < hashes.size(); ++index) {
            __builtin_prefetch(&slots[home(hashes[std::min(index + look_ahead, hashes.size() - 1)])]);
            // The processor's own prefetching stops at each page.
            const std::size_t later = std::min<std::size_t>(first + batch.size() + index, count - 1);
            __builtin_prefetch(views[turn].element(later));
            turn = turn + 1 == views.size() ? 0 : turn + 1;
            const auto vertex = static_cast<std::uint32_t>(first + index);
            const std::uint32_t tag = static_cast<std::uint32_t>(hashes[index]) & ~vertex_mask;
            std::size_t slot = home(hashes[index]);
            while (slots[slot] != 0 &&
                   ((slots[slot] & ~vertex_mask) != tag || !are_equal(views, vertex, (slots[slot] & vertex_mask) - 1)))
                slot = slot + 1 == slots.size() ? 0 : slot + 1;
            if (slots[slot] == 0)
                slots[slot] = tag | (vertex + 1);
            else
                found(vertex, (slots[slot] & vertex_mask) - 1);
        }
    }
}

}  // namespace drawcost::inline assets
