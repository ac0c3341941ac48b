#include "estimator/import/level/unity/prefabs.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/engine/unity/yaml.h"
#include "estimator/import/level/unity/model_prefab.h"

namespace drawcost::unity {
namespace {

constexpr std::size_t max_nesting = 64;
constexpr std::size_t max_array_items = 4096;

FileId id_in(std::string_view text) { return to_number<FileId>(text).value_or(0); }
FileId id_in(const Value& reference) { return id_in(reference["fileID"].text); }

/// `path` is as in "m_LocalPosition.x" and "m_Materials.Array.data[1]".
void set_property(Value& fields, std::string_view path, const Value& value) {
    const std::vector<std::string_view> steps = split(path, '.');
    Value* at = &fields;
    for (std::size_t i = 0; i < std::min<std::size_t>(steps.size(), max_value_depth); ++i) {
        const bool is_in_array = i > 0 && steps[i - 1] == "Array";
        if (steps[i] == "Array") continue;
        if (is_in_array && steps[i] == "size") {
            at->items.resize(std::min(static_cast<std::size_t>(std::max(value.integer(), 0)), max_array_items));
            at->keys.clear();
            return;
        }
        if (!is_in_array) {
            at = &at->member(steps[i]);
            continue;
        }
        const auto index = static_cast<std::size_t>(id_in(steps[i].substr(steps[i].find('[') + 1)));
        if (index >= at->items.size()) return;
        at = &at->items[index];
    }
    *at = value;
}

void apply_overrides(const Value& changes, Parts& parts) {
    std::map<FileId, std::shared_ptr<Value>> edited;
    for (const Value& change : changes["m_Modifications"].items) {
        const auto target = parts.find(id_in(change["target"]));
        if (target == parts.end() || target->second.is_placed_by_model) continue;
        std::shared_ptr<Value>& own = edited[target->first];
        if (!own) target->second.fields = own = std::make_shared<Value>(*target->second.fields);
        set_property(*own, change["propertyPath"].text,
                     change["value"].text.empty() ? change["objectReference"] : change["value"]);
    }
    for (const std::string_view list : {"m_RemovedComponents", "m_RemovedGameObjects"})
        for (const Value& removed : changes[list].items) parts.erase(id_in(removed));
}

Part part_of(Object& object, const std::string& path) {
    Part part{.type = std::move(object.type),
              .where = {path, object.line},
              .owner = id_in(object.fields["m_GameObject"]),
              .parent = id_in(object.fields["m_Father"])};
    for (const Value& level : object.fields["m_LODs"].items) {
        std::vector<FileId>& renderers = part.levels.emplace_back();
        for (const Value& renderer : level["renderers"].items) renderers.push_back(id_in(renderer["renderer"]));
    }
    part.fields = std::make_shared<const Value>(std::move(object.fields));
    return part;
}

class Reader {
public:
    explicit Reader(Assets& assets) : assets_(&assets) {}

    const Parts& read(const std::string& path) {
        if (const auto known = read_.find(path); known != read_.end()) return known->second;
        if (std::ranges::count(open_, path) > 0 || open_.size() > max_nesting)
            throw InputError({path}, "holds an instance of itself, or its prefabs nest too deep");
        open_.push_back(path);
        Parts parts = is_object_file(path) ? read_objects_of(path) : model_prefab(path, *assets_);
        open_.pop_back();
        return read_[path] = std::move(parts);
    }

private:
    /// The IDs that a file gives to those objects of an instance that it refers to.
    using Aliases = std::map<FileId, const Object*>;

    Parts read_objects_of(const std::string& path) {
        std::vector<Object> objects = read_objects(assets_->files.read(path));
        std::map<FileId, Aliases> aliases;
        for (const Object& object : objects)
            if (object.is_stripped)
                aliases[id_in(object.fields.either("m_PrefabInstance", "m_PrefabInternal"))]
                       [id_in(object.fields.either("m_CorrespondingSourceObject", "m_PrefabParentObject"))] = &object;
        Parts parts;
        for (Object& object : objects) {
            if (object.is_stripped) continue;
            if (object.fields["m_Modification"])
                instantiate(object, {path, object.line}, aliases[id_in(object.id)], parts);
            else
                parts.emplace(id_in(object.id), part_of(object, path));
        }
        return parts;
    }

    void instantiate(const Object& instance, const SourceLocation& where, const Aliases& aliases, Parts& parts) {
        const std::string source = assets_->path_of(instance.fields.either("m_SourcePrefab", "m_ParentPrefab"), where);
        if (source.empty()) return;
        const Parts& original = read(source);
        total_ += original.size();
        if (total_ > max_scene_parts)
            throw InputError(where, fmt::format("has objects and components past the limit of {}", max_scene_parts));
        Parts own = original;
        const Value& changes = instance.fields["m_Modification"];
        apply_overrides(changes, own);
        const auto renamed = [&](FileId id) {
            const auto alias = aliases.find(id);
            return alias != aliases.end() ? id_in(alias->second->id)
                                          : (id ^ id_in(instance.id)) & std::numeric_limits<FileId>::max();
        };
        Part root;
        FileId root_id = 0;
        for (auto& [id, part] : own) {
            const bool is_root = part.is_transform() && part.parent == 0;
            if (part.owner != 0) part.owner = renamed(part.owner);
            if (part.is_transform()) part.parent = is_root ? id_in(changes["m_TransformParent"]) : renamed(part.parent);
            for (std::vector<FileId>& level : part.levels) std::ranges::transform(level, level.begin(), renamed);
            if (is_root) std::tie(root_id, root) = std::pair(renamed(id), part);
            parts.emplace(renamed(id), std::move(part));
        }
        // What hangs on one of a model's bones hangs on the model.
        for (const auto& [id, alias] : aliases)
            if (alias->type == "Transform" && !original.contains(id))
                parts.emplace(id_in(alias->id),
                              Part{alias->type, std::make_shared<const Value>(), where, root.owner, root_id, {}, true});
    }

    Assets* assets_;
    std::map<std::string, Parts> read_;
    std::vector<std::string> open_;
    std::size_t total_ = 0;
};

}  // namespace

Parts read_parts(const std::string& path, Assets& assets) { return Reader(assets).read(path); }

}  // namespace drawcost::unity
