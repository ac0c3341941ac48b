// Bins, immediate-mode engines and deferred tiles.

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "estimator/frame/price/pass/bins.h"
#include "models/catalog/gpu.h"
#include "tests/frames/scenes.h"

namespace drawcost {
namespace {

using test::FrameFolder;

/// Opaque layers of two triangles each, drawn in the worst order.
constexpr const char* layers = "[pass.forward]\ntriangles = 8\nvisible = 1\nlayers = 4\norder = 'back_to_front'\n";
constexpr std::uint64_t pixels = std::uint64_t{256} * 256;

}  // namespace

TEST_CASE("bins fit their memory, keep its alignment and cover the target") {
    const BinMemory& memory =
        *test::device_named(GENERATE("quest", "redmi-note-11", "quest-3")).gpu->pipeline.bin_memory;
    for (const Resolution target : {Resolution{1216, 1344}, Resolution{2400, 1080}, Resolution{1, 1}}) {
        for (const std::uint64_t pixel : {4U, 16U, 32U, 100U}) {
            const BinLayout layout = lay_out_bins(memory, target, {pixel}).value();
            CHECK(Bytes{pixel} * layout.bin.pixels() <= memory.size);
            CHECK(layout.bin.width % memory.alignment.width + layout.bin.height % memory.alignment.height == 0);
            CHECK(layout.bin.pixels() * layout.count >= target.pixels());
        }
    }
    CHECK_FALSE(lay_out_bins(memory, {64, 64}, {4096}));
}

TEST_CASE("a binning GPU shades vertices twice, and writes none of them to memory") {
    const FrameFolder folder;
    const std::string text = "[pass.forward]\ntriangles = 20000\nvertices = 10000\nvisible = 1\n";
    const FrameCost adreno = folder.cost(text, "galaxy-s23");
    CHECK(adreno.passes[0].bins == 1);
    CHECK_FALSE(adreno.passes[0].direct);
    CHECK(adreno.cost.counters.positions_shaded == 20000);
    // A position alone is 16 bytes.
    CHECK(adreno.cost.counters.written.geometry < Bytes{160000 / 4});
    CHECK(folder.cost(text, "pixel-6").cost.counters.written.geometry > Bytes{160000});
    const FrameCost nvidia = folder.cost(text, "titan-rtx");
    CHECK(nvidia.cost.counters.positions_shaded == 10000);
    CHECK(nvidia.cost.counters.written.geometry.value == 0);
}

TEST_CASE("a binning GPU draws one full-screen layer directly, and many blended ones in bins") {
    const FrameFolder folder;
    CHECK(folder.cost("[pass.post]\nfullscreen = true", "quest-2").passes[0].direct);
    CHECK_FALSE(folder.cost("[pass.ui]\nfullscreen = true\nlayers = 4", "quest-2").passes[0].direct);
}

TEST_CASE("each pipeline removes the hidden fragments that it can") {
    const FrameFolder folder;
    const auto shaded = [&](const std::string& text, const char* device) {
        return folder.cost(text, device).cost.counters.shaded.fragments;
    };
    CHECK(shaded(layers, "titan-rtx") == 4 * pixels);
    CHECK(shaded(layers, "iphone-11") == pixels);
    CHECK(shaded(std::string(layers) + "blend = true", "iphone-11") == 4 * pixels);
    CHECK(shaded(std::string(layers) + "alpha_test = 0.5", "galaxy-a12") == 4 * pixels);
    // Coarse depth learns from large triangles, and nothing from those smaller than its blocks.
    CHECK(shaded(layers, "quest-2") < 2 * pixels);
    CHECK(shaded("[pass.forward]\ntriangles = 50000\nvisible = 1\nlayers = 4\norder = 'back_to_front'", "quest-2") ==
          4 * pixels);
}

TEST_CASE("blending costs memory traffic only where the target is not on chip") {
    const FrameFolder folder;
    const auto bytes = [&](int count, const char* device) {
        return folder
            .cost(fmt::format("resolution = '3840x2160'\n[pass.ui]\nfullscreen = true\nlayers = {}", count), device)
            .cost.counters.read.attachments.value;
    };
    CHECK(bytes(8, "iphone-11") == bytes(4, "iphone-11"));
    CHECK(bytes(8, "quest-2") == bytes(4, "quest-2"));
    // The first layer finds the clear colour, and each later one reads what the last wrote.
    CHECK(static_cast<double>(bytes(8, "gtx-titan")) / static_cast<double>(bytes(4, "gtx-titan")) == Approx(7.0 / 3));
}

TEST_CASE("an immediate-mode frame names the stage that limits it") {
    const auto [pass, limit] = GENERATE(table<std::string, Limit>({
        {"[pass.ui]\nfullscreen = true\nlayers = 400\nfragment = 'flat.frag'", Limit::rop},
        {"[pass.depth_prepass]\ntriangles = 4000000\nvertices = 100000\nvisible = 0.01", Limit::primitive_distributor},
        {"[pass.depth_prepass]\ntriangles = 4000000\nvertices = 100000\nvisible = 1\nlayers = 60", Limit::rasterizer},
        {"[pass.depth_prepass]\ntriangles = 4000\nvisible = 0.01\ntessellation = 32", Limit::tessellator},
    }));
    const FrameFolder folder;
    folder.write("flat.frag", "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(0.5); }");
    INFO(pass);
    Device device = test::device_named("titan-rtx");
    device.rops = 32;
    CHECK(name_of(test::cost_of(folder.frame(pass), device).cost.limit) == name_of(limit));
}

TEST_CASE("a compute-only GPU refuses to draw") {
    CHECK_THROWS_WITH(FrameFolder().cost(layers, "h100"), Catch::Contains("h100 runs only compute passes"));
}

}  // namespace drawcost
