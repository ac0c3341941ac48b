#include "estimator/estimate/shader/shader_files.h"

#include "base/files/path.h"
#include "base/input_error.h"
#include "estimator/import/engine/project.h"
#include "estimator/import/level/godot/material_variants.h"
#include "estimator/import/level/unity/level.h"
#include "estimator/import/shader/file_kinds.h"
#include "estimator/import/shader/godot/resources.h"
#include "estimator/import/shader/import_shader.h"

namespace drawcost::inline estimates {

bool is_shader_path(const std::string& path) { return shader_name(path) != ShaderName::no; }

bool is_shader_file(const std::string& path, const FileSource& files) {
    if (const ShaderName name = shader_name(path); name != ShaderName::maybe) return name == ShaderName::yes;
    try {
        const FileData file = files.load(path);
        return holds_shader(path, file.text()) || unity::is_material_of_engine_shader(path, files) ||
               godot::is_standard_material_file(file.text());
    } catch (const InputError&) {
        // What cannot be read must not pass unseen, unless it is almost surely a script, a scene or a material.
        const std::string extension = extension_of(path);
        if (extension == ".mat") return project_around(path, files).engine == Engine::unity;
        return extension != ".cs" && !is_godot_resource(path);
    }
}

void take_choices(const ShaderImportOptions& given, ShaderImportOptions& options) {
    for (const auto& [id, value] : given.specialization) options.specialization[id] = value;
    if (given.stage) options.stage = given.stage;
    if (given.glsl_version) options.glsl_version = given.glsl_version;
    if (given.api) options.api = given.api;
    if (!given.dialect.empty()) options.dialect = given.dialect;
    if (!given.prelude.empty()) options.prelude = given.prelude;
    if (!given.entry_point.empty()) options.entry_point = given.entry_point;
}

ShaderFile read_shader(const std::string& path, const ShaderImportOptions& options, const FileSource& files) {
    const FileData file = files.read(path);
    if (godot::is_standard_material_file(file.text())) return godot::read_standard_material(path, options, files);
    if (unity::is_material_of_engine_shader(path, files)) return unity::read_material_shader(path, options, files);
    return import_shader(file, options, files);
}

ShaderFile read_shader_as_used(const std::string& path, const ShaderImportOptions& options, const FileSource& files) {
    ShaderFile file = read_shader(path, options, files);
    godot::add_material_values(path, file, files);
    return file;
}

}  // namespace drawcost::inline estimates
