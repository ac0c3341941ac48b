#pragma once

// What a frame draws, with everything that it names already read. It is a plain value: copy it, change it, and
// estimate it again. docs/reference/frame-files.md describes each field as a key of the file.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "estimator/asset/frame/fixed_state.h"
#include "estimator/asset/frame/given_values.h"
#include "estimator/asset/image/alpha_map.h"
#include "estimator/asset/model/scene.h"

namespace drawcost::inline assets {

inline constexpr int max_frame_views = 256;
inline constexpr int max_frame_passes = 256;
/// In one view, over all passes and instances.
inline constexpr std::uint64_t max_frame_triangles = 200'000'000;
inline constexpr std::uint64_t max_frame_objects = 2'000'000;

struct FrameScene {
    Scene scene;
    std::vector<TextureLayout> shipped;                  ///< For each image.
    std::vector<std::shared_ptr<const AlphaMap>> alpha;  ///< Likewise; null unless an alpha test needs it.
    std::vector<TexelLoader> texels;                     ///< Likewise.
};

/// The attachment that the display reads.
inline constexpr std::string_view screen_attachment = "screen";

struct Attachment {
    std::string name;
    SourceLocation where;
    TextureFormat format;
    double scale = 1;                ///< Of the frame's resolution.
    std::optional<Resolution> size;  ///< In place of `scale`.
    int samples = 1;
    bool compression = true;
    bool kept = false;     ///< The display or the next frame reads it.
    double unchanged = 0;  ///< The share of its tiles that are as in the last frame.
    std::uint32_t levels = 1;
    std::optional<bool> srgb;  ///< Unset for true on a screen that only built-in shaders draw a scene into.

    [[nodiscard]] bool is_depth() const { return format.name.starts_with('d'); }
    [[nodiscard]] Resolution size_at(Resolution frame) const;
};

/// An attachment that a pass draws into. An unset operation is the cheapest that gives the right picture.
struct PassTarget {
    std::size_t attachment = 0;
    std::optional<LoadOp> load;
    std::optional<StoreOp> store;
    std::optional<std::array<double, 4>> clear;  ///< A colour, or a depth in the first.
    std::uint8_t clear_stencil = 0;
};

enum class WrapMode : std::uint8_t { repeat, mirror, clamp, border };
inline constexpr std::array<std::string_view, 4> wrap_mode_names{"repeat", "mirror", "clamp", "border"};

/// For one sampler. Each comes before what the draw, the material and the shader's dialect say.
struct SamplerSettings {
    std::optional<FilterMode> filter;
    std::optional<int> anisotropy;
    std::optional<bool> mips;
    std::optional<std::array<WrapMode, 3>> wrap;
    std::optional<std::array<float, 4>> border;
    std::optional<bool> srgb;
    std::optional<bool> flip;
};

/// What a shader's sampler reads: a slot of the material, an attachment, or a texture of its own.
struct TextureBinding {
    std::optional<TextureRole> role;
    std::optional<std::size_t> attachment;
    std::string name;
    TextureLayout layout;
    TexelLoader texels;                         ///< Null when only the layout is known.
    std::optional<std::array<float, 4>> color;  ///< Of every texel, in place of `texels`.
    SamplerSettings sampler;
    SourceLocation where;
    bool is_stand_in = false;  ///< For one that an engine makes, such as a sky's radiance.
};

/// As a sampler's name, it stands for every sampler that nothing else is bound to.
inline constexpr std::string_view any_sampler = "*";

/// Left, top, width and height on the display: in pixels, or as shares of the target where neither side is over 1.
using ScreenArea = std::array<double, 4>;

/// Shaders and state. What is unset comes from the material, or from the kind of pass.
struct DrawSettings {
    StageShaders shaders;
    std::map<std::string, TextureBinding> textures;  ///< By the sampler's name.
    std::optional<bool> blend;
    std::optional<CompareOp> depth_test;
    std::optional<bool> depth_write;
    std::optional<CullMode> cull;
    std::optional<double> alpha_test;  ///< The cut-off.
    std::optional<FilterMode> filter;
    std::optional<int> anisotropy;
    std::optional<bool> mips;
    std::optional<int> lights;         ///< Point and spot lights that a built-in shader applies.
    std::optional<int> tessellation;   ///< The factor.
    std::optional<int> amplification;  ///< Triangles that the geometry stage emits for each.

    GivenValues uniforms;
    GivenValues attributes;
    std::map<std::string, std::size_t> buffers;  ///< In Frame::buffers, by the name of a block.

    std::optional<std::array<BlendEquation, 2>> blend_equations;  ///< For colour, and for alpha.
    std::optional<std::uint8_t> color_mask;                       ///< A bit for each channel, from red.
    std::optional<ScreenArea> viewport;
    std::optional<ScreenArea> scissor;
    std::optional<std::array<StencilFace, 2>> stencil;  ///< For front faces, and for back faces.
    std::optional<DepthBias> depth_bias;
    std::optional<bool> depth_clamp;
    std::optional<bool> alpha_to_coverage;
    std::optional<bool> sample_shading;
    std::optional<PolygonMode> polygon_mode;
    std::optional<double> line_width;

    /// Takes whatever `other` sets.
    void overlay(const DrawSettings& other);
};

struct Pass;

/// Settings for the materials whose names match.
struct MaterialRule {
    std::string pattern;  ///< With `*` and `?`, in any letter case.
    SourceLocation where;
    std::vector<std::string> passes;  ///< Empty for all that draw colour.
    DrawSettings settings;
    bool is_exact = false;  ///< `pattern` is one material's whole name.

    [[nodiscard]] bool matches(std::string_view name) const;
    [[nodiscard]] bool applies_to(const Pass& pass) const;
};

enum class MaterialSet : std::uint8_t { all, opaque, transparent };
inline constexpr std::array<std::string_view, 3> material_set_names{"all", "opaque", "transparent"};

struct SceneDraw {
    std::size_t scene = 0;  ///< In Frame::scenes.
    MaterialSet materials = MaterialSet::all;
    bool cull_objects = false;  ///< The engine skips objects outside the view.
    std::vector<double> lod_distances;
    std::optional<double> draw_distance;
    /// Copies of the whole scene, drawn as instances, on a grid whose middle is at `position`.
    std::uint32_t instances = 1;
    std::array<std::uint32_t, 3> grid{1, 1, 1};
    std::optional<glm::vec3> spacing;  ///< Unset for the scene's own size.
    glm::vec3 position{0};
    float scale = 1;
    bool tumble = false;  ///< Each copy is turned at random.
};

/// A triangle over all or part of the target, drawn so many times.
struct ScreenDraw {
    double coverage = 1;
    double layers = 1;
};

/// Content that is not made yet.
struct NumbersDraw {
    std::uint64_t triangles = 1;
    std::optional<std::uint64_t> vertices;
    std::optional<double> visible;  ///< The share of triangles that survive culling.
    double coverage = 1;            ///< Of the target.
    double layers = 1;              ///< Surfaces over each covered pixel.
    std::uint64_t calls = 1;
    Bytes vertex_size{32};
};

struct DispatchDraw {
    using Extent = std::array<std::uint64_t, 3>;

    std::optional<Extent> threads;  ///< With neither, one thread for each pixel of the pass.
    std::optional<Extent> groups;
    Bytes buffer_reads;
    Bytes buffer_writes;
};

struct Draw {
    std::string name;
    SourceLocation where;
    DrawSettings settings;
    DrawOrder order = DrawOrder::sorted;
    std::variant<SceneDraw, ScreenDraw, NumbersDraw, DispatchDraw> content;

    [[nodiscard]] DrawKind kind() const { return static_cast<DrawKind>(content.index()); }
    /// For a draw of that kind.
    [[nodiscard]] const SceneDraw& scene() const { return std::get<SceneDraw>(content); }
};

/// A `resolve` pass that scales what it reads into its target.
struct BlitSettings {
    FilterMode filter = FilterMode::bilinear;
    std::uint32_t level = 0;  ///< That it writes. Past the first, it reads the level before in the same attachment.
};

struct Pass {
    std::string name;
    SourceLocation where;
    PassKind kind = PassKind::forward;
    std::vector<PassTarget> targets;  ///< For a compute pass, the images that it writes.
    std::vector<std::size_t> reads;   ///< Attachments.
    bool merge = false;               ///< A subpass of the pass before it.
    std::optional<Camera> camera;     ///< In place of the view's, or of the light's.
    int cascades = 1;
    std::optional<double> shadow_distance;
    std::optional<glm::vec3> light_direction;
    std::vector<Draw> draws;
    std::optional<BlitSettings> blit;
    /// Where each of an engine's cascades ends, as a share of the shadow distance. With these, a cascade draws only
    /// what can cast a shadow into its slice of the view.
    std::vector<double> cascade_ends;

    [[nodiscard]] bool depth_only() const { return kind == PassKind::shadow || kind == PassKind::depth_prepass; }
};

enum class Stereo : std::uint8_t { off, two_pass, multiview };
inline constexpr std::array<std::string_view, 3> stereo_names{"off", "two_pass", "multiview"};

/// The world matrix of a camera. `up` gives way to another axis when the camera looks along it.
[[nodiscard]] glm::mat4 looking_along(glm::vec3 position, glm::vec3 direction, glm::vec3 up = {0, 1, 0});

/// Views from all around what the frame draws.
struct Orbit {
    int views = 8;
    double elevation_degrees = 20;
    double distance = 1;  ///< At 1, everything just fits the view.
};

/// The corner of the display at which the first pixel in memory is shown.
enum class WindowOrigin : std::uint8_t { top_left, bottom_left };
inline constexpr std::array<std::string_view, 2> window_origin_names{"top_left", "bottom_left"};

struct Frame {
    std::string file;
    Api api = Api::vulkan;
    Stereo stereo = Stereo::off;
    float eye_distance = 0.063F;
    bool overlap = true;  ///< No barrier keeps one pass's geometry from running beside another's fragments.
    bool astc_decode_mode = true;

    std::vector<FrameScene> scenes;
    std::vector<Attachment> attachments;
    std::vector<Pass> passes;
    std::vector<MaterialRule> materials;  ///< A later one comes before an earlier one.
    std::vector<Camera> cameras;          ///< With none and no orbit, one view frames everything.
    std::optional<Orbit> orbit;
    TextureLayout unknown_texture;  ///< Stands in for one that the frame does not describe.
    std::vector<Assumption> assumptions;
    std::vector<FrameBuffer> buffers;
    std::optional<WindowOrigin> origin;  ///< Unset for that of the API which the shaders were written for.
    Engine engine = Engine::none;        ///< Whose scene it is.
    bool is_lone_shader = false;         ///< It has no description, so the user gives values on the command line.
};

}  // namespace drawcost::inline assets
