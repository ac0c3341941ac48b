#include "estimator/import/shader/text/engine_headers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files/path.h"
#include "base/text/names.h"
#include "estimator/import/shader/text/sources.h"

namespace drawcost::inline shader_import {
namespace {

struct EngineHeaders {
    std::string_view engine;
    std::string_view starts;     ///< How their names start, in lower case.
    std::string_view extension;  ///< Of all of them, where they share one.
    std::string_view advice;
};

constexpr std::string_view unity_advice = "price the .shader file that includes this one";
constexpr std::string_view unreal_advice =
    "price the GLSL that r.DumpShaderDebugInfo=1 writes to Saved/ShaderDebugInfo";
constexpr std::string_view preprocessed_advice = "price the code that its compiler writes";

constexpr std::array<EngineHeaders, 8> engines{{
    {"Unity", "packages/", "", unity_advice},
    {"Unity", "unity hlslsupport. lighting. autolight. terrain speedtree tessellation. ", ".cginc", unity_advice},
    {"Unity", "unity", ".glslinc", unity_advice},
    {"Unreal Engine", "/engine/ /plugin/ /plugins/ /project/", "", unreal_advice},
    {"Unreal Engine", "common. /", ".ush", unreal_advice},
    {"Unreal Engine", "common. /", ".usf", unreal_advice},
    {"ReShade", "reshade", ".fxh", preprocessed_advice},
    {"bgfx", "bgfx_", ".sh", preprocessed_advice},
}};

const EngineHeaders* headers_named(std::string_view name) {
    const std::string path = lower_case(with_forward_slashes(std::string(name)));
    for (const EngineHeaders& headers : engines)
        if (path.ends_with(headers.extension) &&
            std::ranges::any_of(split(headers.starts, ' '),
                                [&](std::string_view start) { return path.starts_with(start); }))
            return &headers;
    return nullptr;
}

}  // namespace

bool is_unity_header(std::string_view name) {
    const EngineHeaders* headers = headers_named(name);
    return headers != nullptr && headers->engine == "Unity" && !headers->extension.empty();
}

InputError missing_include_error(std::string_view name, const Token& at) {
    if (is_network_path(name)) return error_at(at, "an include must be a local file, not a path on another machine");
    if (is_remote(name)) return error_at(at, "an include must be a local file, not a URL");
    if (const EngineHeaders* headers = headers_named(name))
        return {at.where(),
                fmt::format("needs '{}', which {} supplies; {}, or give the header's folder with -I", name,
                            headers->engine, headers->advice),
                ErrorKind::unsupported};
    return error_at(at, fmt::format("cannot find the include '{}' (give its folder with -I)", name));
}

}  // namespace drawcost::inline shader_import
