#pragma once

// Turns a frame document into a Frame. docs/reference/frame-files.md describes the format.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/text/toml_value.h"
#include "estimator/asset/frame/frame_description.h"
#include "estimator/import/shader/shader_file.h"

namespace drawcost::inline importers {

/// Reads what a frame names. Each function throws InputError.
class FrameAssets {
public:
    virtual ~FrameAssets() = default;

    /// Without its alpha maps.
    virtual FrameScene scene(const std::string& path) = 0;
    /// With its layout as it ships.
    virtual TextureBinding texture(const std::string& path, std::vector<Assumption>& assumptions) = 0;
    /// Likewise, for an image that a model holds.
    virtual TextureBinding texture(const Image& image) = 0;
    /// The tier's defines and include folders go before those of `options`.
    virtual std::vector<std::shared_ptr<const ShaderModule>> shader(const std::string& path,
                                                                    const ShaderImportOptions& options) = 0;
    virtual FileData file(const std::string& path) = 0;
    /// Null unless `name` has the prefix of the built-in shaders.
    virtual std::shared_ptr<const ShaderModule> built_in_shader(const TomlValue& name) = 0;
};

/// What a project and the command line add to a document.
struct FrameAdditions {
    std::string camera;                              ///< The only view to keep; empty for all.
    std::map<std::string, double> project_uniforms;  ///< Under the document's values.
    std::vector<std::string> uniforms;               ///< Over them: "NAME=VALUE[,VALUE...]".
    std::vector<std::string> textures;               ///< Likewise: "[SAMPLER=]FILE[,KEY=VALUE...]".
};

/// Reads what is drawn.
[[nodiscard]] Frame import_frame(const TomlValue& document, FrameAssets& assets, const FrameAdditions& additions);

[[nodiscard]] TargetSettings import_targets(const TomlValue& document);

/// An entry of `[measured]`, and the frame that it was taken of.
struct MeasurementEntry {
    Measurement measurement;
    /// Each is empty or unset for that of the frame being estimated.
    std::string frame;
    std::string tier;
    std::string camera;
    std::optional<Resolution> resolution;
};

/// `measured` is the table, or the path of a file that holds it.
[[nodiscard]] std::vector<MeasurementEntry> import_measurements(const TomlValue& measured, const FileSource& files);

}  // namespace drawcost::inline importers
