#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace drawcost::inline assets {

/// What a project is made with. `web` is any of the libraries that draw in a browser.
enum class Engine : std::uint8_t { none, godot, unity, web };
inline constexpr std::array<std::string_view, 4> engine_names{"", "Godot", "Unity", "a web engine"};

/// Values that take the place of an engine's own settings, by their names in that engine.
using EngineSettings = std::map<std::string, std::string>;

}  // namespace drawcost::inline assets
