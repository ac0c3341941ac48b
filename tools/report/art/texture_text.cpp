#include <fmt/core.h>

#include "models/catalog/gpu.h"
#include "tools/report/art/asset_report.h"

namespace drawcost::inline writers {
namespace {

std::string shape_of(const TextureLayout& layout) {
    std::string text = fmt::format("{}x{}", layout.width, layout.height);
    if (layout.depth > 1) text += fmt::format("x{}", layout.depth);
    if (layout.faces > 1) text += " cube";
    if (layout.layers > 1) text += fmt::format(" [{}]", layout.layers);
    return text;
}

std::string notes_on(const PricedTexture& texture) {
    std::string notes;
    const auto note = [&notes](bool applies, const std::string& text) {
        if (applies) notes += (notes.empty() ? "" : ", ") + text;
    };
    const TextureInfo& info = texture.info;
    note(info.import && info.import->cpu_copy, "also kept on the CPU");
    if (!texture.pixels) return notes;
    const PixelFacts& pixels = *texture.pixels;
    note(info.has_alpha && pixels.alpha == AlphaContent::opaque, "unused alpha");
    note(pixels.alpha == AlphaContent::one_bit, "one-bit alpha");
    note(pixels.one_color, "one colour");
    note(pixels.grey && !pixels.one_color && info.layout.format.channels > 2, "grey stored as colour");
    note(pixels.empty_share >= 0.01, fmt::format("{:.0f}% empty", pixels.empty_share * 100));
    return notes;
}

/// Textures that ship alike cost alike to sample, so this has a row for each kind, not for each file.
void print_sampling(const Terminal& out, std::span<const PricedTexture> textures) {
    Table table{{{"Ships as", Align::left}, {"GPU", Align::left}, {"Bilinear"}, {"Trilinear"}, {"Anisotropic"}}};
    std::vector<std::vector<std::string>> rows;
    for (const PricedTexture& texture : textures) {
        for (const ShippedTexture& shipped : texture.tiers) {
            const std::string kind =
                fmt::format("{}{}", shipped.layout.format.name, shipped.layout.depth > 1 ? " 3D" : "");
            for (const SamplingCost& cost : shipped.sampling) {
                const auto beyond = [](Cycles cycles, Cycles less) {
                    return cycles > less ? fmt::format("{:.3g}", cycles.value) : "-";
                };
                std::vector row{kind, cost.gpu->name, beyond(cost.bilinear, {}), beyond(cost.trilinear, cost.bilinear),
                                beyond(cost.anisotropic, cost.trilinear)};
                if (std::ranges::find(rows, row) == rows.end()) rows.push_back(std::move(row));
            }
        }
    }
    if (rows.empty()) return;
    std::ranges::sort(rows);
    for (const std::vector<std::string>& row : rows) table.rows.emplace_back(row.begin(), row.end());
    out.line();
    out.line({{"Sampling", Tone::heading}, {"  cycles a sample, on one core", Tone::faint}});
    out.table(table);
}

}  // namespace

void print_texture_sizes(const Terminal& out, std::span<const PricedTexture> textures, const TextureTotals& totals,
                         std::string_view prefix) {
    if (totals.count == 0) return;
    Table table{
        {{"Texture", Align::left}, {"Size"}, {"Mips"}, {"Format", Align::left}, {"Use", Align::left}, {"As it is"}}};
    for (const auto& [tier, bytes] : totals.tiers) table.columns.push_back({tier});
    table.columns.push_back({"", Align::left});

    for (const PricedTexture& texture : textures) {
        if (texture.error) continue;
        const TextureLayout& own = texture.info.layout;
        std::vector<Cell> row{texture.file.substr(texture.file.starts_with(prefix) ? prefix.size() : 0),
                              shape_of(own),
                              std::to_string(own.levels),
                              std::string(own.format.name),
                              std::string(texture_use_names.at(static_cast<std::size_t>(texture.use))),
                              to_text(own.gpu_bytes())};
        for (const ShippedTexture& shipped : texture.tiers) {
            const TextureLayout& layout = shipped.layout;
            std::string text = layout.format == own.format ? "" : fmt::format("{} ", layout.format.name);
            if (layout.longest_side() != own.longest_side()) text += fmt::format("@{} ", layout.longest_side());
            row.emplace_back(text + to_text(layout.gpu_bytes()));
        }
        row.emplace_back(notes_on(texture), Tone::warning);
        table.rows.push_back(std::move(row));
    }
    if (table.rows.size() > 1) {
        std::vector<Cell> row{{fmt::format("{} textures", with_commas(totals.count)), Tone::heading},
                              "",
                              "",
                              "",
                              "",
                              {to_text(totals.gpu_bytes), Tone::heading}};
        for (const auto& [tier, bytes] : totals.tiers) row.emplace_back(to_text(bytes), Tone::heading);
        row.emplace_back();
        table.rows.push_back(std::move(row));
    }
    out.table(table);
}

void print_textures(const Terminal& out, std::span<const PricedTexture> textures, const TextureTotals& totals) {
    if (textures.empty()) out.line({"No textures."});
    if (totals.count == 0) return;
    out.line({{"GPU memory", Tone::heading}, {"  as the file is, and as each tier ships it", Tone::faint}});
    print_texture_sizes(out, textures, totals);
    print_sampling(out, textures);
    std::vector<Assumption> assumptions;
    for (const PricedTexture& texture : textures)
        for (const Assumption& assumption : texture.assumptions) note_once(assumptions, assumption);
    out.line();
    out.assumptions(assumptions);
}

}  // namespace drawcost::inline writers
