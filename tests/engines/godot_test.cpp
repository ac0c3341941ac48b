#include <string>

#include <fmt/format.h>
#include <catch2/catch.hpp>

#include "tests/engines/project.h"

namespace drawcost::test {
namespace {

using Catch::Contains;

constexpr const char* sky_shader = R"(shader_type sky;
uniform int steps = 1;
uniform sampler2D noise;
void sky() {
    vec3 at = EYEDIR;
    for (int i = 0; i < steps; ++i) at = sin(at * 3.0 + texture(noise, at.xy).rgb);
    COLOR = at;
})";

struct Godot : EngineGame {
    Godot() {
        settings("");
        scene("", "");
    }

    void settings(const std::string& rendering) const {
        write("project.godot",
              "config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n[rendering]\nrenderer/"
              "rendering_method=\"mobile\"\n" +
                  rendering);
    }

    /// A camera five metres in front of a box.
    void scene(const std::string& resources, const std::string& nodes) const {
        write("main.tscn", "[gd_scene format=3]\n" + resources + R"(
[sub_resource type="BoxMesh" id="box"]
[node name="Main" type="Node3D"]
[node name="Camera" type="Camera3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 5)
[node name="Box" type="MeshInstance3D" parent="."]
mesh = SubResource("box")
)" + nodes);
    }

    void import(const std::string& image, const std::string& parameters,
                const std::string& importer = "texture") const {
        write(image + ".import",
              "[remap]\nimporter=\"" + importer + "\"\n[params]\nmipmaps/generate=false\n" + parameters);
    }

    void sky_with(int steps) const {
        write("sky.tres", fmt::format(R"([gd_resource type="ShaderMaterial" format=3]
[ext_resource type="Shader" path="res://sky.gdshader" id="1"]
[resource]
shader = ExtResource("1")
shader_parameter/steps = {}
)",
                                      steps));
    }
};

TEST_CASE_METHOD(Godot, "a Godot texture ships as its importer makes it") {
    write("a.tga", tga(64, 64));
    import("a.tga", "compress/mode=2\n");
    CHECK(shipped("a.tga") == "etc2-rgb 2048");  // 256 blocks of 8 bytes, since no texel uses its alpha.
    write("a.tga", tga(64, 64, 100));
    CHECK(shipped("a.tga") == "etc2-rgba 4096");
    import("a.tga", "compress/mode=2\ncompress/high_quality=true\n");
    CHECK(shipped("a.tga") == "astc-4x4 4096");
    import("a.tga", "compress/mode=0\nslices/horizontal=2\nslices/vertical=2\nmipmaps/generate=true\n",
           "2d_array_texture");
    CHECK(shipped("a.tga") == fmt::format("rgba8 {}", 4 * 4 * (1024 + 256 + 64 + 16 + 4 + 1)));

    write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 4\n" + std::string(64, '\x81'));
    import("sky.hdr", "compress/mode=2\ncompress/high_quality=true\ncompress/hdr_compression=1\n");
    CHECK(shipped("sky.hdr") == "astc-4x4-hdr 16");
}

TEST_CASE_METHOD(Godot, "only what a Godot game loads is judged") {
    for (const char* name : {"named.tga", "loose.tga", "levels/1.tga", "shots/a.tga"}) write(name, tga(512, 512));
    write("shots/.gdignore", "");
    write("game.gd", "var a = preload(\"res://named.tga\")\nvar b = load(\"res://levels/%d.tga\" % 1)\n");
    CHECK(kind_of("named.tga") == "texture");
    CHECK(kind_of("levels/1.tga") == "texture");
    CHECK(kind_of("loose.tga") == "unused");
    CHECK(kind_of("shots/a.tga") == "unused");
    CHECK_THAT(check().out, Contains("VRAM Compressed") && !Contains("loose.tga"));
}

TEST_CASE_METHOD(Godot, "a texture needs mipmaps only where Godot samples them") {
    const auto [type, needs_them] =
        GENERATE(table<std::string, bool>({{"Sprite3D", true}, {"Sprite2D", false}, {"Decal", false}}));
    write("a.tga", tga(512, 512));
    import("a.tga", "compress/mode=2\n");
    scene(R"([ext_resource type="Texture2D" path="res://a.tga" id="1"])",
          R"([node name="A" type=")" + type + "\" parent=\".\"]\ntexture = ExtResource(\"1\")\n");
    CHECK((check().out.find("wrong-mipmaps") != std::string::npos) == needs_them);
}

TEST_CASE_METHOD(Godot, "a texture that only a script names is 2D until Godot has seen it in 3D") {
    const bool was_in_3d = GENERATE(false, true);
    write("a.tga", tga(512, 512));
    import("a.tga", fmt::format("compress/mode=2\ndetect_3d/compress_to={}\n", was_in_3d ? 0 : 1));
    write("a.gd", "var art = load(\"res://a.tga\")\n");
    CHECK((check().out.find("wrong-mipmaps") != std::string::npos) == was_in_3d);
}

TEST_CASE_METHOD(Godot, "a resource of Godot 3 is unpriced only if the GPU would get it") {
    const auto [type, is_unpriced] =
        GENERATE(table<std::string, bool>({{"StyleBoxFlat", false}, {"SpatialMaterial", true}}));
    write("old.tres", "[gd_resource type=\"" + type + "\" format=2]\n[resource]\n");
    write("a.gd", "var old = load(\"res://old.tres\")\n");
    CHECK((check().out.find("saved by Godot 3") != std::string::npos) == is_unpriced);
}

TEST_CASE_METHOD(Godot, "many files that are unpriced for one reason are cut short, and all counted") {
    for (int i = 0; i < 25; ++i) write(fmt::format("glow{:02}.wgsl", i), "@fragment fn main() {}");
    write("a.gd", "var code = load(\"res://glow%d.wgsl\" % 1)\n");
    CHECK_THAT(check().out, Contains("09.wgsl") && !Contains("10.wgsl") &&
                                Contains("and 15 more for the same reason") && Contains("25 files were not priced"));
}

TEST_CASE_METHOD(Godot, "advice leaves Godot's own textures alone, and does not trust the saved view of a game's") {
    write("a.tga", tga(512, 512));
    write("a.tga.import", "[remap]\nimporter=\"texture\"\n[params]\nmipmaps/generate=true\ncompress/mode=2\n");
    scene(R"([ext_resource type="Texture2D" path="res://a.tga" id="1"]
[sub_resource type="StandardMaterial3D" id="paint"]
albedo_texture = ExtResource("1"))",
          "position = Vector3(0, 0, -100)\nmaterial_override = SubResource(\"paint\")\n");
    const Json fixes = json("frame", "main.tscn", {"--advise"}).at("frames").at(0).at("advice").at("fixes");
    CHECK_THAT(fixes.dump(),
               Contains("Ship a.tga at 256x256") && !Contains("radiance") && !Contains("\"lossless\":true"));
}

TEST_CASE_METHOD(Godot, "a model that Godot makes levels of detail for needs none of its own") {
    std::string grid;
    for (int i = 0; i < 30'000; ++i) grid += fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -3 -2 -1\n", i);
    write("hero.obj", grid);
    write("game.gd", "var a = preload(\"res://hero.obj\")\n");
    import("hero.obj", "meshes/generate_lods=false\n", "scene");
    CHECK_THAT(check().out, Contains("missing-lods"));
    import("hero.obj", "meshes/generate_lods=true\n", "scene");
    CHECK_THAT(check().out, !Contains("missing-lods"));
}

TEST_CASE_METHOD(Godot, "a Godot scene is a frame, with its instances, overrides and passes") {
    write("pair.tscn", R"([gd_scene format=3]
[sub_resource type="QuadMesh" id="quad"]
[node name="Pair" type="Node3D"]
[node name="A" type="MeshInstance3D" parent="."]
mesh = SubResource("quad")
[node name="B" type="MeshInstance3D" parent="."]
mesh = SubResource("quad")
)");
    scene(R"([ext_resource type="PackedScene" path="res://pair.tscn" id="1"])",
          R"([node name="One" parent="." instance=ExtResource("1")]
[node name="Two" parent="." instance=ExtResource("1")]
[node name="B" parent="Two"]
visible = false
[node name="Sun" type="DirectionalLight3D" parent="."]
shadow_enabled = true
)");
    const Json mobile = frame("main.tscn");
    CHECK(passes_of(mobile) == "shadow clear, shadow, 3D, tone mapping, to the screen");
    CHECK(triangles_in(mobile, "3D") == 12 + (3 * 2));
    CHECK(mobile.at("verdict").at("fits") == true);
    settings("renderer/rendering_method.mobile=\"gl_compatibility\"\n");
    CHECK(passes_of(frame("main.tscn")) == "shadow, 3D, to the screen");
}

TEST_CASE_METHOD(Godot, "a Godot node may be placed by its position, rotation and scale") {
    const auto fragments_with = [&](const std::string& placing) {
        scene("", placing);
        return json("frame", "main.tscn").at("frames").at(0).at("fragments");
    };
    // A quarter turn about Y takes X to -Z, so the long side lies along the view.
    const Json saved = fragments_with("transform = Transform3D(0, 0, 0.5, 0, 2, 0, -3, 0, 0, 1, 0, -1)\n");
    CHECK(saved != fragments_with(""));
    for (const std::string turn : {"rotation = Vector3(0, 1.5707964, 0)", "rotation_degrees = Vector3(0, 90, 0)",
                                   "quaternion = Quaternion(0, 0.70710678, 0, 0.70710678)"})
        CHECK(fragments_with("position = Vector3(1, 0, -1)\nscale = Vector3(3, 2, 0.5)\n" + turn + '\n') == saved);
}

TEST_CASE_METHOD(Godot, "advice on a Godot scene names Godot's settings") {
    const std::string fixes =
        json("frame", "main.tscn", {"--advise"}).at("frames").at(0).at("advice").at("fixes").dump();
    CHECK_THAT(fixes, Contains("Rendering > Scaling 3D > Scale") && !Contains("merge-passes"));
}

TEST_CASE_METHOD(Godot, "a SubViewport draws the world again, from its own camera") {
    scene("", R"([node name="Mirror" type="SubViewport" parent="."]
size = Vector2i(64, 64)
[node name="Eye" type="Camera3D" parent="Mirror"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 9)
)");
    const Json whole = frame("main.tscn");
    CHECK(triangles_in(whole, "Mirror 1: 3D") == 12);
    CHECK(whole.at("passes").at(0).at("width") == 64);
    CHECK(whole.at("verdict").at("fits") == true);
}

TEST_CASE_METHOD(Godot, "what a Godot scene lacks makes its frame incomplete, by name") {
    scene(R"([ext_resource type="PackedScene" path="res://gone.tscn" id="1"])",
          "[node name=\"One\" parent=\".\" instance=ExtResource(\"1\")]\n");
    CHECK(frame("main.tscn").at("verdict").at("incomplete") == true);
    CHECK_THAT(check().out, Contains("gone.tscn"));
}

TEST_CASE_METHOD(Godot, "an edit to a Godot setting, scene or material is gated") {
    write("sky.gdshader", sky_shader);
    sky_with(1);
    const std::string sky = R"([ext_resource type="Material" path="res://sky.tres" id="1"]
[sub_resource type="Sky" id="sky"]
sky_material = ExtResource("1")
[sub_resource type="Environment" id="world"]
background_mode = 2
sky = SubResource("sky")
)";
    const std::string world =
        "[node name=\"World\" type=\"WorldEnvironment\" parent=\".\"]\nenvironment = SubResource(\"world\")\n";
    scene(sky, world);
    record();
    commit();
    std::string rule = "regression";
    SECTION("8x MSAA") {
        rule = "fat-render-target";
        settings("anti_aliasing/quality/msaa_3d=3\n");
    }
    SECTION("twice the render scale") { settings("scaling_3d/scale=2.0\n"); }
    SECTION("a value that makes the sky dear") { sky_with(60); }
    SECTION("a plane of very many triangles") {
        scene(sky + "[sub_resource type=\"PlaneMesh\" id=\"floor\"]\nsubdivide_width = 399\nsubdivide_depth = 399\n",
              world + "[node name=\"Floor\" type=\"MeshInstance3D\" parent=\".\"]\nmesh = SubResource(\"floor\")\n");
    }
    git({"add", "-A"});
    const RunResult hook = check({"--staged", "--no-cache"});
    CHECK_THAT(hook.out, Contains(rule));
}

TEST_CASE_METHOD(Godot, "a Godot shader is priced with its lighting and its materials' values") {
    const auto samples = [&](const std::string& file) {
        return json("shader", file, {"--stage", "fragment"})
            .at("shaders")
            .at(0)
            .at("costs")
            .at(0)
            .at("cycles")
            .at("longest")
            .at("texture")
            .get<double>();
    };
    write("lit.gdshader", "shader_type spatial; void fragment() { ALBEDO = vec3(0.5); }");
    write("flat.gdshader", "shader_type spatial; render_mode unshaded; void fragment() { ALBEDO = vec3(0.5); }");
    CHECK(samples("lit.gdshader") > 0);  // The shadow map and the sky.
    CHECK(samples("flat.gdshader") == 0);

    write("sky.gdshader", sky_shader);
    write("game.gd", "var a = preload(\"res://sky.tres\")\n");
    sky_with(20);
    CHECK(samples("sky.gdshader") == 20.0 / 4);  // Mali-G78 filters four a clock.
}

TEST_CASE_METHOD(Godot, "a visual shader costs what its graph does") {
    write("glow.tres", R"([gd_resource type="VisualShader" format=3]
[sub_resource type="VisualShaderNodeTexture" id="a"]
[resource]
mode = 1
nodes/fragment/2/node = SubResource("a")
nodes/fragment/connections = PackedInt32Array(2, 0, 0, 0)
)");
    CHECK_THAT(test::run({"shader", path("glow.tres"), "--dump-ir", "--stage", "fragment"}).out, Contains("sample"));
}

TEST_CASE_METHOD(Godot, "a damaged Godot scene is a fault at its line") {
    scene("", "[node name=\"Bad\" type=\"Node3D\" parent=\".\"]\nposition = Vector3(1, \n");
    const RunResult result = check();
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, Contains("main.tscn:1"));
}

}  // namespace

}  // namespace drawcost::test
