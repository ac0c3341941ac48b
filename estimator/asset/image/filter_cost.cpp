#include "estimator/asset/image/filter_cost.h"

namespace drawcost::inline assets {

double tap_cost(const TextureLayout& layout, const FilterCosts& costs, SampleKind kind) {
    const TextureFormat& format = layout.format;
    if (kind.depth_compare) return costs.depth_compare;
    if (format.name.starts_with('d')) return costs.depth;
    const double volume = kind.filtered && layout.depth > 1 ? costs.volume : 1;
    if (kind.filtered && !format.compressed() && format.block_bytes == 4 * format.channels)
        return volume * costs.float32_channel * format.channels;
    if (format.filtered_bits() > 32) return volume * costs.wide;
    return volume * (format.codec == Codec::astc && !kind.astc_decode_mode ? costs.astc_16_bit : 1);
}

}  // namespace drawcost::inline assets
