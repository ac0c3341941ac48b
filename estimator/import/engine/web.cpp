#include "estimator/import/engine/web.h"

#include <array>
#include <utility>

#include "base/json/json_document.h"
#include "base/text/text.h"

namespace drawcost::inline engines {

std::string_view web_library_in(std::string_view manifest) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> libraries{{
        {"three", "three.js"},
        {"@react-three/fiber", "three.js"},
        {"aframe", "three.js"},
        {"@threlte/core", "three.js"},
        {"@babylonjs/core", "Babylon.js"},
        {"babylonjs", "Babylon.js"},
        {"playcanvas", "PlayCanvas"},
        {"@playcanvas/react", "PlayCanvas"},
    }};
    try {
        const JsonDocument document("package.json", without_byte_order_mark(manifest), true);
        for (const auto& [package, library] : libraries)
            for (const char* list : {"dependencies", "devDependencies", "peerDependencies"})
                if (document.root()[list][package]) return library;
    } catch (const InputError&) {
        return {};  // npm refuses it too, so there is no such project to speak of.
    }
    return {};
}

}  // namespace drawcost::inline engines
