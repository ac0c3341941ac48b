#include "tests/engines/project.h"

#include <stdexcept>

namespace drawcost::test {

std::string tga(int width, int height, int alpha) {
    std::string file(12, '\0');
    file[2] = 2;
    for (const int byte : {width, width >> 8, height, height >> 8, 32, 8}) file += static_cast<char>(byte);
    for (int texel = 0; texel < width * height; ++texel)
        file.append({static_cast<char>(texel), static_cast<char>(texel / 7), 'x', static_cast<char>(alpha)});
    return file;
}

Json EngineGame::json(const std::string& command, const std::string& file, Strings more) const {
    more.insert(more.begin(), {command, path(file), "--format", "json", "--no-cache"});
    const RunResult result = test::run(more);
    if (result.out.empty() || !result.err.empty()) throw std::runtime_error(result.err);
    return Json::parse(result.out);
}

std::string EngineGame::shipped(const std::string& file) const {
    const Json tier = json("texture", file).at("textures").at(0).at("tiers").at(0);
    return tier.at("format").get<std::string>() + ' ' + tier.at("gpu_bytes").dump();
}

std::string EngineGame::kind_of(const std::string& file) const {
    const Json report = json("check", "");
    for (const Json& asset : report.at("assets"))
        if (asset.at("file").get<std::string>().ends_with(file)) return asset.at("kind");
    return "";
}

std::string passes_of(const Json& frame) {
    std::string names;
    for (const Json& pass : frame.at("passes"))
        names += (names.empty() ? "" : ", ") + pass.at("name").get<std::string>();
    return names;
}

int triangles_in(const Json& frame, const std::string& pass) {
    for (const Json& one : frame.at("passes"))
        if (one.at("name") == pass) return one.at("primitives").at("input");
    throw std::runtime_error("no pass is called " + pass);
}

}  // namespace drawcost::test
