#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "estimator/import/level/unity/prefabs.h"

namespace drawcost::unity {

/// A game object that is active, as are all above it.
struct Entity {
    const Part* object = nullptr;
    const Part* transform = nullptr;
    const Entity* parent = nullptr;
    glm::mat4 world{1};
    std::vector<std::pair<FileId, const Part*>> components;  ///< Those that are enabled.

    [[nodiscard]] const std::string& name() const { return (*object)["m_Name"].text; }
    /// With the names of those above it.
    [[nodiscard]] std::string path() const;
    [[nodiscard]] const Part* component(std::string_view type) const;
    /// The script that has this field, since a scene names its scripts only by GUID.
    [[nodiscard]] const Part* script_with(std::string_view field) const;
};

/// Each comes after its parent. They point into `parts`.
[[nodiscard]] std::deque<Entity> active_entities(const Parts& parts);

}  // namespace drawcost::unity
