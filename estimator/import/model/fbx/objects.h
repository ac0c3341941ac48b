#pragma once

// The objects of an FBX file, with their properties and the connections between them.

#include <deque>
#include <glm/vec3.hpp>

#include "estimator/import/model/fbx/records.h"

namespace drawcost::fbx {

struct Object {
    struct Source {
        const Object* object = nullptr;
        std::string_view property;  ///< The one that it feeds, if any.
    };

    const Document* document = nullptr;
    const Record* record = nullptr;
    std::string_view name;
    std::string_view subtype;        ///< Such as "Mesh" or "Skin".
    std::vector<Source> sources;     ///< What is connected to this, in the file's order.
    const Object* parent = nullptr;  ///< Of a model.
    bool is_connected = false;

    /// Such as "Model" or "Deformer".
    [[nodiscard]] std::string_view type() const { return record->name; }
    /// The sources of one type, and of one subtype if that is given.
    [[nodiscard]] std::vector<const Object*> all(std::string_view of_type, std::string_view of_subtype = {}) const;

    [[nodiscard]] const std::vector<Record>& properties() const;
    [[nodiscard]] double number(std::string_view property, double fallback) const;
    [[nodiscard]] glm::dvec3 vector(std::string_view property, double fallback) const;
    [[nodiscard]] std::string_view text(std::string_view property) const;
};

/// Every object of the file, linked. Throws InputError.
[[nodiscard]] std::deque<Object> read_objects(const Document& document);

}  // namespace drawcost::fbx
