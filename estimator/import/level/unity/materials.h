#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "estimator/import/engine/unity/pipeline.h"
#include "estimator/import/level/frame_builder.h"
#include "estimator/import/level/unity/assets.h"

namespace drawcost::unity {

/// The light that reaches an object.
struct Lighting {
    bool has_shadows = false;
    bool has_lightmap = false;
    int lamps = 0;  ///< Point and spot lights that shade its pixels.

    auto operator<=>(const Lighting&) const = default;
};

/// How a material is drawn.
struct Look {
    std::string name;
    SourceLocation where;
    std::vector<DrawSettings> passes;
    std::optional<DrawSettings> shadow;
    bool allows_instancing = false;
};

/// Our own shader with the features that the material turns on, for one of Unity's that is not at hand.
[[nodiscard]] Modules stand_in_for(const Material& material, const Lighting& lighting, bool has_soft_shadows, Api api);
/// Whether that shader is one of those that the stand-in was made after.
[[nodiscard]] bool has_stand_in(const Material& material);

class Materials {
public:
    Materials(const LevelRequest& request, const Pipeline& pipeline, Assets& assets, FrameBuilder& builder)
        : request_(request), pipeline_(pipeline), assets_(assets), builder_(builder) {}

    std::optional<std::size_t> shadow_map;
    std::string fog_keyword;
    bool grabs_screen = false;

    /// Unity's default where the reference names none.
    const Look& look(const Value& reference, const Lighting& lighting, const SourceLocation& where);
    /// Blended and unlit, as sprites and UI are.
    Look plain(const std::string& name, const Value& picture, const SourceLocation& where);
    std::optional<TextureBinding> texture(const Value& reference, const SourceLocation& where);

private:
    Look with_stand_in(const Material& material, const Lighting& lighting, const SourceLocation& where);
    /// Empty when the shader cannot be compiled.
    Modules compile(const Material& material, const std::string& shader, const Lighting& lighting);
    DrawSettings bind(const Modules& modules, const Material& material, const Lighting& lighting);

    const LevelRequest& request_;
    const Pipeline& pipeline_;
    Assets& assets_;
    FrameBuilder& builder_;
    std::map<std::pair<std::string, Lighting>, Look> looks_;
    std::map<std::string, TextureBinding> textures_;
    std::map<std::string, Modules> compiled_;
    std::set<std::string> uncompiled_;
};

}  // namespace drawcost::unity
