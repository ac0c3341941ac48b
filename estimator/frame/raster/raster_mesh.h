#pragma once

#include <cstring>
#include <glm/vec2.hpp>
#include <vector>

#include "estimator/asset/scene.h"

namespace drawcost::raster {

/// Vectors of floats: the file's own memory where it holds floats, or else a decoded copy.
template <class Vector>
class FloatView {
public:
    FloatView() = default;
    explicit FloatView(std::vector<Vector> values) : owned_(std::move(values)) {}
    explicit FloatView(const AttributeView& view) {
        constexpr std::size_t width = Vector::length();
        if (view.format.component == Component::float32 && view.format.count >= width) {
            data_ = view.data;
            stride_ = view.stride;
        } else {
            owned_.resize(view.count);
            view.read(0, width, {reinterpret_cast<float*>(owned_.data()), owned_.size() * width});
        }
    }

    [[nodiscard]] Vector operator[](std::size_t index) const {
        if (!data_) return owned_[index];
        Vector value;
        std::memcpy(&value, data_ + index * stride_, sizeof value);
        return value;
    }

private:
    const std::byte* data_ = nullptr;
    std::size_t stride_ = 0;
    std::vector<Vector> owned_;
};

inline constexpr int max_uv_sets = 8;

/// A primitive in the pose of one placement, ready to be drawn many times.
struct RasterMesh {
    RasterMesh() = default;
    RasterMesh(const Scene& scene, const Placement& placement, const Primitive& source);

    const Primitive* primitive = nullptr;
    FloatView<glm::vec3> positions;
    std::vector<FloatView<glm::vec2>> uv_sets;  ///< Those that the primitive lacks must not be read.
    Box bounds;                                 ///< Of the finite positions.
};

}  // namespace drawcost::raster
