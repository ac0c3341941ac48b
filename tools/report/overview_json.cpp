// The report as JSON, and the page, whose script draws that JSON.

#include <fmt/core.h>
#include <modp_b64.h>

#include <cmath>
#include <ostream>

#include "estimator/platform/parallel.h"
#include "models/base/embedded_file.h"
#include "models/gpu.h"
#include "tools/report/frame_report.h"
#include "tools/report/json.h"
#include "tools/report/overview_report.h"
#include "tools/report/png.h"

namespace drawcost {

std::span<const EmbeddedFile> page_files();

namespace {

/// Of one file on one tier. The page's table of costs still has them all.
constexpr std::size_t most_listed_variants = 64;

Json brief_draws_json(const PassCost& pass) {
    Json draws = Json::array();
    for (const DrawCost& draw : pass.draws)
        draws.push_back({{"name", draw.name},
                         {"material", draw.material},
                         {"fragment_shader", draw.fragment_shader},
                         {"clocks", std::round(draw.cost.clocks.value)},
                         {"bytes", draw.cost.counters.bytes().value},
                         {"triangles", draw.cost.counters.primitives.input()},
                         {"fragments", draw.cost.counters.shaded.fragments},
                         {"limit", name_of(draw.cost.limit)}});
    return draws;
}

Json overview_frame_json(const FrameOverview& frame) {
    Json json = frame_json({frame.file, frame.tier, frame.device, frame.cost, {}, frame.advice});
    for (std::size_t i = 0; i < frame.cost.passes.size(); ++i)
        json["passes"][i]["draws"] = brief_draws_json(frame.cost.passes[i]);
    json["budget_triangles"] = frame.triangle_budget;
    json["budget_power_mw"] = (frame.device->power.sustained - frame.device->power.rest_of_chip).value * 1e3;
    json["budget_texture_memory"] = frame.texture_budget;  // Infinity is written as null.
    json["verdict"]["fits"] = frame.fits();
    json["texture_memory"] = frame.texture_memory.value;
    return json;
}

Json overview_json(const Overview& overview) {
    Json json = check_json(overview.check);
    json["title"] = overview.title;
    json["has_baseline"] = overview.has_baseline;
    json["devices"] = Json::object();
    for (const Device* device : overview.devices)
        json["devices"][device->name] = {{"title", device->title},
                                         {"gpu", device->gpu->title},
                                         {"cores", device->cores},
                                         {"clock_mhz", device->max_clock.value / 1e6},
                                         {"checked_against", device->gpu->checked_against}};
    json["frames"] = Json::array();
    for (const FrameOverview& frame : overview.frames) json["frames"].push_back(overview_frame_json(frame));
    return json;
}

Json picture_json(const Picture& picture) {
    const std::string png = png_of(picture.pixels);
    std::string base64(modp_b64_encode_len(png.size()), '\0');
    base64.resize(modp_b64_encode(base64.data(), png.data(), png.size()));
    Json legend = Json::array();
    for (const LegendEntry& entry : picture.legend)
        legend.push_back({{"label", entry.label}, {"color", entry.color}, {"share", entry.share}});
    return {{"title", picture.title}, {"caption", picture.caption}, {"png", std::move(base64)}, {"legend", legend}};
}

/// For each file, rows of a line's number, its cycles on each unit, and those of the functions that it calls.
Json lines_json(const ShaderCost& cost) {
    const auto rounded = [](Cycles cycles) { return std::round(cycles.value * 1e3) / 1e3; };
    Json files = Json::object();
    for (const PartCost& part : cost.parts) {
        for (const LineCost& line : part.lines) {
            if (line.where.line == 0) continue;
            Json row = Json::array({line.where.line});
            for (const Unit unit : all_units) row.push_back(rounded(line.own[unit]));
            row.push_back(rounded(line.called.bound()));
            files[line.where.file].push_back(std::move(row));
        }
    }
    return files;
}

Json listing_json(const PricedShaderFile& file) {
    Json columns = Json::array();
    for (std::size_t i = 0; i < std::min(file.costs.size(), most_listed_variants); ++i) {
        const ShaderModule& module = file.file.modules[i];
        for (const ShaderCost& cost : file.costs[i])
            columns.push_back({{"tiers", file.tiers},
                               {"pass", module.pass},
                               {"stage", name_of(module.stage)},
                               {"keywords", module.keywords},
                               {"gpu", cost.gpu},
                               {"lines", lines_json(cost)}});
    }
    return {{"file", file.path}, {"columns", std::move(columns)}};
}

Json page_json(const Overview& overview) {
    Json json = overview_json(overview);
    for (std::size_t i = 0; i < overview.frames.size(); ++i) {
        const std::vector<Picture>& pictures = overview.frames[i].pictures;
        Json::array_t encoded(pictures.size());
        parallel_for(pictures.size(), [&](std::size_t at) { encoded[at] = picture_json(pictures[at]); });
        json["frames"][i]["pictures"] = std::move(encoded);
    }
    Json listings = Json::array();
    for (const PricedShaderFile& file : overview.shaders) listings.push_back(listing_json(file));
    json["listings"] = std::move(listings);
    Json sources = Json::array();
    for (const auto& [file, text] : overview.sources) sources.push_back(Json::array({file, text}));
    json["sources"] = std::move(sources);
    for (std::size_t limit = 0; limit < limit_names.size(); ++limit)
        json["limits"][std::string(limit_names.at(limit))] = describe(static_cast<Limit>(limit));
    return json;
}

/// With no "<" in it, no name can end the element that holds the data.
std::string page_data(const Overview& overview) {
    std::string safe;
    for (const char letter : page_json(overview).dump(-1, ' ', false, Json::error_handler_t::replace)) {
        if (letter == '<')
            safe += "\\u003c";
        else
            safe += letter;
    }
    return safe;
}

}  // namespace

void write_overview_json(const Overview& overview, std::ostream& out) { write_json(out, overview_json(overview)); }

void write_overview_html(const Overview& overview, std::ostream& out) {
    // Each {{name}} of the template stands for a file beside it, or for the data.
    std::string_view rest = find_embedded(page_files(), "page.html")->content;
    for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
        const std::size_t close = rest.find("}}", open);
        const EmbeddedFile* file = find_embedded(page_files(), rest.substr(open + 2, close - open - 2));
        out << rest.substr(0, open) << (file ? std::string(file->content) : page_data(overview));
        rest.remove_prefix(close + 2);
    }
    out << rest;
}

}  // namespace drawcost
