#include "estimator/import/engine/godot/resource_file.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/input_error.h"
#include "estimator/import/engine/godot/binary_format.h"
#include "estimator/import/engine/godot/text_format.h"

namespace drawcost::godot {
namespace {

using Externals = std::unordered_map<std::string, Value>;

std::string id_in(const Section& section) {
    const Value& id = section.heading["id"];
    return id.kind == Value::Kind::number ? fmt::format("{}", id.scalar) : id.text;
}

void name_externals(Value& value, const Externals& externals, const std::string& path) {
    for (Value& item : value.items) name_externals(item, externals, path);
    if (value.kind != Value::Kind::reference || !value.text.starts_with('@')) return;
    const auto found = externals.find(value.text.substr(1));
    if (found == externals.end())
        throw InputError({path, value.line},
                         fmt::format("names the ext_resource '{}', which it lacks", value.text.substr(1)));
    value.text = found->second.text;
    value.keys = found->second.keys;
}

ResourceFile read_text_resource(const FileData& file) {
    std::vector<Section> sections = read_sections(file);
    if (sections.size() < 2 || (sections[1].tag != "gd_scene" && sections[1].tag != "gd_resource"))
        throw InputError({file.path}, "is empty, or is not a Godot scene or resource");
    const Value& header = sections[1].heading;
    ResourceFile result{
        .path = file.path, .uid = header["uid"].text, .major_version = header["format"].integer(3) < 3 ? 3 : 4};
    Externals externals;
    for (Section& section : sections) {
        const Value& heading = section.heading;
        if (section.tag == "ext_resource") {
            Value& external = externals[id_in(section)] = Value::of_text(heading["path"].text, Value::Kind::reference);
            if (heading["uid"]) external.keys = {heading["uid"].text};
            result.externals.push_back(external);
        }
        name_externals(section.heading, externals, file.path);
        name_externals(section.properties, externals, file.path);
        if (section.tag == "sub_resource")
            result.resources.push_back(
                {heading["type"].text, id_in(section), section.line, std::move(section.properties)});
        if (section.tag == "resource")
            result.resources.push_back({header["type"].text, "", section.line, std::move(section.properties)});
        if (section.tag == "node")
            result.nodes.push_back({heading["name"].text, heading["type"].text,
                                    heading["parent"] ? std::optional(heading["parent"].text) : std::nullopt,
                                    heading["instance"], section.line, std::move(section.properties)});
    }
    if (sections[1].tag == "gd_scene" && result.nodes.empty())
        throw InputError({file.path}, "is cut off: it has no node");
    if (sections[1].tag == "gd_resource" && !result.find("")) result.resources.push_back({header["type"].text});
    return result;
}

}  // namespace

const Resource* ResourceFile::find(std::string_view id) const {
    const auto found = std::ranges::find(resources, id, &Resource::id);
    return found == resources.end() ? nullptr : &*found;
}

bool is_scene_file(const std::string& path) { return has_extension(path, " .tscn .scn .escn "); }

bool is_resource_file(const std::string& path) {
    return is_scene_file(path) ||
           has_extension(path, " .tres .res .material .mesh .meshlib .multimesh .atlastex .meshtex .stylebox ");
}

ResourceFile read_resource_file(const FileData& file) {
    return is_binary_resource(file.text()) ? read_binary_resource(file) : read_text_resource(file);
}

}  // namespace drawcost::godot
