#include "estimator/import/level/godot/material_variants.h"

#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/text/text.h"
#include "estimator/import/level/godot/materials.h"
#include "estimator/import/level/godot/standard_material.h"
#include "estimator/import/shader/variant_plan.h"

namespace drawcost::godot {
namespace {

using Values = std::map<std::string, double>;

Values values_in(const Asset& material, const ShaderModule& module) {
    Values values = module.uniform_defaults;
    for (const auto& [name, hints] : module.hints) {
        const std::vector<double> numbers =
            name.empty() ? std::vector<double>() : uniform_value(parameter(material, name), hints);
        for (std::size_t lane = 0; lane < numbers.size() && numbers.size() <= 4; ++lane)
            values[numbers.size() == 1 ? name : name + '.' + std::string_view("xyzw")[lane]] = numbers[lane];
    }
    return values;
}

/// By the id of the shader within its file, which is empty for the file's own.
std::multimap<std::string, Asset> materials_of(const std::string& path, Library& library) {
    std::vector<std::string> users = related_files(path, Relation::users, library.files());
    users.push_back(path);
    std::multimap<std::string, Asset> found;
    for (const std::string& user : users) {
        try {
            if (!is_resource_file(user)) continue;
            for (const Resource& resource : library.file(user).resources) {
                const Asset shader =
                    resource.type == "ShaderMaterial" ? library.find(resource.properties["shader"]) : Asset();
                if (shader && normal_path(shader.path) == normal_path(path))
                    found.emplace(shader.resource ? shader.resource->id : "", Asset{user, &resource});
            }
        } catch (const InputError&) {
            continue;  // The check of that file reports it.
        }
    }
    return found;
}

}  // namespace

bool is_standard_material_file(std::string_view text) {
    text = without_byte_order_mark(text);
    return text.starts_with("[gd_resource type=\"StandardMaterial3D\"") ||
           text.starts_with("[gd_resource type=\"ORMMaterial3D\"");
}

ShaderFile read_standard_material(const std::string& path, const ShaderImportOptions& options,
                                  const FileSource& files) {
    Library library(path, files);
    const Asset material{path, library.file(path).find("")};
    ShaderFile file{.dialect = "godot"};
    for (const auto& own : compile_own_shader(fmt::format("engine:{}", material.type()), standard_shader(material),
                                              {.api = options.api, .dialect = "godot"})) {
        if (options.stage && own->stage != options.stage) continue;
        ShaderModule& module = file.modules.emplace_back(*own);
        module.file = path;
        module.uniform_defaults = values_in(material, module);
        for (Assumption& assumption : module.assumptions) assumption.where = {path};
    }
    file.first_identical = find_identical(file.modules);
    return file;
}

void add_material_values(const std::string& path, ShaderFile& file, const FileSource& files) {
    if (file.dialect != "godot") return;
    Library library(path, files);
    const std::multimap<std::string, Asset> materials = materials_of(path, library);
    if (materials.empty()) return;
    for (const ShaderModule& module : std::exchange(file.modules, {})) {
        std::map<Values, std::string> sets;
        for (auto [at, end] = materials.equal_range(module.pass); at != end; ++at)
            sets.emplace(values_in(at->second, module), at->second.name());
        if (sets.empty()) file.modules.push_back(module);
        std::map<std::string, int> names;
        for (const auto& [values, name] : sets) {
            ShaderModule& variant = file.modules.emplace_back(module);
            variant.uniform_defaults = values;
            const int count = ++names[name];
            if (sets.size() > 1)
                variant.keywords.push_back(count > 1 ? fmt::format("material={}#{}", name, count) : "material=" + name);
        }
    }
    file.first_identical = find_identical(file.modules);
}

}  // namespace drawcost::godot
