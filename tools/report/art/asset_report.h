#pragma once

// The output of `drawcost mesh` and `drawcost texture`.

#include <iosfwd>

#include "estimator/estimate/art/price_mesh_files.h"
#include "tools/report/output/terminal.h"

namespace drawcost::inline writers {

void write_meshes_json(std::ostream& stream, const PricedMeshes& priced);
void write_textures_json(std::ostream& stream, std::span<const PricedTexture> textures, const TextureTotals& totals);

/// One model gets its details; several get a row each, unless `all_details`, which also lists every primitive.
void print_meshes(const Terminal& out, const PricedMeshes& priced, bool all_details);
void print_textures(const Terminal& out, std::span<const PricedTexture> textures, const TextureTotals& totals);
/// Only the table of sizes, with each name less `prefix`.
void print_texture_sizes(const Terminal& out, std::span<const PricedTexture> textures, const TextureTotals& totals,
                         std::string_view prefix = {});

}  // namespace drawcost::inline writers
