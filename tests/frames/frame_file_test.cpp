#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "tests/frames/scenes.h"

namespace drawcost {
namespace {

using Catch::Contains;
using test::FrameFolder;

std::string pass_names(const FrameDescription& frame) {
    std::string names;
    for (const Pass& pass : frame.content.passes) names += (pass.merge ? "+" : " ") + pass.name;
    return names;
}

}  // namespace

TEST_CASE("a file, and then its tier, override a preset") {
    const FrameFolder folder;
    folder.write("shared/base.toml",
                 "preset = 'mobile-forward'\nscene = '..\\sheet.gltf'\nfps = 30\n[pass.ui]\nenabled = false");
    const std::string text = R"(preset = 'shared/base.toml'
        pass.depth_prepass.before = 'forward'
        [tier.low]
        fps = 24
        attachment.hdr.scale = 0.5
        pass = { shadow.enabled = false, bloom.enabled = false }
        [tier.high]
        preset = 'mobile-deferred'
        scene = 'sheet.gltf'
        pass.depth_prepass = { enabled = false, before = 'gbuffer' })";
    const FrameDescription plain = folder.frame(text, "mid");
    CHECK(pass_names(plain) == " shadow depth_prepass+forward+transparent bloom_half bloom_quarter bloom tonemap");
    CHECK(plain.targets.fps == 30);
    CHECK(plain.content.passes.back().reads.size() == 2);

    const FrameDescription low = folder.frame(text, "Low");
    CHECK(pass_names(low) == " depth_prepass+forward+transparent bloom_half bloom_quarter tonemap");
    CHECK(low.targets.fps == 24);
    CHECK(low.content.passes.back().reads.size() == 1);
    CHECK(test::cost_of(low).passes[0].size == Resolution{128, 128});
    CHECK(pass_names(folder.frame(text, "high")) == " shadow gbuffer+lighting+transparent tonemap+ui");
}

TEST_CASE("materials take their shaders by pattern, with defines and assumed uniforms") {
    const FrameFolder folder;
    folder.write_scene("two.gltf", {test::sheet(1, 1), test::sheet(1)}, {"Leaf_Oak (Instance)", "bark"});
    folder.write("loop.frag", R"(#version 450
        layout(binding = 0) uniform U { int taps; };
        layout(binding = 1) uniform sampler2D image;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(0); for (int i = 0; i < taps * TIMES; ++i) color += texture(image, uv + float(i)); })");
    const FrameCost frame = folder.cost(R"(scene = 'two.gltf'
        defaults.defines.TIMES = 2
        [material.'*']
        fragment = 'builtin:unlit'
        [material.'leaf_???*']
        fragment = 'loop.frag'
        assume.taps = 3
        [material.'moss*'])");
    const DrawCost& leaf = frame.passes[0].draws[0];
    CHECK(leaf.fragment_shader == folder.path("loop.frag"));
    CHECK(leaf.cost.counters.samples.total() == Approx(24 * leaf.cost.counters.shaded.quads));
    CHECK(frame.passes[0].draws[1].fragment_shader == "builtin:unlit");
    for (const char* kind : {"unmatched-material", "unknown-texture"})
        CHECK(std::ranges::count(frame.assumptions, kind, &Assumption::kind) == 1);
}

TEST_CASE("a Unity dump brings both stages and its render state") {
    const FrameDescription frame =
        FrameFolder().frame(fmt::format("scene = 'sheet.gltf'\n[material.'*']\nshader = '{}'",
                                        test::source_path("tests/cases/unity-dump/Compiled-Leaf.shader")));
    CHECK(frame.content.materials[0].settings.cull == CullMode::none);
    const DrawCost draw = test::cost_of(frame).passes[0].draws[0];
    CHECK_THAT(draw.vertex_shader, Contains("Compiled-Leaf"));
    CHECK(draw.fragment_shader == draw.vertex_shader);
}

TEST_CASE("several cameras give the worst and the median view") {
    std::string text = "scene = 'sheet.gltf'\n";
    for (const int height : {8, 2, 4})
        text += fmt::format("[camera.h{0}]\nposition = [0, 0, 5]\ntarget = [0, 0, 0]\nheight = {0}\n", height);
    const FrameCost frame = FrameFolder().cost(text);
    CHECK(frame.views[frame.worst_view].name == "h2");
    CHECK(frame.views[frame.median_view].name == "h4");
    CHECK(frame.cost.overdraw == 1);
}

TEST_CASE("measurements show our error, and correct the estimate") {
    const FrameFolder folder;
    const std::string scene = "scene = 'sheet.gltf'\nresolution = '256x256'\n";
    const Cost plain = folder.cost(scene).cost;
    SECTION("from recorded estimates") {
        folder.write("phone.toml", R"([measured]
            a = { device = 'honor-v20', clocks = 2e6, write_mb = 3, estimated = { clocks = 1e6, write_mb = 2 } }
            b = { device = 'Honor-V20', clocks = 8e6, estimated.clocks = 1e6 })");
        const FrameCost frame = folder.cost(scene + "measured = 'phone.toml'");
        CHECK(frame.cost.clocks / plain.clocks == Approx(4));
        CHECK(frame.cost.counters.written.total() / plain.counters.written.total() == Approx(1.5).epsilon(1e-3));
        CHECK(frame.cost.counters.read.total() == plain.counters.read.total());
        CHECK(*frame.calibration->checks[0].error.clocks == Approx(-0.5));
        CHECK(*frame.calibration->checks[0].residual.clocks == Approx(1));
        CHECK_FALSE(folder.cost(scene + "measured = 'phone.toml'", "pixel-6").calibration);
    }
    SECTION("from the frame itself") {
        const FrameCost frame = folder.cost(scene + "[measured.now]\ndevice = 'honor-v20'\nclocks = 5e6");
        CHECK(frame.cost.clocks.value == Approx(5e6));
        CHECK(std::ranges::count(frame.assumptions, "unrecorded-estimate", &Assumption::kind) == 1);
    }
}

TEST_CASE("layers over the whole view count as objects") {
    std::string text;
    for (int draw = 0; draw <= 200; ++draw)
        text += fmt::format("pass.forward.draw.d{} = {{ layers = 10000, depth_test = 'less_equal' }}\n", draw);
    CHECK_THROWS_WITH(FrameFolder().cost(text), Contains(":201: the frame draws over 2,000,000 objects"));
}

TEST_CASE("a faulty frame file is reported with its line") {
    const auto [text, message] = GENERATE(table<const char*, const char*>({
        {"resolutoin = '1x1'", ":2: unknown key 'resolutoin'; did you mean 'resolution'?"},
        {"format = 2", ":2: this file needs a newer drawcost"},
        {"preset = 'mobile-froward'", ":2: unknown preset 'mobile-froward'; did you mean 'mobile-forward'?"},
        {"preset = 'test.frame.toml'", ":2: presets name each other in a circle"},
        {"[[pass]]", "write [pass.NAME]"},
        {"[pass.main]", ":2: pass 'main' needs 'kind'"},
        {"[pass.forward]\nenabled = false", "every pass is switched off"},
        {"[pass.forward]\ncolor = 'scren'", ":3: unknown attachment 'scren'; did you mean 'screen'?"},
        {"[pass.forward]\ncolor = 'depth'", ":3: 'color' takes different colour attachments"},
        {"[pass.forward]\nload.hdr = 'load'", ":3: unknown key 'hdr'"},
        {"[pass.forward]\ntriangles = 5\ngrid = [1, 1, 1]", ":4: unknown key 'grid'"},
        {"[pass.forward]\nfragment = 'gone.frag'", "gone.frag: no such file"},
        {"[pass.forward]\nfragment = 'builtin:mesh'", ":3: builtin:mesh holds no fragment shader"},
        {"[pass.forward]\nlod_distances = [9, 3]", ":3: 'lod_distances' must rise"},
        {"[pass.forward]\ninstances = 2000000\n[pass.depth_prepass]", "over 2,000,000 objects"},
        {"resolution = '16384x16384'\nattachment.screen.samples = 2", "over 268,435,456 samples"},
        {"[attachment.a]\n[pass.post]\nreads = 'a'", ":4: no pass writes 'a'"},
        {"[attachment.a]\nscale = 2\n[pass.forward]\ncolor = ['a', 'screen']",
         ":4: 'a' and 'screen' differ in size or samples"},
        {"[attachment.a]\nformat = 'astc-4x4'", ":3: a GPU cannot draw into astc-4x4"},
        {"[attachment.a]\nsamples = 3", ":3: 'samples' must be 1, 2, 4 or 8"},
        {"[pass.compute]\nthreads = 1", ":2: 'compute' needs 'compute': its shader"},
        {"[material.'prat 0']", ":2: unknown material 'prat 0'; did you mean 'part 0'?"},
        {"[camera.a]\nposition = [0, 0, 0]\ntarget = [0, 0, 0]", ":4: 'target' is where the camera stands"},
        {"[measured.a]\ndevice = 'honor-v20'", ":2: 'a' needs 'clocks', 'read_mb' or 'write_mb'"},
    }));
    CHECK_THROWS_WITH(FrameFolder().cost(fmt::format("scene = 'sheet.gltf'\n{}", text)), Contains(message));
}

}  // namespace drawcost
