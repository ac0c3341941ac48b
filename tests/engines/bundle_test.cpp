// The bundles here are written from the format's description, with stored blocks.

#include <cstdint>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <catch2/catch.hpp>
#include <random>

#include "estimator/import/shader/unity/smolv.h"
#include "tests/engines/project.h"

namespace drawcost::test {
namespace {

using Catch::Contains;

std::string little(std::uint64_t number, int size = 4) {
    std::string bytes;
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
    return bytes;
}
std::string big(std::uint64_t number, int size = 4) {
    const std::string bytes = little(number, size);
    return {bytes.rbegin(), bytes.rend()};
}
std::string ended(const std::string& text) { return text + '\0'; }
std::string sized(const std::string& bytes) {
    return little(bytes.size()) + bytes + std::string((4 - bytes.size() % 4) % 4, '\0');
}

/// The type tree of a Texture2D with a name and four numbers.
std::string texture_tree() {
    std::string nodes;
    std::string names;
    const auto add = [&](unsigned level, const std::string& type, const std::string& name, unsigned size) {
        const bool is_array = type == "Array";
        nodes += little(1, 2) + little(level, 1) + little(is_array ? 1 : 0, 1) + little(names.size()) +
                 little(names.size() + type.size() + 1) + little(size) + little(0) + little(is_array ? 0x4000 : 0);
        names += ended(type) + ended(name);
    };
    add(0, "Texture2D", "Base", 0);
    add(1, "string", "m_Name", 0);
    add(2, "Array", "Array", 0);
    add(3, "int", "size", 4);
    add(3, "char", "data", 1);
    for (const char* name : {"m_Width", "m_Height", "m_TextureFormat", "m_MipCount"}) add(1, "int", name, 4);
    return little(nodes.size() / 24) + little(names.size()) + nodes + names;
}

std::string bundle_with_texture(unsigned side, unsigned format) {
    const std::string texture = sized("Rock") + little(side) + little(side) + little(format) + little(1);
    std::string tables = ended("2018.4.0f1") + little(13) + '\1' + little(1) + little(28) + std::string(3 + 16, '\0') +
                         texture_tree() + little(1);
    tables.resize((tables.size() + 3) / 4 * 4);
    tables += little(7, 8) + little(0) + little(texture.size()) + little(0) + little(0) + little(0);
    const std::size_t start = 20 + tables.size();
    const std::string objects =
        big(tables.size()) + big(start + texture.size()) + big(17) + big(start) + big(0) + tables + texture;
    const std::string directory = std::string(16, '\0') + big(1) + big(objects.size()) + big(objects.size()) +
                                  big(0, 2) + big(1) + big(0, 8) + big(objects.size(), 8) + big(4) + ended("CAB-1");
    return ended("UnityFS") + big(6) + ended("5.x.x") + ended("2018.4.0f1") + big(0, 8) + big(directory.size()) +
           big(directory.size()) + big(0x40) + directory + objects;
}

constexpr unsigned rgba32 = 4;
constexpr unsigned astc_4x4 = 48;

TEST_CASE_METHOD(EngineGame, "a bundle's textures are judged as they ship, and repeats are found") {
    write("build/rocks", bundle_with_texture(512, astc_4x4));
    CHECK(shipped("build/rocks") == fmt::format("astc-4x4 {}", 512 * 512));
    CHECK_THAT(check().out, Contains("Checked 1 file: 0 errors, 0 warnings"));
    write("build/cliffs.bundle", bundle_with_texture(512, astc_4x4));
    CHECK_THAT(check().out, Contains("texture 'Rock' (262 kB) is also in cliffs.bundle") && Contains("repeated-asset"));
    write("build/cliffs.bundle", bundle_with_texture(1024, rgba32));
    CHECK_THAT(check().out, Contains("uncompressed-texture") && !Contains("repeated-asset"));
}

TEST_CASE_METHOD(EngineGame, "a bundle that is cut off is a fault, and no changed byte crashes the reader") {
    const std::string whole = bundle_with_texture(64, astc_4x4);
    std::mt19937 random(21);  // NOLINT(*-msc32-c, *-msc51-cpp, *-random-generator-seed): the test must repeat.
    for (int round = 0; round < 60; ++round) {
        CHECK(
            test::run({"texture", write("a.bundle", whole.substr(0, 8 + (random() % (whole.size() - 8))))}).exit_code ==
            2);
        std::string changed = whole;
        changed[random() % whole.size()] = static_cast<char>(random());
        CHECK(test::run({"texture", write("a.bundle", changed)}).exit_code != 1);
    }
}

TEST_CASE_METHOD(EngineGame, "a program of the shader cache is priced with its keywords") {
    const std::string code =
        "#ifdef VERTEX\n#version 300 es\nin vec4 at;\nvoid main() { gl_Position = at; }\n#endif\n#ifdef "
        "FRAGMENT\n#version 300 es\nprecision highp float;\n"
        "uniform sampler2D image;\nout vec4 color;\nvoid main() { color = texture(image, gl_FragCoord.xy); }\n#endif\n";
    const std::string program =
        little(202'012'090) + little(4) + std::string(16, '\0') + little(1) + sized("FOG") + sized(code);
    write("Library/ShaderCache/0/a.bin", little(program.size()) + program);
    const Json shaders = json("shader", "Library/ShaderCache").at("shaders");
    REQUIRE(shaders.size() == 2);
    CHECK(shaders[1].at("keywords") == Json{"FOG"});
    CHECK(shaders[1].at("costs").at(0).at("cycles").at("total").at("texture") == 0.25);
}

TEST_CASE("SMOL-V decodes to the SPIR-V that it stands for") {
    // OpLoad trades its number with 1, and has at least four words: type 7, result 0 + 5, and a pointer 2 before it.
    // Version 1 folds the pointer's sign into its lowest bit, and version 0 does not.
    const auto [version, pointer] = GENERATE(table<unsigned, char>({{0, 2}, {1, 4}}));
    const FileData stream = FileData::from_text("a", "LOMS" + little(version << 24U | 0x10000U) + little(0) +
                                                         little(9) + little(0) + little(36) + "\x01\x07\x0A" + pointer);
    CHECK(unity::decode_smolv(stream) == std::vector<std::uint32_t>{0x07230203, 0x10000, 0, 9, 0, 0x4003D, 7, 5, 3});
}

}  // namespace

}  // namespace drawcost::test
