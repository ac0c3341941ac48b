#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "tests/support/game.h"

namespace drawcost::test {

using Json = nlohmann::json;

/// An image whose texels differ, so that no rule takes it for one colour.
[[nodiscard]] std::string tga(int width, int height, int alpha = 255);

/// A game with one tier, of one phone.
struct EngineGame : Game {
    EngineGame() { write("drawcost.toml", "[tiers.phone]\ndevices = 'pixel-6'\nresolution = '320x180'\n"); }

    /// Runs a command on one file, and reads its JSON.
    [[nodiscard]] Json json(const std::string& command, const std::string& file, Strings more = {}) const;
    /// As "FORMAT BYTES".
    [[nodiscard]] std::string shipped(const std::string& file) const;
    [[nodiscard]] Json frame(const std::string& file) const { return json("frame", file).at("frames").at(0); }
    /// What `check` takes the file for.
    [[nodiscard]] std::string kind_of(const std::string& file) const;
};

/// The names of a frame's passes, with commas between.
[[nodiscard]] std::string passes_of(const Json& frame);
[[nodiscard]] int triangles_in(const Json& frame, const std::string& pass);

}  // namespace drawcost::test
