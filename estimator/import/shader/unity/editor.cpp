#include "estimator/import/shader/unity/editor.h"

#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/format.h>

#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/import/shader/text/engine_headers.h"
#include "estimator/import/shader/unity/rewrites.h"

namespace drawcost::unity {
namespace {

/// 2022.3.16f1 is 202230, and 6000.1.2f1 is 60010002. Old ones have one digit for the patch.
int version_number(const std::string& version) {
    constexpr int newest_by_year = 202230;
    constexpr int first_of_six = 6000;
    const std::vector<std::string_view> parts = split(version, '.');
    if (parts.size() < 3) return newest_by_year;
    const auto number = [](std::string_view digits) {
        return std::clamp(Value::of_text(std::string(digits.substr(0, digits.find_first_of("abfpx")))).integer(), 0,
                          9999);
    };
    const int major = number(parts[0]);
    if (major >= first_of_six) return ((major + number(parts[1])) * 10000) + number(parts[2]);
    return (major * 100) + (number(parts[1]) * 10) + std::min(number(parts[2]), 9);
}

}  // namespace

Editor::Editor(const ShaderSource& source)
    : sources_(source.sources),
      include_folders_(source.options->include_folders),
      pipeline_(project_around(source.path(), sources_->files()), source.options->platform, source.options->engine,
                sources_->files()),
      version_(editor_version(pipeline_.project, sources_->files())),
      data_folder_(editor_data_folder(version_, sources_->files())),
      api_(source.options->api.value_or(pipeline_.prefers_gles() ? Api::gles : Api::vulkan)) {}

std::string Editor::find_package(const std::string& name) const {
    const FileSource& files = sources_->files();
    if (std::string own = package_folder(pipeline_.project, name, files); !own.empty()) return own;
    std::vector<std::string> folders = include_folders_;
    if (!data_folder_.empty()) folders.push_back(in_folder(data_folder_, "Resources/PackageManager/BuiltInPackages"));
    for (const std::string& folder : folders) {
        if (!files.exists(folder)) continue;
        for (const FolderEntry& entry : files.entries_in(folder))
            if (entry.name.substr(0, entry.name.find('@')) == name) return in_folder(folder, entry.name);
    }
    return {};
}

std::optional<TokenSpan> Editor::find_include(const std::string& name, const Token& at) const {
    const std::scoped_lock lock(mutex_);
    if (const auto known = found_.find(name); known != found_.end()) return known->second;
    const std::string path = with_forward_slashes(name);
    const std::vector<std::string_view> parts = split(path, '/');
    std::vector<std::string> places{pipeline_.project.path_of(path)};
    if (parts.size() > 2 && lower_case(parts[0]) == "packages") {
        const std::string folder = find_package(std::string(parts[1]));
        if (folder.empty() && !sources_->files().exists(places.front()))
            throw InputError(
                at.where(),
                fmt::format(
                    "needs the package {}, which is not in Packages/ or Library/PackageCache/; open the project in "
                    "Unity once, "
                    "restore Library/PackageCache from a cache, or give the folder that holds the package with -I",
                    parts[1]),
                ErrorKind::unsupported);
        places.push_back(path_under(folder, std::string_view(path).substr(parts[0].size() + parts[1].size() + 2)));
    } else if (!data_folder_.empty()) {
        for (const char* folder : {"CGIncludes", "Resources/CGIncludes"})
            places.push_back(path_under(in_folder(data_folder_, folder), path));
    }
    for (const std::string& place : places)
        if (const auto found = sources_->files().exists(place) ? place : sources_->files().find_in_any_case(place))
            return found_[name] = sources_->open(*found).tokens;
    if (data_folder_.empty() && is_unity_header(path))
        throw InputError(at.where(),
                         fmt::format("needs {}, which comes with the Unity editor; install {} with Unity Hub, set "
                                     "UNITY_PATH to an install, or give with -I the "
                                     "CGIncludes folder of Unity's built-in shaders download",
                                     name, version_.empty() ? "Unity" : version_),
                         ErrorKind::unsupported);
    return found_[name] = std::nullopt;
}

std::vector<std::string> Editor::macros() const {
    std::vector<std::string> all{fmt::format("UNITY_VERSION={}", version_number(version_)), "UNITY_COMPILER_HLSLCC=1",
                                 "UNITY_LIGHTMAP_DLDR_ENCODING",
                                 api_ == Api::gles ? "SHADER_API_GLES3" : "SHADER_API_VULKAN", "UNITY_HARDWARE_TIER2"};
    const auto add = [&](std::initializer_list<const char*> more) { all.insert(all.end(), more.begin(), more.end()); };
    if (pipeline_.is_mobile())
        add({"SHADER_API_MOBILE", "UNITY_PBS_USE_BRDF2", "UNITY_NO_DXT5nm", "UNITY_NO_RGBM",
             "UNITY_NO_SCREENSPACE_SHADOWS", "UNITY_NO_FULL_STANDARD_SHADER", "UNITY_ENABLE_REFLECTION_BUFFERS"});
    else
        add({"SHADER_API_DESKTOP", "UNITY_PBS_USE_BRDF1", "UNITY_SPECCUBE_BOX_PROJECTION", "UNITY_SPECCUBE_BLENDING"});
    if (!pipeline_.is_linear()) add({"UNITY_COLORSPACE_GAMMA"});
    return all;
}

void Editor::prepare(Program& program) const {
    constexpr std::array<const char*, 6> stages{"VERTEX", "HULL", "DOMAIN", "GEOMETRY", "FRAGMENT", "COMPUTE"};
    const std::vector<std::string> all = macros();
    program.defines.insert(program.defines.begin(), all.begin(), all.end());
    program.defines.push_back(
        fmt::format("SHADER_STAGE_{}", stages.at(static_cast<std::size_t>(program.module.stage))));
    program.is_hlsl = true;
    program.api = api_;
    program.hooks.supply_include = [editor = shared_from_this()](const std::string& name, const Token& at,
                                                                 std::vector<Assumption>&) {
        return editor->find_include(name, at);
    };
    program.adapt = [](Code& code, std::vector<Assumption>&) { respell_for_glslang(code); };
}

}  // namespace drawcost::unity
