#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "estimator/import/level/level.h"
#include "estimator/import/level/mesh_data.h"

namespace drawcost::inline levels {

/// The vertex shader, the fragment shader or both, of one material.
using Modules = std::vector<std::shared_ptr<const ShaderModule>>;

/// One of the shaders that stand in for an engine's own, by its path within this folder.
[[nodiscard]] std::string_view level_shader(std::string_view path);

/// Compiles text that includes no file. The process keeps each result, since a project's scenes share most.
[[nodiscard]] Modules compile_own_shader(const std::string& name, const std::string& text,
                                         const ShaderImportOptions& options);

/// With the render state that the modules ask for.
[[nodiscard]] DrawSettings settings_of(const Modules& modules);

/// Gives a uniform numbers, or the name of something that the frame knows.
void give(DrawSettings& settings, std::string name, std::span<const double> numbers, bool steers = false);
void give(DrawSettings& settings, std::string name, std::initializer_list<double> numbers);
void give(DrawSettings& settings, std::string name, std::string quantity);

/// For a texture of one colour, or one whose texels cannot be known.
[[nodiscard]] TextureBinding plain_texture(std::string name, std::optional<glm::vec4> color, Resolution size = {1, 1},
                                           std::string_view format = "rgba8", bool mips = false);

/// Puts a frame together from what an engine would draw.
class FrameBuilder {
public:
    FrameBuilder(const std::string& file, Engine engine);

    Frame frame;

    /// A list of objects for passes to draw.
    std::size_t add_scene();
    /// `passes` is as in MaterialRule. The name gets a number if it is taken.
    std::uint32_t add_material(std::size_t scene, std::string name, DrawSettings settings, const SourceLocation& where,
                               std::vector<std::string> passes = {});
    /// `primitive` must stay where it is until the frame is built, since its address tells it from others.
    void place(std::size_t scene, const Primitive& primitive, const std::string& mesh_name, std::uint32_t material,
               Placement placement);

    std::size_t add_attachment(std::string name, std::string_view format, double scale = 1, int samples = 1);
    [[nodiscard]] Attachment& attachment(std::size_t index) { return frame.attachments[index]; }
    /// The reference lasts until the next pass is added.
    Pass& add_pass(std::string name, PassKind kind, std::vector<PassTarget> targets);
    static void draw_scene(Pass& pass, std::string name, std::size_t scene, MaterialSet materials, DrawOrder order);
    /// A pass of level/post.glsl, with `defines` to say which, whose samplers read `sources` in order.
    Pass& add_post(std::string name, std::size_t target, const std::vector<std::size_t>& sources,
                   std::vector<std::string> defines);
    Pass& add_blit(std::string name, std::size_t target, std::size_t source);
    /// Moves so many vertices by their bones, before any pass draws them.
    void add_skinning(std::uint64_t vertices);

    void assume(std::string kind, std::string message, SourceLocation where = {});
    /// Something that matters and is not priced. Those of one kind are named together.
    void omit(const std::string& what, const std::string& name, const SourceLocation& where);

    /// Looks at all of `bounds`, for a scene whose camera a script makes.
    void add_camera_around(const Box& bounds);

    [[nodiscard]] Frame finish(Storage storage) &&;

private:
    struct Omission {
        std::vector<std::string> names;
        SourceLocation where;
    };

    std::map<std::tuple<std::size_t, const Primitive*, std::uint32_t>, std::uint32_t> meshes_;
    std::map<std::string, int> material_names_;
    std::map<std::string, Omission> omissions_;
};

}  // namespace drawcost::inline levels
