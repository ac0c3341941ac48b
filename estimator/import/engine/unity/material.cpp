#include "estimator/import/engine/unity/material.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/input_error.h"
#include "base/text/names.h"
#include "estimator/import/engine/unity/yaml.h"

namespace drawcost::unity {
namespace {

constexpr int max_parents = 16;

/// Each item is a map of one name, or in old files has the name under "first".
template <class Visit>
void for_each_property(const Value& list, Visit visit) {
    for (const Value& item : list.items) {
        if (item["first"])
            visit(item["first"]["name"].text, item["second"]);
        else if (!item.keys.empty())
            visit(item.keys.front(), item.item(0));
    }
}

void add_properties(const Value& saved, Material& material) {
    for (const std::string_view list : {"m_Floats", "m_Ints"})
        for_each_property(
            saved[list], [&](const std::string& name, const Value& value) { material.numbers[name] = value.number(); });
    for_each_property(saved["m_Colors"], [&](const std::string& name, const Value& value) {
        for (int lane = 0; lane < 4; ++lane)
            material.numbers[name + '.' + std::string_view("xyzw")[static_cast<std::size_t>(lane)]] =
                value.vec4()[lane];
    });
    for_each_property(saved["m_TexEnvs"], [&](const std::string& name, const Value& value) {
        material.textures.erase(name);
        if (value["m_Texture"]["guid"]) material.textures[name] = value["m_Texture"];
        const glm::vec4 tiling(value["m_Scale"].vec2({1, 1}), value["m_Offset"].vec2());
        for (int lane = 0; lane < 4; ++lane)
            material.numbers[name + "_ST." + std::string_view("xyzw")[static_cast<std::size_t>(lane)]] = tiling[lane];
    });
}

Material read(const std::string& path, const EngineProject& project, const FileSource& files, int depth) {
    const std::vector<Object> objects = read_objects(files.read(path));
    const auto found = std::ranges::find(objects, "Material", &Object::type);
    if (found == objects.end()) throw InputError({path}, "holds no material");
    if (depth > max_parents) throw InputError({path, found->line}, "is a variant of itself");
    const Value& fields = found->fields;
    const std::string parent = file_named_by(fields["m_Parent"], project, files);
    Material material = parent.empty() ? Material() : read(parent, project, files, depth + 1);
    material.path = path;
    material.name = fields["m_Name"].text;
    material.shader = fields["m_Shader"];
    material.queue = fields["m_CustomRenderQueue"].integer(-1);
    material.allows_instancing = fields["m_EnableInstancingVariants"].flag();
    material.keywords.clear();
    for (const std::string_view keyword : split(fields["m_ShaderKeywords"].text, ' '))
        material.keywords.emplace(keyword);
    for (const Value& keyword : fields["m_ValidKeywords"].items) material.keywords.insert(keyword.text);
    for (const Value& pass : fields["disabledShaderPasses"].items)
        material.disabled_passes.insert(lower_case(pass.text));
    add_properties(fields["m_SavedProperties"], material);
    return material;
}

}  // namespace

bool is_built_in(const Value& reference) { return reference["guid"].text.starts_with("0000000000000000"); }

std::string file_named_by(const Value& reference, const EngineProject& project, const FileSource& files) {
    const std::string& guid = reference["guid"].text;
    return guid.empty() || is_built_in(reference) ? "" : file_with_id(project, guid, files);
}

double Material::number(const std::string& property, double fallback) const {
    const auto found = numbers.find(property);
    return found == numbers.end() ? fallback : found->second;
}

Material read_material(const std::string& path, const EngineProject& project, const FileSource& files) {
    return read(path, project, files, 0);
}

}  // namespace drawcost::unity
