#include <string>

#include <fmt/format.h>
#include <catch2/catch.hpp>

#include "tests/engines/project.h"

namespace drawcost::test {
namespace {

using Catch::Contains;

std::string guid(char digit) { return std::string().append(32, digit); }
std::string reference(char digit, int id = 2100000) {
    return fmt::format("{{fileID: {}, guid: {}, type: 2}}", id, guid(digit));
}
std::string object(int id, const std::string& type, const std::string& fields) {
    return fmt::format("--- !u!1 &{}\n{}:\n{}", id, type, fields);
}

/// A game object with a transform, whose IDs are `id` and the next.
std::string entity(int id, const std::string& name, const std::string& position, int parent = 0) {
    return object(id, "GameObject", "  m_Name: " + name + "\n  m_IsActive: 1\n") +
           object(id + 1, "Transform",
                  fmt::format("  m_GameObject: {{fileID: {}}}\n  m_LocalPosition: {{{}}}\n  m_Father: {{fileID: {}}}\n",
                              id, position, parent));
}

std::string component(int id, int owner, const std::string& type, const std::string& fields) {
    return object(id, type, fmt::format("  m_GameObject: {{fileID: {}}}\n{}", owner, fields));
}

/// One of Unity's own meshes, with its filter and renderer at the two IDs after the transform's.
std::string drawn(int owner, int mesh,
                  const std::string& material = "{fileID: 10303, guid: 0000000000000000f000000000000000}") {
    return component(owner + 2, owner, "MeshFilter",
                     fmt::format("  m_Mesh: {{fileID: {}, guid: 0000000000000000e000000000000000}}\n", mesh)) +
           component(owner + 3, owner, "MeshRenderer", "  m_Materials:\n  - " + material + "\n");
}
constexpr int cube = 10202;
constexpr int sphere = 10207;
constexpr int quad = 10210;

constexpr const char* layered_shader = R"(Shader "Layers" {
    Properties { _MainTex ("Texture", 2D) = "white" {} [Toggle(_TWICE)] _Twice ("Twice", Float) = 0 _Src ("", Float) = 1 _Dst ("", Float) = 0 }
    HLSLINCLUDE
    #include "Packages/com.example.lib/Sampling.hlsl"
    ENDHLSL
    SubShader { Pass {
        Name "Main"
        Blend [_Src] [_Dst] Cull Off
        HLSLPROGRAM
        #pragma vertex place
        #pragma fragment shade
        #pragma shader_feature_local _TWICE
        #pragma multi_compile _ _MAIN_LIGHT_SHADOWS
        float4x4 unity_MatrixVP, unity_ObjectToWorld;
        float4 place(float4 at : POSITION, inout float2 uv : TEXCOORD0) : SV_POSITION { return mul(unity_MatrixVP, mul(unity_ObjectToWorld, at)); }
        half4 shade(float2 uv : TEXCOORD0) : SV_Target {
            _Tint.a = 1;
            half4 color = read(uv) * _Tint;
            if (_TWICE) color = read(color.xy);
        #if defined(_MAIN_LIGHT_SHADOWS) && defined(SHADER_API_MOBILE)
            color = read(color.zw);
        #endif
            return color;
        }
        ENDHLSL
    } Pass { Tags { "LightMode" = "Meta" } HLSLPROGRAM
        #error only the editor compiles this
        ENDHLSL
    } }
})";

struct Unity : EngineGame {
    Unity() {
        write("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 1999.1.0f1\n");
        write("ProjectSettings/EditorBuildSettings.asset",
              object(1, "EditorBuildSettings", "  m_Scenes:\n  - enabled: 1\n    path: Assets/Main.unity\n"));
        write("ProjectSettings/ProjectSettings.asset",
              object(1, "PlayerSettings",
                     "  m_BuildTargetDefaultTextureCompressionFormat:\n  - m_BuildTarget: Android\n    m_Format: 3\n"));
        quality("");
        scene("");
    }

    void asset(const std::string& name, char id, const std::string& content, const std::string& meta = "") const {
        write("Assets/" + name, content);
        write("Assets/" + name + ".meta", "fileFormatVersion: 2\nguid: " + guid(id) + '\n' + meta);
    }
    void quality(const std::string& fields) const {
        write("ProjectSettings/QualitySettings.asset",
              object(1, "QualitySettings",
                     "  m_QualitySettings:\n  - name: Only\n    anisotropicTextures: 0\n" + fields));
    }
    void pipeline(const std::string& fields) const {
        asset("Pipeline.asset", 'f', object(11400000, "MonoBehaviour", "  m_Name: Pipeline\n" + fields));
        quality("    customRenderPipeline: " + reference('f') + '\n');
    }
    /// The camera is five metres before the origin, and looks at it.
    void scene(const std::string& objects) const {
        asset("Main.unity", 'e',
              "%YAML 1.1\n" + entity(10, "Camera", "x: 0, y: 0, z: -5") +
                  component(12, 10, "Camera", "  field of view: 60\n") + objects);
    }
    void texture(const std::string& name, int width, const std::string& settings,
                 const std::string& platforms = "") const {
        asset(name, 'a', tga(width, 64, 100),
              "TextureImporter:\n  nPOTScale: 0\n" + settings +
                  "  platformSettings:\n  - buildTarget: DefaultTexturePlatform\n    textureFormat: -1\n" + platforms);
    }
    void shader() const {
        asset("Layers.shader", 'b', layered_shader);
        write("Library/PackageCache/com.example.lib@1.0.0/Sampling.hlsl",
              "Texture2D_half _MainTex; SamplerState sampler_MainTex;\ncbuffer PerMaterial { half4 _Tint; ; };\nhalf4 "
              "read(float2 uv) { return _MainTex.Sample(sampler_MainTex, uv); }\n");
    }
    void material(const std::string& name, char id, const std::string& fields) const {
        asset("Resources/" + name + ".mat", id,
              object(2100000, "Material",
                     "  m_Name: " + name + "\n  m_Shader: " + reference('b', 4800000) + '\n' + fields));
    }
    /// The samples and blending of each variant. Mali-G78 filters four samples a clock.
    [[nodiscard]] std::string variants() const {
        std::string text;
        const Json priced = json("shader", "Assets/Layers.shader", {"--stage", "fragment"});
        for (const Json& one : priced.at("shaders"))
            text +=
                fmt::format("{} {}; ", 4 * one.at("costs").at(0).at("cycles").at("total").at("texture").get<double>(),
                            one.at("render_state").at("blend").get<std::string>());
        return text;
    }
};

constexpr const char* no_mips = "  mipmaps:\n    enableMipMap: 0\n";

TEST_CASE_METHOD(Unity, "ShaderLab is priced with the keywords and state of its materials and pipeline") {
    shader();
    CHECK(variants() == "1 Off; ");
    material("Plain", 'c', "");
    material("Glass", 'd',
             "  m_ValidKeywords:\n  - _TWICE\n  m_SavedProperties:\n    m_Floats:\n    - _Src: 5\n    - _Dst: 10\n");
    CHECK(variants() == "1 Off; 2 SrcAlpha OneMinusSrcAlpha; ");
    pipeline("  m_MainLightShadowsSupported: 1\n");
    CHECK(variants() == "2 Off; 3 SrcAlpha OneMinusSrcAlpha; ");
}

TEST_CASE_METHOD(Unity, "a shader whose headers are absent says what to supply") {
    asset("Resources/A.shader", 'b', layered_shader);
    CHECK_THAT(check().out, Contains("needs the package com.example.lib") && Contains("Library/PackageCache") &&
                                Contains("not priced"));
    asset("Resources/A.shader", 'b', "Shader \"A\" { SubShader { CGPROGRAM\n#pragma surface surf Lambert\nENDCG } }");
    CHECK_THAT(check().out, Contains("is a surface shader"));
    asset("Resources/A.shader", 'b', "Shader \"A\" { SubShader { Pass {\nHLSLPROGRAM\n");
    CHECK_THAT(check().err, Contains("A.shader:2: the shader is cut off"));
}

TEST_CASE_METHOD(Unity, "an edit to a material is gated through its shader") {
    shader();
    material("Plain", 'c', "");
    record();
    commit();
    material("Plain", 'c', "  m_ShaderKeywords: _TWICE\n");
    write("drawcost.toml",
          "[tiers.phone]\ndevices = 'pixel-6'\nresolution = '320x180'\nbudgets = { texture_samples = 1 }\n");
    git({"add", "Assets"});
    CHECK_THAT(check({"--staged", "--no-cache"}).out, Contains("Layers.shader"));
}

TEST_CASE_METHOD(Unity, "a Unity texture ships in the format that its size, quality and platform allow") {
    texture("a.tga", 96, no_mips, "    textureCompression: 2\n");
    CHECK(shipped("Assets/a.tga") == fmt::format("astc-4x4 {}", 24 * 16 * 16));
    texture("a.tga", 96, no_mips, "    textureCompression: 1\n");
    CHECK(shipped("Assets/a.tga") == fmt::format("astc-6x6 {}", 16 * 11 * 16));
    texture("a.tga", 96, no_mips, "    textureCompression: 3\n");
    CHECK(shipped("Assets/a.tga") == fmt::format("astc-8x8 {}", 12 * 8 * 16));
    texture("a.tga", 96, "  mipmaps:\n    enableMipMap: 1\n");
    CHECK_THAT(shipped("Assets/a.tga"), Catch::StartsWith("rgba8 "));
    texture("a.tga", 384, no_mips + std::string("  textureShape: 2\n"), "    textureCompression: 0\n");
    CHECK(shipped("Assets/a.tga") == fmt::format("rgba8 {}", 6 * 64 * 64 * 4));

    const auto [target, tier] = GENERATE(table<std::string, std::string>(
        {{"iPhone", "devices = 'iphone-13'"},
         {"Nintendo Switch", "devices = 'pixel-6'\ntextures = { platform = 'switch' }"}}));
    texture("a.tga", 64, no_mips, "  - buildTarget: " + target + "\n    overridden: 1\n    textureFormat: 4\n");
    CHECK(shipped("Assets/a.tga") == fmt::format("astc-6x6 {}", 11 * 11 * 16));
    write("drawcost.toml", "[tiers.a]\n" + tier);
    CHECK(shipped("Assets/a.tga") == fmt::format("rgba8 {}", 64 * 64 * 4));
}

TEST_CASE_METHOD(Unity, "only what a Unity build holds is judged, as it holds it") {
    texture("a.tga", 2047, no_mips + std::string("  textureType: 8\n  textureSettings:\n    aniso: 16\n"),
            "    textureCompression: 0\n");
    asset("Editor/Resources/b.tga", 'b', tga(8, 8));
    write("Assets/new.tga", tga(8, 8));
    CHECK(kind_of("a.tga") == "unused");
    CHECK(kind_of("b.tga") == "unused");
    CHECK(kind_of("new.tga") == "texture");  // With no .meta, nothing could name it.
    scene(component(13, 10, "MonoBehaviour", "  picture: " + reference('a') + '\n'));
    CHECK_THAT(check().out, Contains("uncompressed-texture") && !Contains("anisotropic"));
    asset("UI.spriteatlas", 'c', object(1, "SpriteAtlas", "  packables:\n  - " + reference('a') + '\n'));
    CHECK_THAT(check().out, !Contains("uncompressed-texture"));
}

TEST_CASE_METHOD(Unity, "a Unity scene draws its prefabs with their overrides and variants") {
    asset("Pair.prefab", 'c',
          entity(100, "Pair", "x: 0") + drawn(100, cube) + entity(110, "Ball", "x: 1", 101) + drawn(110, sphere));
    const auto instance = [](int id, char source, int target, const std::string& change) {
        return object(id, "PrefabInstance",
                      fmt::format("  m_Modification:\n    m_Modifications:\n    - target: {}\n{}  m_SourcePrefab: {}\n",
                                  reference(source, target), change, reference(source)));
    };
    asset("Bare.prefab", 'd', instance(4096, 'c', 110, "      propertyPath: m_IsActive\n      value: 0\n"));
    scene(instance(8192, 'c', 101, "      propertyPath: m_LocalPosition.y\n      value: 1\n") +
          instance(16384, 'd', 4096 ^ 101, "      propertyPath: m_LocalPosition.y\n      value: -1\n") +
          instance(32768, 'd', 4096 ^ 101, "      propertyPath: m_LocalPosition.z\n      value: -50\n"));
    // The third is behind the camera. Unity's cube has 12 triangles, and its sphere 768.
    CHECK(triangles_in(frame("Assets/Main.unity"), "forward") == 12 + 768 + 12);
}

TEST_CASE_METHOD(Unity, "an LOD group draws the level that its height on screen asks for") {
    // At 5 m and 60 degrees the view is 5.8 m high, so a group of 1 m fills 0.17 of it.
    const auto [threshold, triangles] = GENERATE(table<double, int>({{0.1, 768}, {0.3, 12}}));
    scene(entity(100, "Fine", "x: 0") + drawn(100, sphere) + entity(110, "Coarse", "x: 0", 101) + drawn(110, cube) +
          component(120, 100, "LODGroup",
                    fmt::format("  m_Size: 1\n  m_LODs:\n  - screenRelativeHeight: {}\n    renderers:\n    - renderer: "
                                "{{fileID: 103}}\n"
                                "  - screenRelativeHeight: 0.01\n    renderers:\n    - renderer: {{fileID: 113}}\n",
                                threshold)));
    CHECK(triangles_in(frame("Assets/Main.unity"), "forward") == triangles);
}

TEST_CASE_METHOD(Unity, "the URP asset sets a frame's passes, and what is not priced is named") {
    shader();
    material("Plain", 'c', "");
    const std::string objects =
        entity(100, "Wall", "x: 0") + drawn(100, quad, reference('c')) + entity(110, "Box", "x: 2") + drawn(110, cube) +
        entity(120, "Sun", "x: 0") + component(122, 120, "Light", "  m_Type: 1\n  m_Shadows:\n    m_Type: 1\n") +
        entity(130, "Smoke", "x: 0") +
        component(132, 130, "ParticleSystem",
                  "  InitialModule:\n    startLifetime: {scalar: 2}\n    startSpeed: {scalar: 0}\n  EmissionModule:\n  "
                  "  rateOverTime: {scalar: 5}\n") +
        component(133, 130, "ParticleSystemRenderer",
                  "  m_Materials:\n  - {fileID: 10301, guid: 0000000000000000f000000000000000}\n");
    scene(objects);
    pipeline("  m_MainLightShadowsSupported: 1\n  m_RequireOpaqueTexture: 1\n  m_MSAA: 4\n");
    const Json whole = frame("Assets/Main.unity");
    CHECK(passes_of(whole) == "shadows, opaque, copy colour, transparent, final blit");
    CHECK(triangles_in(whole, "transparent") == 2 * 5 * 2);
    CHECK(whole.at("verdict").at("fits") == true);
    scene(objects + component(140, 130, "VisualEffect", ""));
    CHECK(frame("Assets/Main.unity").at("verdict").at("incomplete") == true);
    CHECK_THAT(check().out, Contains("a VisualEffect is not priced: Smoke"));
}

TEST_CASE_METHOD(Unity, "an empty scene, or one with a merge conflict, is a fault") {
    write("Assets/Main.unity",
          GENERATE("", "--- !u!1 &1\nGameObject:\n<<<<<<< HEAD\n  m_Name: A\n=======\n  m_Name: B\n>>>>>>> other\n"));
    CHECK(check().exit_code == 2);
}

TEST_CASE_METHOD(Unity, "a prefab that holds itself is a fault") {
    const std::string itself =
        object(5, "PrefabInstance",
               "  m_Modification:\n    m_TransformParent: {fileID: 0}\n  m_SourcePrefab: " + reference('c') + '\n');
    asset("Loop.prefab", 'c', itself);
    scene(itself);
    CHECK_THAT(check().err, Contains("Loop.prefab: holds an instance of itself"));
}

}  // namespace

}  // namespace drawcost::test
