#include "project/files/unread_formats.h"

#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <unordered_map>

#include "base/files/lfs_pointer.h"
#include "base/files/path.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/estimate/art/mesh_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "estimator/estimate/shader/shader_files.h"

namespace drawcost::inline projects {
namespace {

bool has(std::string_view text, std::string_view part) {
    return std::search(text.begin(), text.end(), std::boyer_moore_horspool_searcher(part.begin(), part.end())) !=
           text.end();
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return has(text, part); });
}

bool is_binary(std::string_view text) { return text.substr(0, 1024).find('\0') != std::string_view::npos; }

/// Unity's text assets are YAML documents, each of which starts with the name of its class.
std::string_view in_unity_asset(std::string_view text) {
    if (is_binary(text) && !text.starts_with("MATLAB"))
        return "is a binary Unity asset, which is not read; it may hold meshes or textures";
    if (!text.starts_with("%YAML")) return {};
    if (has_any(text, {"\nMeshRenderer:", "\nSkinnedMeshRenderer:", "\nSpriteRenderer:", "\nParticleSystemRenderer:",
                       "\nLineRenderer:", "\nTrailRenderer:", "\nTilemapRenderer:", "\nCanvasRenderer:", "\nTerrain:",
                       "\nVisualEffect:", "\nCamera:"}))
        return "is a Unity scene or prefab, which is read only in its project, beside ProjectSettings";
    if (has_any(text, {"\nMesh:", "\nTexture2D:", "\nTexture3D:", "\nTexture2DArray:", "\nCubemap:", "\nRenderTexture:",
                       "\nCustomRenderTexture:", "\nSpriteAtlas:", "\nSpriteAtlasAsset:"}))
        return "is a Unity asset that holds a mesh or a texture, which is not read";
    if (has(text, "\nMaterial:")) return "is a Unity material; the shader variant that it selects is not priced";
    return {};
}

/// The types that a Godot scene or resource holds itself are on the lines that head its sections.
std::string_view in_godot_resource(std::string_view text) {
    if (text.starts_with("RSRC") || text.starts_with("RSCC"))
        return "is a binary Godot resource, which is not read; it may hold meshes, textures or shaders";
    for (const std::string_view line : split(text, '\n')) {
        const std::size_t at = line.starts_with('[') && !line.starts_with("[ext_resource") ? line.find(" type=\"")
                                                                                           : std::string_view::npos;
        if (at == std::string_view::npos) continue;
        const std::string_view type = line.substr(at + 7, line.find('"', at + 7) - at - 7);
        for (const std::string_view word :
             {"Shader", "Mesh", "Material", "Texture", "Image", "Sprite", "Particles", "Environment", "Sky", "Light",
              "GridMap", "TileMap", "CSG", "Decal", "Polygon2D"})
            if (type.find(word) != std::string_view::npos && !type.starts_with("Navigation") &&
                !type.starts_with("Physics") && !type.starts_with("Collision"))
                return "is a Godot scene or resource, which is read only in a Godot 4 project";
    }
    return {};
}

std::string_view in_source_code(std::string_view text) {
    if (has(text.substr(0, 1024), "<title>drawcost</title>")) return {};  // A report, which quotes shaders.
    const bool has_shader =
        (has(text, "void main") && has_any(text, {"gl_Position", "gl_FragColor", "gl_FragCoord", "#version "})) ||
        (has(text, "shader_type ") && has_any(text, {"void fragment(", "void vertex("})) ||
        (has(text, "float4") && has_any(text, {"SV_Target", "SV_TARGET"})) ||
        (has(text, "vec4") && has_any(text, {"@fragment", "vec4 effect(", "onBeforeCompile"}));
    return has_shader ? "holds shader code, which is priced only in a file of its own" : "";
}

/// Unity's .bytes may be anything, and a shader may be saved as plain text.
std::string_view in_disguise(std::string_view text) {
    constexpr std::array<std::string_view, 8> starts{"\x89PNG", "\xFF\xD8\xFF", "glTF",    "\xABKTX",
                                                     "DDS ",    "Kaydara FBX",  "UnityFS", "#version "};
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); })
               ? "holds a shader, a model or an image, which is priced only under its usual extension"
               : "";
}

/// Shaders include headers of the same name, which hold bare code.
std::string_view in_header(std::string_view text) {
    return has_any(text, {"R\"", "\\n\""}) ? in_source_code(text) : "";
}

std::string_view in_aseprite(std::string_view text) {
    return text.size() > 6 && text.substr(4, 2) == "\xE0\xA5"
               ? "is an Aseprite image, which is not read; export it as PNG"
               : "";
}

std::string_view in_bundle(std::string_view text) {
    return text.starts_with("UnityWeb") || text.starts_with("UnityRaw")
               ? "is a Unity AssetBundle of a format before Unity 5.3, which is not read"
               : "";
}

struct Format {
    std::string_view extensions;
    std::string_view reason;
    std::string_view (*by_content)(std::string_view text) = nullptr;
};

constexpr std::array formats{
    Format{".uasset .umap .utoc .ucas .ubulk",
           "is an Unreal Engine asset, which is not read; it may hold meshes, textures or materials"},
    Format{".pak .pck .unitypackage .unity3d .assets .xnb", "is an engine's package, which is not read"},
    Format{".shadergraph .vfx .vfxoperator .vfxblock .surfshader .raytrace",
           "is a Unity shader or effect graph; price the bundle or Library/ShaderCache that a build makes"},
    Format{".mtlx .sbs .sbsar .sksl .agsl .j3md .cgfx .dxbc .dxil .cso .fxo .fxc .mgfx .mgfxo .metallib .filamat",
           "is a shader or material in a form that is not read; price it as GLSL, HLSL or SPIR-V"},
    Format{
        ".usd .usda .usdc .usdz .abc .max .ma .mb .c4d .skp .3dm .step .stp .iges .igs .vox .drc .wrl .vrml .nif "
        ".psk .pskx .gr2 .m3d .spm .st .st9 .g3db .g3dj .j3o .egg .bam .babylon .sdkmesh .cmo .vbo .b3dm .i3dm .pnts "
        ".splat .ksplat .spz .bbmodel .rbxm .rbxmx .moc3 .skel .mesh .multimesh",
        "is a model of a format that is not read; export it as glTF or FBX"},
    Format{".heic .heif .jxl .jp2 .j2k .svg .xcf .kra .aseprite .qoi .pcx .iff .pict .pct .dpx "
           ".pfm .rgbe .sgi .crn .pkm .vtf .tex .tex2d .ctex .stex .blp .vdb .nvdb",
           "is an image of a format that is not read; export it as PNG, EXR or KTX2"},
    Format{".unity .prefab .asset .mat .rendertexture .cubemap .spriteatlas .spriteatlasv2", {}, in_unity_asset},
    Format{".tscn .tres .escn .scn .res .material .meshlib", {}, in_godot_resource},
    Format{".bundle .assetbundle .ab", {}, in_bundle},
    Format{".ase", {}, in_aseprite},
    Format{".js .mjs .cjs .jsx .ts .tsx .vue .svelte .html .py .lua .gd .cs .java .kt .dart .rs .go .swift .hx .c .cc "
           ".cpp .cxx .m .mm",
           {},
           in_source_code},
    Format{".h .hpp", {}, in_header},
    Format{".bytes .txt", {}, in_disguise},
};

/// As in "hero.glb.gz" and "sky.frag.in".
constexpr Format wrapped{" .gz .br .zst .xz .bz2 .lz4 .in .tmpl .template .j2 .jinja ",
                         "is compressed or a template, and is priced only once it is unpacked or filled in"};

const Format* format_of(const std::string& path) {
    static const auto by_extension = [] {
        std::unordered_map<std::string_view, const Format*> table;
        for (const Format& format : formats)
            for (const std::string_view extension : split(format.extensions, ' ')) table.emplace(extension, &format);
        return table;
    }();
    const std::string extension = extension_of(path);
    if (!extension.empty() && wrapped.extensions.find(' ' + extension + ' ') != std::string_view::npos) {
        const std::string inner(without_extension(path));
        const bool is_asset =
            is_texture_file(inner) || is_model_file(inner) || (is_shader_path(inner) && !is_source_code(inner));
        return is_asset ? &wrapped : nullptr;
    }
    const auto found = by_extension.find(extension);
    return found == by_extension.end() ? nullptr : found->second;
}

}  // namespace

bool may_be_unread_format(const std::string& path) { return format_of(path) != nullptr; }

bool is_source_code(const std::string& path) {
    const Format* format = format_of(path);
    return format != nullptr &&
           (format->by_content == in_source_code || format->by_content == in_header || extension_of(path) == ".txt");
}

bool is_engine_file(const std::string& path) { return may_be_unread_format(path) && !is_source_code(path); }

std::string_view unread_format_of(const std::string& path, const Snapshot& files) {
    const Format* format = format_of(path);
    if (format == nullptr) return {};
    if (format->by_content == nullptr) return format->reason;
    // Asking git for each of a large repository's sources would take minutes.
    if (is_source_code(path) && files.is_outside_checkout(path)) return {};
    try {
        const FileData data = files.load(path);
        if (is_lfs_pointer(data)) return "is a Git LFS pointer to an engine's resource, which is not read";
        return format->by_content(without_byte_order_mark(data.text()));
    } catch (const InputError&) {
        return is_source_code(path) ? "" : "could not be opened to see whether it holds a GPU asset";
    }
}

}  // namespace drawcost::inline projects
