#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "base/units.h"

namespace drawcost::inline assets {

/// A vertex attribute, a varying or a colour output that the compiled shader still uses.
struct InterfaceUse {
    std::string name;
    int location = -1;   ///< -1 when the shader gives none.
    int components = 0;  ///< Live scalars.
    Bytes bytes;         ///< Of those scalars, at their precision.
    bool is_16_bit = false;
    bool feeds_position = false;         ///< For a vertex attribute.
    SourceLocation where;                ///< Its first use.
    std::uint32_t id = 0;                ///< Tells apart those with no name or location.
    std::vector<std::uint32_t> scalars;  ///< Which of its scalars are live.
};

/// Where a texture coordinate comes from, which decides what part of the texture a frame touches.
enum class CoordinateSource {
    varying,    ///< An input, scaled or offset by amounts that are the same for a whole draw.
    screen,     ///< The pixel's position, likewise.
    uniform,    ///< The same for a whole draw.
    dependent,  ///< Anything else.
};

/// The reads of one texture from one source of coordinates.
struct TextureRead {
    std::string name;
    int set = 0;
    int binding = -1;
    double samples = 0;  ///< For one thread, with loops at their given or assumed trips.
    CoordinateSource source = CoordinateSource::dependent;
    int varying_location = -1;
    bool filtered = true;  ///< False for texel fetches.
    bool implicit_level = true;
    bool depth_compare = false;
    bool is_16_bit = false;
    SourceLocation where;
};

/// Fragment arithmetic that the vertex shader could do in its place.
struct InterpolableWork {
    int instructions = 0;
    int results = 0;       ///< The varying components that moving it would add.
    SourceLocation where;  ///< Its first multiplication.
};

/// What a shader does, apart from its cycles, that changes the cost of a frame.
struct ShaderTraits {
    bool discards = false;
    bool writes_depth = false;
    bool writes_coverage = false;
    bool has_side_effects = false;
    bool reads_color_buffer = false;  ///< Framebuffer fetch, a subpass input or pixel local storage.
    bool forces_early_tests = false;
    bool has_barriers = false;
    SourceLocation discard_at;
    SourceLocation depth_write_at;
    InterpolableWork interpolable;

    std::array<int, 3> workgroup_size{};  ///< Compute only.
    /// The size is a specialisation constant that was left at 1, for the application to set.
    bool workgroup_size_is_placeholder = false;
    Bytes shared_memory;
    int output_vertices = 0;  ///< Declared by a geometry or tessellation control shader.

    std::vector<InterfaceUse> inputs;   ///< Without built-ins.
    std::vector<InterfaceUse> outputs;  ///< Likewise.
    std::vector<TextureRead> textures;

    [[nodiscard]] bool late_depth_test() const { return !forces_early_tests && (writes_depth || has_side_effects); }
    [[nodiscard]] bool late_depth_update() const {
        return late_depth_test() || (!forces_early_tests && (discards || writes_coverage));
    }
};

}  // namespace drawcost::inline assets
