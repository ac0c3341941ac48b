#pragma once

// What the parts of the frame importer share.

#include <initializer_list>
#include <span>

#include "estimator/import/frame_file/frame_document.h"
#include "estimator/import/frame_file/frame_import.h"

namespace drawcost::inline importers {

using KeyList = std::vector<std::string>;
[[nodiscard]] KeyList joined(std::initializer_list<KeyList> lists);

struct FrameReader {
    const TomlValue& document;
    FrameAssets& assets;
    Frame frame;
    std::vector<Camera> cameras;  ///< Every one that can be named.
    int unpriced_shaders = 0;     ///< Named so far, and left out.

    /// Each file is read once.
    std::size_t scene(const TomlValue& path);
    [[nodiscard]] std::optional<std::size_t> find_attachment(const std::string& name) const;
    /// Throws InputError at `where` for an unknown name.
    [[nodiscard]] std::size_t attachment(const std::string& name, const SourceLocation& where) const;
    [[nodiscard]] const Camera& camera(const std::string& name, const SourceLocation& where) const;
    /// `table` laid over those members of `[defaults]` that `keys` lists.
    [[nodiscard]] TomlValue over_defaults(const TomlValue& table, const KeyList& keys) const;
};

/// The keys of DrawSettings: those that say how to compile a shader, and all of them.
[[nodiscard]] KeyList compile_keys();
[[nodiscard]] KeyList settings_keys();
[[nodiscard]] DrawSettings read_settings(FrameReader& reader, const TomlValue& table);

/// The fixed-function state among those.
[[nodiscard]] KeyList state_keys();
[[nodiscard]] DrawSettings read_state(const TomlValue& table);
/// An attachment that a sampler is bound to is read by the pass, whether or not `reads` lists it.
void add_bound_reads(Frame& frame);

/// What a shader file itself asks for.
void take_state(const RenderState& state, DrawSettings& settings);

/// The uniforms, attributes, textures and buffers among those.
[[nodiscard]] KeyList value_keys();
void read_values(FrameReader& reader, const TomlValue& table, DrawSettings& settings);
void read_buffers(FrameReader& reader);
/// After the passes and the material rules are read.
void apply_additions(FrameReader& reader, const FrameAdditions& additions);
/// A number, or 1 and 0 for true and false.
[[nodiscard]] double number_or_flag(const TomlValue& value);
/// One number for grey, or three, or four with alpha.
[[nodiscard]] std::array<double, 4> color_of(const TomlValue& value);

/// The keys that place and cull a scene.
[[nodiscard]] KeyList scene_keys();
/// Reads the draws of a pass that has its kind, and checks that `table` holds only their keys and `pass_keys`.
void read_draws(FrameReader& reader, const TomlValue& table, const KeyList& pass_keys, Pass& pass);

void read_attachments(FrameReader& reader);
void read_passes(FrameReader& reader);

/// Fills FrameReader::cameras, before the passes are read.
void read_cameras(FrameReader& reader);
/// After the passes are read. `only` may be empty.
void choose_views(FrameReader& reader, const std::string& only);
/// Three numbers.
[[nodiscard]] std::optional<glm::vec3> vector_in(const TomlValue& table, std::string_view key);

}  // namespace drawcost::inline importers
