#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "base/text/names.h"
#include "project/files/project_tree.h"
#include "rules/facts/target.h"
#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

using Catch::Contains;
using Strings = std::vector<std::string>;

Project project_of(const std::string& text) {
    return {{"game/drawcost.toml", TomlValue::parse(text, "drawcost.toml")}, {}};
}

}  // namespace

TEST_CASE("budgets follow from the device, the resolution and the frame rate") {
    const Project project = project_of(
        "[tiers.one]\ndevices = 'honor-v20'\n[tiers.two]\ndevices = 'honor-v20'\n"
        "budgets = { pixel_cycles = 7, clock_share = 0.5 }");
    const auto target = [&](std::size_t i) {
        const Tier& tier = project.tiers()[i];
        return Target{tier, *tier.devices[0], tier.budgets};
    };
    // 720 MHz, ten cores and 2310x1080 at 60 fps.
    CHECK(target(0).frame_clocks().value == Approx(9.6e6));
    CHECK(target(0).frame_bytes() == Bytes{66'666'667});
    CHECK(target(0).pixel_cycles().value == Approx(96e6 / 2'494'800));
    CHECK(target(0).vertex_cycles().value == Approx(96e6 / 498'960));
    CHECK(target(1).frame_clocks().value == Approx(6e6));
    CHECK(target(1).pixel_cycles() == Cycles{7});
}

TEST_CASE("a preset, the top of the file, the tier and the overrides apply in that order") {
    const Project project = project_of(R"(
        budgets = { bones = 10, texture_samples = 6 }
        shaders = { include = 'lib\glsl', defines = ["A"], assume = { lights.count = 3 } }
        [tiers.low]
        preset = "vrchat-mobile-good"
        defines = { QUALITY = 0, FOG = true }
        budgets = { texture_samples = 2 }
        textures = { max_size = 256, normal = { max_size = 128 } }
        [tiers.high]
        preset = "phone-high"
        [[overrides]]
        paths = ["heroes/", "!extra.glb"]
        tiers = "low"
        budgets = { bones = 99 }
        rules = { too-many-bones = "warning" })");
    const Config& config = project.config();
    const Settings low = config.settings("game/a.glb", config.tiers[0]);
    CHECK(low.budgets.at("model_triangles") == 10'000);
    CHECK(low.budgets.at("bones") == 10);
    CHECK(low.budgets.at("texture_samples") == 2);
    CHECK(low.shader.defines == Strings{"A", "QUALITY=0", "FOG=1"});
    CHECK(low.shader.include_folders == Strings{"game/lib/glsl"});
    CHECK(low.assumed.at("lights.count") == 3);
    CHECK(low.textures[TextureUse::color].max_size == 256);
    CHECK(low.textures[TextureUse::normal].max_size == 128);
    CHECK(low.textures[TextureUse::ui].max_size == 2048);
    CHECK(config.settings("./game/art/heroes/a.glb", config.tiers[0]).budgets.at("bones") == 99);
    CHECK(config.settings("game/heroes/extra.glb", config.tiers[0]).severities.empty());
    CHECK(config.settings("game/heroes/a.glb", config.tiers[1]).budgets.at("bones") == 10);
    CHECK(config.settings_text("game/heroes/a.glb") != config.settings_text("game/a.glb"));
}

TEST_CASE("a fault in drawcost.toml has its line and the nearest right name") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"\nexlude = []", ":2: unknown key 'exlude'; did you mean 'exclude'?"},
        {"[tiers.a]\n\ndevices = ['honor-v2']", ":3: unknown device 'honor-v2'; did you mean 'honor-v20'?"},
        {"[tiers.a]\npreset = 'phone-lo'", ":2: unknown preset 'phone-lo'; did you mean 'phone-low'?"},
        {"[tiers.a]\nfps = 30", ":1: tier 'a' needs 'devices' or a 'preset'"},
        {"[rules]\nfat-vertexes = 'off'", ":2: unknown rule 'fat-vertexes'; did you mean 'fat-vertices'?"},
        {"[rules]\nfat-vertices = 'warnin'", ":2: unknown severity 'warnin'; did you mean 'warning'?"},
        {"[[overrides]]\npaths = 'x'\nbudgets = { bone = 3 }", ":3: unknown key 'bone'; did you mean 'bones'?"},
        {"[[overrides]]\npaths = 'x'\ntiers = ['hihg']", ":3: unknown tier 'hihg'; did you mean 'high'?"},
        {"[budgets]\nclock_share = 80", ":2: 'clock_share' is 80; it must be from 0 to 1"},
        {"[textures]\nformat = 'astc6x6'", "did you mean 'astc-6x6'?"},
    }));
    CHECK_THROWS_WITH(project_of(text).config(), Contains(message));
}

TEST_CASE("every preset loads") {
    const TomlValue presets = TomlValue::load(test::source_path("project/config/presets/presets.toml"));
    for (const TomlValue& preset : presets.members())
        CHECK_NOTHROW(project_of("[tiers.a]\ndevices = 'pixel-6'\npreset = '" + preset.key() + "'").config());
}

TEST_CASE("a fault in the tiers does not stop a command that names its GPU") {
    CHECK(project_of("[tiers.a]\nfsp = 3").gpus({"mali-g52", "MALI-G52"}).size() == 1);
}

TEST_CASE("the files of a folder are those that git does not ignore") {
    const test::TempFolder folder;
    run_git(folder.path(), {"init", "-q"});
    const Strings names{"a", "ab", "b.x", "c d"};
    for (const std::string& first : names)
        for (const std::string& second : names)
            for (const std::string& third : names) folder.write(fmt::format("{}/{}/{}", first, second, third), "");
    const Strings pieces{"a", "ab", "*", "**", "a*", "?b", "*.x", "[a-b]*", "[!a]*", "c\\ d"};
    std::mt19937 random(Catch::rngSeed() + 1);
    const auto patterns = [&] {
        std::string text;
        for (int line = 0; line < 3; ++line) {
            text += Strings{"", "", "!", "/", "!/"}[random() % 5] + pieces[random() % pieces.size()];
            for (auto more = random() % 3; more > 0; --more) text += "/" + pieces[random() % pieces.size()];
            text += Strings{"\n", "/\n", " \r\n"}[random() % 3];
        }
        return text;
    };
    for (int trial = 0; trial < 40; ++trial) {
        INFO(test::read_file(folder.write(".gitignore", patterns()))
             << "and in a:\n"
             << test::read_file(folder.write("a/.gitignore", patterns())));
        const std::string listing =
            run_git(folder.path(), {"ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"});
        std::set<std::string> expected;
        for (const std::string_view file : split(listing, '\0'))
            if (!file.ends_with(".gitignore")) expected.insert(folder.path(file));
        const Snapshot files;
        std::set<std::string> listed;
        ProjectTree tree(files, {});
        for (const ProjectFile& file : tree.list(folder.path())) listed.insert(file.path);
        CHECK(listed == expected);
    }
}

TEST_CASE("init finds include folders, frames and foreign folders, and overwrites nothing") {
    const test::TempFolder folder;
    folder.write("fx/a.frag", "#include <lib/noise.glsl>\n#include \"beside.glsl\"\n");
    for (const char* file : {"fx/beside.glsl", "engine/glsl/lib/noise.glsl", "docs/shot.png", "levels/a.frame.toml"})
        folder.write(file, "");
    CHECK_THAT(test::run({"init", folder.path(), "--preset", "phone-hihg"}).err,
               Contains("did you mean 'phone-high'?"));
    REQUIRE(test::run({"init", folder.path()}).exit_code == 0);
    CHECK_THAT(test::read_file(folder.path("drawcost.toml")), Contains("\ninclude = [\"engine/glsl\"]") &&
                                                                  Contains("\nexclude = [\"docs/\"]") &&
                                                                  Contains("\nframes = [\"levels/a.frame.toml\"]"));
    CHECK(test::run({"init", folder.path()}).exit_code == 2);
}

}  // namespace drawcost
