#include "estimator/import/model/fbx/objects.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace drawcost::fbx {
namespace {

constexpr auto npos = std::string_view::npos;

/// Text has "Model::Rock", and binary has the two the other way round.
std::string_view without_class(std::string_view name) {
    if (const std::size_t end = name.find(std::string_view("\0\1", 2)); end != npos) return name.substr(0, end);
    const std::size_t start = name.find("::");
    return start == npos ? name : name.substr(start + 2);
}

/// The record, and the place of its first value. FBX 7 has one more string before that.
std::pair<const Record*, std::size_t> find_property(const Object& object, std::string_view name) {
    for (const Record& property : object.properties())
        if (property.text() == name) return {&property, property.name == "P" ? 4 : 3};
    return {};
}

/// A text file that is cut between two sections still parses.
void refuse_if_cut_off(const Document& document) {
    const Record& root = document.root();
    const auto declares_models = [](const Record& type) { return type.text() == "Model"; };
    if (root["Objects"] ? root["Objects"]["Model"] && !root["Connections"]
                        : !root["GlobalSettings"] || std::ranges::any_of(root["Definitions"].children, declares_models))
        document.fail({}, root["Objects"] ? "is cut off: it has no connections" : "is cut off: it has no objects");
}

}  // namespace

std::vector<const Object*> Object::all(std::string_view of_type, std::string_view of_subtype) const {
    std::vector<const Object*> found;
    for (const Source& source : sources)
        if (source.object->type() == of_type && (of_subtype.empty() || source.object->subtype == of_subtype))
            found.push_back(source.object);
    return found;
}

const std::vector<Record>& Object::properties() const {
    const Record& recent = (*record)["Properties70"];
    return (recent ? recent : (*record)["Properties60"]).children;
}

double Object::number(std::string_view property, double fallback) const {
    const auto [found, first] = find_property(*this, property);
    return found ? document->number(*found, first, fallback) : fallback;
}

glm::dvec3 Object::vector(std::string_view property, double fallback) const {
    const auto [found, first] = find_property(*this, property);
    glm::dvec3 value(fallback);
    for (int axis = 0; found && axis < 3; ++axis)
        value[axis] = document->number(*found, first + static_cast<std::size_t>(axis), fallback);
    return value;
}

std::string_view Object::text(std::string_view property) const {
    const auto [found, first] = find_property(*this, property);
    return found ? found->text(first) : std::string_view();
}

std::deque<Object> read_objects(const Document& document) {
    refuse_if_cut_off(document);
    std::deque<Object> objects;
    std::unordered_map<std::string, Object*> by_identity;
    for (const Record& record : document.root()["Objects"].children) {
        if (record.values.empty()) continue;
        const std::size_t name = record.values[0].is_text() ? 0 : 1;
        objects.push_back({&document, &record, without_class(record.text(name)), record.text(name + 1)});
        by_identity.try_emplace(Document::identity(record.values[0]), &objects.back());
    }
    const auto find = [&](const Value& value) {
        const auto found = by_identity.find(Document::identity(value));
        return found == by_identity.end() ? nullptr : found->second;
    };
    std::set<std::pair<const Object*, const Object*>> deformers;
    for (const Record& connection : document.root()["Connections"].children) {
        if (connection.values.size() < 3 || (connection.text() != "OO" && connection.text() != "OP")) continue;
        Object* source = find(connection.values[1]);
        Object* target = find(connection.values[2]);
        if (!source) continue;
        source->is_connected = true;
        if (!target || target == source) continue;
        if (source->type() == "Model" && target->type() == "Model" && connection.text() == "OO") {
            if (source->parent) continue;
            source->parent = target;
        }
        // ZBrush connects its blend shapes twice.
        if (source->type() == "Deformer" && !deformers.emplace(source, target).second) continue;
        target->sources.push_back({source, connection.text(3)});
    }
    return objects;
}

}  // namespace drawcost::fbx
