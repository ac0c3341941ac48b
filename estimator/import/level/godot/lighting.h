// Which lights, probes and decals reach an object, and what its shader is told of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "estimator/import/level/godot/context.h"

namespace drawcost::godot {

/// The same for every object that one shader can draw with the same values.
struct Reach {
    std::vector<const Placed*> lights;  ///< Those with shadows first.
    std::vector<const Placed*> probes;
    std::vector<const Placed*> decals;
    bool has_lightmap = false;
    /// The Compatibility renderer draws an object again for each light with shadows, after the first.
    bool is_additive = false;

    auto operator<=>(const Reach&) const = default;
};

class Lighting {
public:
    Lighting(const Context& context, const World& world, const Asset& environment);

    /// One for each time that the object is drawn.
    [[nodiscard]] std::vector<Reach> reach_of(const Object& object) const;
    /// For a shader that is not lit.
    [[nodiscard]] const std::vector<std::string>& scene_defines() const { return scene_defines_; }
    [[nodiscard]] std::vector<std::string> defines(const Reach& reach) const;
    void give_values(const Reach& reach, DrawSettings& settings) const;
    void give_sky_values(DrawSettings& settings) const;

    /// The first sun with shadows. Null for none.
    [[nodiscard]] const Placed* shadowed_sun() const;
    [[nodiscard]] std::vector<double> cascade_ends() const;
    [[nodiscard]] double shadow_distance() const;
    [[nodiscard]] bool has_sky() const { return has_sky_; }

    std::optional<std::size_t> shadow_map;  ///< An attachment.

private:
    [[nodiscard]] int taps(const char* kind) const;

    const Context& context_;
    const World& world_;
    Asset environment_;
    bool has_sky_;
    std::vector<const Placed*> suns_;
    std::vector<std::string> scene_defines_;
};

}  // namespace drawcost::godot
