#include "estimator/import/level/unity/hierarchy.h"

#include <map>

#include <glm/gtc/quaternion.hpp>

namespace drawcost::unity {
namespace {

glm::mat4 local_of(const Part& transform) {
    const glm::vec4 turn = transform["m_LocalRotation"].vec4({0, 0, 0, 1});
    const glm::vec3 scale = transform["m_LocalScale"].vec3(glm::vec3(1));
    glm::mat4 local = glm::mat4_cast(glm::normalize(glm::quat(turn.w, turn.x, -turn.y, -turn.z)));
    for (int axis = 0; axis < 3; ++axis) local[axis] *= scale[axis];
    local[3] = glm::vec4(transform["m_LocalPosition"].vec3() * glm::vec3(-1, 1, 1), 1);
    return local;
}

}  // namespace

std::string Entity::path() const {
    constexpr int most_names = 4;
    std::string whole = name();
    const Entity* above = parent;
    for (int count = 1; above != nullptr && count < most_names; ++count, above = above->parent)
        whole.insert(0, above->name() + '/');
    return whole;
}

const Part* Entity::component(std::string_view type) const {
    for (const auto& [id, part] : components)
        if (part->type == type) return part;
    return nullptr;
}

const Part* Entity::script_with(std::string_view field) const {
    for (const auto& [id, part] : components)
        if (part->type == "MonoBehaviour" && (*part)[field]) return part;
    return nullptr;
}

std::deque<Entity> active_entities(const Parts& parts) {
    std::multimap<FileId, const Parts::value_type*> children;
    std::multimap<FileId, const Parts::value_type*> components;
    for (const auto& entry : parts) {
        const Part& part = entry.second;
        if (part.is_transform())
            children.emplace(part.parent, &entry);
        else if (part.owner != 0 && part["m_Enabled"].flag(true))
            components.emplace(part.owner, &entry);
    }
    std::deque<Entity> entities;
    std::vector<std::pair<FileId, const Entity*>> open{{0, nullptr}};
    while (!open.empty()) {
        const auto [above, parent] = open.back();
        open.pop_back();
        for (auto [child, end] = children.equal_range(above); child != end; ++child) {
            const auto& [id, transform] = *child->second;
            const auto object = parts.find(transform.owner);
            if (id == 0 || object == parts.end() || !object->second["m_IsActive"].flag(true) ||
                object->second["m_TagString"].text == "EditorOnly")
                continue;
            Entity& entity = entities.emplace_back(Entity{
                &object->second, &transform, parent, (parent ? parent->world : glm::mat4(1)) * local_of(transform)});
            const auto [first, last] = components.equal_range(transform.owner);
            for (auto component = first; component != last; ++component)
                entity.components.emplace_back(component->second->first, &component->second->second);
            components.erase(first, last);
            open.emplace_back(id, &entity);
        }
    }
    return entities;
}

}  // namespace drawcost::unity
