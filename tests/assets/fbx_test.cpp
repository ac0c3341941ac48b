#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "estimator/import/model/convert/triangulate.h"
#include "tests/assets/fixtures.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

using namespace test;
using Catch::Contains;
using Corners = std::array<float, 6>;

Scene read_case(const std::string& name) { return read_scene(source_path("tests/cases/" + name), FileSource()); }

Scene read_text(const std::string& name, const std::string& text) {
    const TempFolder folder;
    folder.write("skin.png", png(8, 8, 3));
    return read_scene(folder.write(name, text), FileSource());
}

std::string property(const std::string& name, const std::string& values) {
    return fmt::format(R"(P: "{}", "", "", "", {} )", name, values);
}

/// A text file in metres. Geometry 1 is a unit square in the XY plane, and 2 a triangle.
struct Fbx {
    std::string objects = R"(
        Geometry: 1, "Geometry::", "Mesh" { Vertices: *12 { a: 0,0,0, 1,0,0, 1,1,0, 0,1,0 } PolygonVertexIndex: *4 { a: 0,1,2,-4 } }
        Geometry: 2, "Geometry::", "Mesh" { Vertices: *9 { a: 0,0,0, 1,0,0, 1,1,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
    )";
    std::string connections;

    void connect(int source, int target, const std::string& input = "") {
        connections += fmt::format("C: \"{}\", {}, {}, \"{}\"\n", input.empty() ? "OO" : "OP", source, target, input);
    }
    void add(const std::string& type, int id, const std::string& subtype, int target, const std::string& body = "",
             const std::string& input = "") {
        objects += fmt::format("{0}: {1}, \"{0}::n{1}\", \"{2}\" {{ {3} }}\n", type, id, subtype, body);
        connect(id, target, input);
    }
    void model(int id, int parent, int geometry, const std::string& properties = "",
               const std::string& subtype = "Mesh") {
        add("Model", id, subtype, parent, "Properties70: { " + properties + " }");
        if (geometry != 0) connect(geometry, id);
    }
    [[nodiscard]] std::string text() const {
        return fmt::format("GlobalSettings: {{ Properties70: {{ {} }} }}\nObjects: {{ {} }}\nConnections: {{ {} }}\n",
                           property("UnitScaleFactor", "100"), objects, connections);
    }
    [[nodiscard]] Scene read() const { return read_text("a.fbx", text()); }
    [[nodiscard]] MeshFigures measure() const { return measure_mesh(read(), {}); }
};

ErrorKind kind_of_error(const std::string& name, const std::string& text) {
    try {
        (void)read_text(name, text);
    } catch (const InputError& error) {
        return error.kind();
    }
    throw std::logic_error(name + " was read");
}

}  // namespace

TEST_CASE("a wall is the same in metres or centimetres, with Y or Z up") {
    const std::string name = GENERATE("m_yup", "cm_yup", "m_zup", "cm_zup");
    CHECK(corners(world_bounds(read_case("fbx-units/" + name + ".fbx"))) == Corners{-10, 0, -2, 10, 10, -2});
    const auto fragment_costs = [](const std::string& wall) {
        const RunResult result = run({"frame", source_path("tests/cases/fbx-units/" + wall + ".frame.toml"), "--device",
                                      "pixel-6", "--format", "json"});
        std::vector<double> fragments;
        const nlohmann::json values = nlohmann::json::parse(result.out).flatten();
        for (const auto& [key, value] : values.items())
            if (key.ends_with("/fragment") && value.is_number()) fragments.push_back(value.get<double>());
        return fragments;
    };
    REQUIRE(fragment_costs("m_yup").at(0) > 0);
    CHECK(fragment_costs(name) == fragment_costs("m_yup"));
}

TEST_CASE("other formats that state a unit or an up axis are in metres with Y up") {
    // Each has the triangle (0, 0, 0), (2, 0, 0), (0, 3, 0), once it is converted.
    const auto [name, text] = GENERATE(table<std::string, std::string>({
        {"a.dae", R"(<COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
            <library_geometries><geometry id="g"><mesh><source id="s"><float_array id="f" count="9">0 0 0 200 0 0 0 0 300</float_array>
            <technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
            <param name="Z" type="float"/></accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#s"/>
            </vertices><triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
            </library_geometries><library_visual_scenes><visual_scene id="w"><node><instance_geometry url="#g"/></node></visual_scene>
            </library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>)"},
        {"a.amf", R"(<?xml version="1.0"?><amf unit="millimeter"><object id="0"><mesh><vertices>
            <vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>
            <vertex><coordinates><x>2000</x><y>0</y><z>0</z></coordinates></vertex>
            <vertex><coordinates><x>0</x><y>0</y><z>3000</z></coordinates></vertex></vertices>
            <volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object></amf>)"},
        {"a.dxf",
         "0\nSECTION\n2\nHEADER\n9\n$INSUNITS\n 70\n  "
         "5\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n0\n3DFACE\n8\n0\n10\n0\n20\n0\n30\n0\n"
         "11\n200\n21\n0\n31\n0\n12\n0\n22\n0\n32\n300\n13\n0\n23\n0\n33\n300\n0\nENDSEC\n0\nEOF\n"},
    }));
    INFO(name);
    CHECK(corners(world_bounds(read_text(name, text))) == Corners{0, 0, 0, 2, 3, 0});
}

TEST_CASE("an FBX model stands where its pivots, rotations and parent put it") {
    const std::string quarter = property("Lcl Rotation", "0,0,90");
    const auto [properties, box] = GENERATE_COPY(table<std::string, Corners>({
        // The parent doubles X.
        {property("Lcl Translation", "1,0,5"), {2, 0, 5, 4, 1, 5}},
        {quarter + property("InheritType", "1"), {-2, 0, 0, 0, 1, 0}},
        {quarter + property("InheritType", "0"), {-1, 0, 0, 0, 2, 0}},
        {quarter + property("InheritType", "2"), {-1, 0, 0, 0, 1, 0}},
        {quarter + property("InheritType", "1") + property("RotationPivot", "1,1,0"), {2, 0, 0, 4, 1, 0}},
        {property("PreRotation", "90,0,0") + property("GeometricTranslation", "0,1,0"), {0, 0, 1, 2, 0, 2}},
    }));
    INFO(properties);
    Fbx file;
    file.model(10, 0, 0, property("Lcl Scaling", "2,1,1"), "Null");
    file.model(11, 10, 1, properties);
    CHECK(corners(file.measure().bounds) == box);
}

TEST_CASE("hidden FBX nodes and their children are not drawn, unless an animation shows them") {
    Fbx file;
    file.model(10, 0, 2);
    file.model(11, 0, 1, property("Visibility", "0"));
    file.model(12, 11, 1);
    CHECK(file.measure().triangles_drawn == 1);
    CHECK(std::ranges::count(file.read().assumptions, "hidden", &Assumption::kind) == 1);
    file.add("AnimationCurveNode", 20, "", 11, "", "Visibility");
    file.add("AnimationCurve", 21, "", 20, "KeyValueFloat: *2 { a: 0,1 }", "d|Visibility");
    CHECK(file.measure().triangles_drawn == 5);
}

TEST_CASE("the children of an FBX LodGroup are its levels, whatever their names") {
    Fbx file;
    file.model(10, 0, 0, "", "LodGroup");
    file.model(11, 10, 1, property("Visibility", "0"));
    file.model(12, 10, 2);
    const MeshFigures figures = file.measure();
    CHECK(figures.triangles_drawn == 2);
    CHECK(figures.lods.at(0).triangles == std::vector<std::uint64_t>{2, 1});
}

TEST_CASE("a texture counts in any slot of an FBX material") {
    for (const char* name : {"max-physical-slot", "panel"}) {
        const Scene scene = read_case(fmt::format("fbx-max-material/{}.fbx", name));
        REQUIRE(scene.images.size() == 1);
        CHECK(scene.images[0].info.layout.width == 64);
        CHECK(scene.images[0].info.layout.height == 32);
    }
    const auto [input, role] =
        GENERATE(table<std::string, TextureRole>({{"Maya|TEX_color_map", TextureRole::base_color},
                                                  {"Maya|normalCamera", TextureRole::normal},
                                                  {"3dsMax|main|ao_map", TextureRole::occlusion},
                                                  {"Acme|sparkle", TextureRole::other}}));
    Fbx file;
    file.model(10, 0, 1);
    file.add("Material", 20, "", 10);
    file.add("LayeredTexture", 21, "", 20, "", input);
    file.add("Texture", 22, "", 21, R"(FileName: "W:\art\skin.png")");
    CHECK(file.read().materials.at(0).textures.at(0).role == role);
}

TEST_CASE("a blend shape counts with or without normals") {
    const MeshFigures figures = measure_mesh(
        read_case(GENERATE("fbx-shape-no-normals/dent.fbx", "fbx-shape-no-normals/dent-with-normals.fbx")), {});
    CHECK(figures.primitives.at(0).morph_targets == 1);
    CHECK(figures.morph_bytes == Bytes{108});  // 9 vertices of 12 bytes.
}

TEST_CASE("a blend shape's saved weight moves the mesh, through any shapes on the way") {
    Fbx file;
    file.model(10, 0, 2);
    file.add("Deformer", 20, "BlendShape", 2);
    file.add("Deformer", 21, "BlendShapeChannel", 20, "DeformPercent: 75 FullWeights: *2 { a: 50,100 }");
    file.add("Geometry", 22, "Shape", 21, "Indexes: *1 { a: 0 } Vertices: *3 { a: 0,0,4 }");
    file.add("Geometry", 23, "Shape", 21, "Indexes: *1 { a: 0 } Vertices: *3 { a: 0,0,2 }");
    CHECK(file.measure().bounds.max.z == 3);
}

TEST_CASE("Maya's viewport lighting is not missed") {
    Fbx file;
    file.model(10, 0, 1);
    file.add("Material", 20, "", 10);
    file.add("Texture", 21, "", 20, R"(FileName: "C:/maya/diffuse.dds")", "Maya|TEX_global_diffuse_cube");
    file.add("Texture", 22, "", 20, R"(FileName: "C:/maya/lut.png")", "Maya|TEX_brdf_lut");
    file.add("Texture", 23, "", 20, R"(FileName: "C:/art/rust.png")", "Maya|TEX_color_map");
    const Scene scene = file.read();
    REQUIRE(scene.missing_links.size() == 1);
    CHECK(scene.missing_links[0].reference == "C:/art/rust.png");
}

TEST_CASE("a bone moves its vertices, and the rest stay with the mesh") {
    Fbx file;
    file.model(10, 0, 1, property("Lcl Translation", "0,0,1"));
    file.model(11, 0, 0, property("Lcl Translation", "4,0,1"), "LimbNode");
    file.add("Deformer", 20, "Skin", 1);
    file.add("Deformer", 21, "Cluster", 20, "Indexes: *2 { a: 1,2 } Weights: *2 { a: 1,1 }");
    file.connect(11, 21);
    CHECK(corners(file.measure().bounds) == Corners{0, 0, 1, 5, 1, 1});
}

TEST_CASE("FBX 6 is read, with its textures and shapes") {
    const Scene scene = read_text("a.fbx", R"(; FBX 6.1.0 project file
        FBXHeaderExtension: { FBXVersion: 6100 }
        Objects: {
            Model: "Model::Tile", "Mesh" {
                Properties60: { Property: "Lcl Scaling", "Lcl Scaling", "A", 100,200,1 }
                Shading: Y
                Vertices: 0,0,0,1,0,0
                    ,1,1,0
                PolygonVertexIndex: 0,1,-3
                LayerElementTexture: 0 { MappingInformationType: "AllSame" TextureId: 0 }
                Shape: "Dent" { Indexes: 0 Vertices: 0,0,1 }
            }
            Texture: "Texture::skin", "" { RelativeFilename: "skin.png" }
        }
        Connections: { Connect: "OO", "Model::Tile", "Model::Scene" Connect: "OO", "Texture::skin", "Model::Tile" })");
    CHECK(corners(world_bounds(scene)) == Corners{0, 0, 0, 1, 2, 0});
    CHECK(scene.materials.at(0).find(TextureRole::base_color));
    CHECK(scene.meshes.at(0).primitives.at(0).targets.size() == 1);
}

TEST_CASE("an FBX with no mesh is ordinary, and geometry that is not counted is said") {
    Fbx file{.objects = ""};
    CHECK(file.measure().triangles_drawn == 0);
    file.model(10, 0, 0, "", "LimbNode");
    CHECK(std::ranges::none_of(file.read().assumptions, &Assumption::is_omission));
    file.add("Geometry", 3, "NurbsSurface", 10);
    CHECK(kind_of_error("a.fbx", file.text()) == ErrorKind::unsupported);
    file.objects += Fbx().objects;
    file.model(11, 0, 1);
    CHECK(std::ranges::count(file.read().assumptions, true, &Assumption::is_omission) == 1);
}

TEST_CASE("a sound model that cannot be read is unsupported, and a damaged one is a fault") {
    CHECK(kind_of_error("a.fbx", "FBXHeaderExtension: { FBXVersion: 5800 }") == ErrorKind::unsupported);
    CHECK(kind_of_error("a.blend", "\x28\xB5\x2F\xFD and so on") == ErrorKind::unsupported);
    CHECK(kind_of_error("configure.ac", "AC_INIT([game], [1.0])\n") == ErrorKind::unsupported);
    CHECK(kind_of_error("a.blend", "not a model") == ErrorKind::fault);
    CHECK(kind_of_error("a.fbx", "not a model") == ErrorKind::fault);
    Fbx file;
    file.model(10, 11, 1);
    file.model(11, 10, 0);
    CHECK_THROWS_WITH(file.read(), Contains("its own ancestor"));
    CHECK_THROWS_WITH(read_text("a.fbx", "Objects: {\nGeometry: 1 {\nVertices: *3 { a: 0,"),
                      Contains("a.fbx:3: is cut off"));
}

TEST_CASE("an FBX with changed bytes is read or refused, and never crashes") {
    const std::string whole = read_file(GENERATE(std::string(assimp_models) + "FBX/huesitos.fbx",
                                                 source_path("tests/cases/fbx-shape-no-normals/dent.fbx")));
    std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat
    for (int round = 0; round < 100; ++round) {
        std::string changed = whole;
        for (int change = 0; change < 3; ++change) changed[random() % changed.size()] = static_cast<char>(random());
        try {
            (void)measure_mesh(read_text("a.fbx", changed), {});
        } catch (const InputError& error) {
            CHECK_THAT(error.what(), !Contains("the FBX importer"));
        }
    }
}

TEST_CASE("a concave polygon's triangles cover it exactly, from whichever corner it starts") {
    std::vector<glm::vec3> comb{{0, 0, 0}, {5, 0, 0}, {5, 2, 0}, {4, 2, 0}, {4, 1, 0}, {3, 1, 0},
                                {3, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
    std::ranges::rotate(comb, comb.begin() + GENERATE(range(0, 12)));
    std::vector<std::uint32_t> indices;
    triangulate(comb, 0, indices);
    REQUIRE(indices.size() == 30);
    float area = 0;
    for (std::size_t at = 0; at < indices.size(); at += 3)
        area += glm::length(
                    glm::cross(comb[indices[at + 1]] - comb[indices[at]], comb[indices[at + 2]] - comb[indices[at]])) /
                2;
    CHECK(area == 8);
}

}  // namespace drawcost
