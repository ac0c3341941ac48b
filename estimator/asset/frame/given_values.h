#pragma once

// The values, texels and bytes that a frame's description gives its shaders.

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/input_error.h"
#include "estimator/asset/image/texture_format.h"

namespace drawcost::texels {
class TexelSource;
}  // namespace drawcost::texels

namespace drawcost::inline assets {

/// For a uniform or an input, or for one part of it.
struct GivenValue {
    /// A number, or the name of something that the frame knows, such as "camera_position" or "TEXCOORD_1".
    using Part = std::variant<double, std::string>;

    std::string name;  ///< Such as "taps", "blur.size.x" or "lights[1].color".
    std::vector<Part> parts;
    SourceLocation where;
    bool may_go_unread = false;  ///< It is meant for all the shaders of a project.
    bool is_engines = false;     ///< An engine sets it. It decides no branch that running the shader does not follow.
};

/// A later one comes before an earlier one.
using GivenValues = std::vector<std::shared_ptr<const GivenValue>>;

/// How a texture is put on the GPU.
struct TexelUpload {
    TextureLayout layout;
    std::optional<bool> is_srgb;  ///< Unset for what the file says.
    bool flips_rows = false;
};

/// Gives one texture's texels, which are decoded when a shader first needs them, or null where they cannot be. It is
/// safe to call from several threads, and gives the same source for the same upload.
using TexelLoader = std::function<std::shared_ptr<const texels::TexelSource>(const TexelUpload&)>;

/// Memory that shaders share.
struct FrameBuffer {
    std::string name;
    std::size_t size = 0;
    std::shared_ptr<const std::vector<std::byte>> contents;  ///< Zeros follow them.
};

}  // namespace drawcost::inline assets
