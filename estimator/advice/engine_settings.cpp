#include "estimator/advice/engine_settings.h"

#include <algorithm>
#include <array>
#include <string_view>

#include <fmt/format.h>

namespace drawcost::advice {
namespace {

/// Where each engine has a kind of fix. A kind that is not listed, or whose place is empty, cannot be made there.
struct Setting {
    std::string_view kind;
    std::string_view godot;
    std::string_view unity;
};

constexpr std::array settings{
    Setting{"mediump", "in the shader's code", "with half in the shader's code"},
    Setting{"fewer-samples", "in the shader's code, or with its material's values",
            "in the shader's code, or with its material's values"},
    Setting{"compress-texture", "Import > Compress > Mode", "Import Settings > Compression"},
    Setting{"add-mips", "Import > Mipmaps > Generate", "Import Settings > Generate Mipmaps"},
    Setting{"drop-mips", "Import > Process > Size Limit", "Import Settings > Max Size"},
    Setting{"anisotropy", "Project Settings > Rendering > Textures > Anisotropic Filtering Level",
            "Quality > Anisotropic Textures"},
    Setting{"bilinear", "Project Settings > Rendering > Textures > Use Nearest Mipmap Filter",
            "Import Settings > Filter Mode"},
    Setting{"quantize", "", "Player > Vertex Compression"},
    Setting{"lod", "the node's LOD Bias", "an LOD Group"},
    Setting{"attachment-format", "Project Settings > Rendering > Viewport > HDR 2D", "the URP asset's HDR Precision"},
    Setting{"msaa", "Project Settings > Rendering > Anti Aliasing > MSAA 3D",
            "Anti Aliasing, in the URP asset or the quality level"},
    Setting{"render-scale", "Project Settings > Rendering > Scaling 3D > Scale", "the URP asset's Render Scale"},
};

}  // namespace

void put_in_engine_terms(Engine engine, Fixes& fixes) {
    if (engine != Engine::godot && engine != Engine::unity) return;
    const auto place_of = [engine](const Fix& fix) {
        const auto* setting = std::ranges::find(settings, fix.words.kind, &Setting::kind);
        if (setting == settings.end() || fix.words.subject.starts_with("engine:")) return std::string_view();
        return engine == Engine::godot ? setting->godot : setting->unity;
    };
    std::erase_if(fixes, [&](const Fix& fix) { return place_of(fix).empty(); });
    for (Fix& fix : fixes) fix.words.action += fmt::format(" ({})", place_of(fix));
}

}  // namespace drawcost::advice
