#pragma once

// Meshes and frames for the tests to draw.

#include <glm/vec3.hpp>
#include <string>
#include <vector>

#include "estimator/asset/frame/frame_description.h"
#include "estimator/frame/price/frame_cost.h"
#include "models/catalog/device.h"
#include "tests/support/files.h"

namespace drawcost::test {

/// Texture coordinates run from 0 to 1 as x and y run from -1 to 1.
struct TestMesh {
    std::vector<glm::vec3> positions;
    std::vector<Triangle> triangles;
};

/// The square from -1 to 1 at depth `z`, facing +Z, in so many cells each way.
[[nodiscard]] TestMesh sheet(std::uint32_t cells, float z = 0);
/// Of radius 1, with its front faces outside.
[[nodiscard]] TestMesh ball(std::uint32_t rings);

/// A folder of scenes, shaders and frame files. "sample.frag" reads the sampler `image` at the mesh's coordinates.
class FrameFolder : public TempFolder {
public:
    FrameFolder();

    /// A glTF with one node and one material for each mesh. Both are named "part N", unless `names` says otherwise.
    std::string write_scene(const std::string& name, const std::vector<TestMesh>& meshes,
                            const std::vector<std::string>& names = {}) const;
    /// Adds a camera whose 256x256 pixels are exactly the square of `sheet`, unless `text` has a camera.
    [[nodiscard]] FrameDescription frame(const std::string& text, const std::string& tier = {}) const;
    [[nodiscard]] FrameCost cost(const std::string& text, const std::string& device = "honor-v20") const;
};

[[nodiscard]] const Device& device_named(const std::string& name);
[[nodiscard]] FrameCost cost_of(const FrameDescription& frame, const Device& device = device_named("honor-v20"));

}  // namespace drawcost::test
