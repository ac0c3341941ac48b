#include "estimator/estimate/art/mesh_files.h"

#include <algorithm>
#include <array>

#include "base/files/path.h"
#include "estimator/estimate/art/engine_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "estimator/import/engine/godot/resource_file.h"
#include "estimator/import/engine/unity/yaml.h"
#include "estimator/import/level/level.h"
#include "estimator/import/model/model_import_settings.h"
#include "estimator/import/model/read_model.h"

namespace drawcost::inline estimates {
namespace {

using namespace std::string_view_literals;

/// What a model of each of these formats says near its start.
struct Mark {
    std::string_view extension;
    std::string_view text;
};
constexpr std::array<Mark, 4> marks{{{".ac", "AC3D"}, {".ase", "3DSMAX_ASCIIEXPORT"}, {".off", "OFF"}, {".x", "xof "}}};
/// COFF for x86-64, x86 and Arm64, its big-object form, ELF, and LLVM's bitcode.
constexpr std::array object_code_starts{"\x64\x86"sv,     "\x4C\x01"sv, "\x64\xAA"sv,
                                        "\0\0\xFF\xFF"sv, "\177ELF"sv,  "BC\xC0\xDE"sv};

}  // namespace

bool is_model_file(const std::string& path) { return has_model_extension(path); }

bool is_other_than_model(const std::string& path, const FileSource& files) {
    const std::string extension = extension_of(path);
    const auto* const mark = std::ranges::find(marks, extension, &Mark::extension);
    if (mark == marks.end() && extension != ".obj") return false;
    try {
        const FileData data = files.read(path);
        const std::string_view start = data.text().substr(0, 4096);
        if (mark != marks.end()) return !start.empty() && start.find(mark->text) == std::string_view::npos;
        return std::ranges::any_of(object_code_starts, [&](std::string_view code) { return start.starts_with(code); });
    } catch (const InputError&) {
        return false;  // Reading it as a model reports that.
    }
}

Scene read_scene(const std::string& path, const FileSource& files, const SceneOptions& options) {
    if (godot::is_resource_file(path) || unity::is_object_file(path) || is_bundle_file(path, files))
        return read_own_geometry(path, files);
    Scene scene = read_model(files.read(path), files, options);
    ModelImportSettings(path, files).apply(scene);
    for (const Image& image : scene.images)
        if (auto assumption = header_only_assumption(image.name, image.info)) scene.assumptions.push_back(*assumption);
    return scene;
}

}  // namespace drawcost::inline estimates
