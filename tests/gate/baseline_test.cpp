// A baseline follows its asset, or says that it could not.

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <random>
#include <regex>

#include "tests/support/game.h"

namespace drawcost::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    REQUIRE_THAT(text, Contains(from));
    return text.replace(text.find(from), from.size(), to);
}

/// A model under which a sample takes `cycles`, where the built-in one takes a half.
struct Upgrade : TempFolder {
    explicit Upgrade(double cycles) {
        write("gpus/mali-g76.toml", fmt::format("[core]\nsamples_per_clock = {}", 1 / cycles));
    }
};

}  // namespace

// Mali-G52 filters two samples a clock too.
TEST_CASE_METHOD(Game, "a more expensive asset fails against a baseline of the first release") {
    const auto [name, message] = GENERATE(table<std::string, std::string>({
        {"early-return", "cycles on the longest path rose from 8.00 to 1"},
        {"loop-and", "rose from 4.00 to "},
        {"moved-folder", "cycles rose from 1.00 to 6.00; the baseline of "},
        {"entry-renamed", "fragment PSMain: cycles rose from 2.00 to 6.00"},
        {"tier-renamed", "cycles rose from 1.00 to 3.00"},
        {"device-changed", "cycles rose from 1.00 to 4.00"},
        {"lost-main", "b.glsl: error: has a cost in the baseline, and now has no entry point"},
    }));
    INFO(name);
    copy_case(name);
    const RunResult result = check();
    CHECK(result.exit_code == 1);
    CHECK_THAT(result.out, Contains(message) && !Contains("y.frag: error"));
    record();
}

TEST_CASE_METHOD(Game, "the longest path is held to the budget too") {
    write("a.frag",
          replaced(blur(taps(8) + "layout(binding = 1) uniform U { int mode; };"), "    for",
                   "    if (mode == 1) { color = at; return; }\n    if (mode == 2) { color = -at; return; }\n    for"));
    CHECK_THAT(check().out,
               Contains("error: 4.0 cycles a pixel on its longest path, mostly texture; the budget is 3.0"));
    configure("shaders.assume = { mode = 1 }");
    CHECK(check().exit_code == 0);
}

TEST_CASE_METHOD(Game, "a file that is renamed and edited at once is compared, or said not to be") {
    write("soft.frag", blur(taps(2)));
    write("kept.frag", blur(taps(1)));
    record();
    const bool in_git = GENERATE(false, true);
    if (in_git) commit();
    fs::remove(path("soft.frag"));
    write("fx/smooth.frag", blur(taps(6)));
    const RunResult result = check();
    CHECK(result.exit_code == (in_git ? 1 : 0));
    CHECK_THAT(result.out, Contains("soft.frag") && Contains("cycles rose from 1.00 to 3.00") &&
                               Contains(in_git ? "[cost-regression]" : "[baseline-not-applied]"));
    if (!in_git) return;
    CHECK_THAT(run({"diff", "HEAD", path()}).out, Contains("+200.0%") && !Contains("removed"));
    git({"add", "-A"});
    CHECK(check({"--staged"}).exit_code == 1);
    commit();
    CHECK(check().exit_code == 1);
}

TEST_CASE_METHOD(Game, "a new file is not suspected of being one that has only moved") {
    write("a/one.frag", blur(taps(2)));
    record();
    move("a/one.frag", "b/two.frag");
    write("new.frag", blur(taps(6)));
    CHECK_THAT(check().out,
               Contains("Checked 2 files: 0 errors, 0 warnings. Only budgets hold 1 file that the baseline lacks"));
}

TEST_CASE_METHOD(Game, "a texture is followed by the id that its engine gave it") {
    const auto meta = [](int size) {
        return fmt::format("fileFormatVersion: 2\nguid: 12ab\nTextureImporter:\n  maxTextureSize: {}\n", size);
    };
    write("wall.png", read_file(source_path("tests/cases/gate/mip-advice/sprite.png")));
    write("wall.png.meta", meta(64));
    record();
    commit();
    move("wall.png", "art/bricks.png");
    fs::remove(path("wall.png.meta"));
    write("art/bricks.png.meta", meta(512));
    CHECK_THAT(check().out, Contains("bricks.png: error: texture bytes rose"));
}

TEST_CASE_METHOD(Game, "accepted findings follow a renamed tier and a renamed entry point") {
    const auto effect = [](const char* entry) {
        return fmt::format(
            "Texture2D t; SamplerState s;\nfloat4 {}(float4 at : TEXCOORD0) : SV_Target {{\n"
            "for (int i = 0; i < 8; ++i) at = t.Sample(s, at.xy);\nreturn at; }}\n",
            entry);
    };
    write("a.hlsl", effect("main"));
    record();
    write("a.hlsl", effect("Blur"));
    write("drawcost.toml", replaced(read_file(path("drawcost.toml")), "tiers.phone", "tiers.handset"));
    CHECK(check().out == "Checked 1 file: 0 errors, 0 warnings. The baseline accepts 1 finding.\n");
}

TEST_CASE_METHOD(Game, "a baseline that cannot apply never passes in silence") {
    write("a.frag", blur(taps(2)));
    SECTION("its file is missing") {
        configure("baseline.file = 'costs.json'");
        CHECK_THAT(check().err, Contains("costs.json: no such file"));
        CHECK(check().exit_code == 2);
        record();
    }
    SECTION("its device is no longer known") {
        record();
        write("drawcost-baseline.json", replaced(read_file(path("drawcost-baseline.json")), "honor-v20", "retired"));
        write("a.frag", blur(taps(6)));
        CHECK_THAT(check().out, Contains("[baseline-not-applied]"));
    }
}

TEST_CASE_METHOD(Game, "taking a finding's own advice passes") {
    copy_case("mip-advice");
    CHECK(check().exit_code == 0);

    const std::string with_mips = read_file(path("sprite.png.import"));
    const std::string without_mips = replaced(with_mips, "generate=true", "generate=false");
    write("sprite.png.import", without_mips);
    write("a.mtl", "newmtl a\nmap_Kd sprite.png\n");
    write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
    record();
    write("sprite.png.import", with_mips);
    CHECK_THAT(check().out, Contains("0 errors, 0 warnings") && Contains("raised the costs of 2 files"));
    CHECK(run({"check", path("a.obj")}).exit_code == 0);
    CHECK_THAT(run({"diff", path()}).out, Contains("+33.3%") && Contains("advice"));

    // A finding that is only silenced excuses nothing.
    write("drawcost.toml", "rules = { wrong-mipmaps = 'off' }\n" + read_file(path("drawcost.toml")));
    CHECK(check().exit_code == 1);
}

TEST_CASE_METHOD(Game, "a loop's bound may be gained and not lost, and a fix excuses only its own commit") {
    write("drawcost.toml", "[tiers.phone]\ndevices = 'honor-v20'\n");
    const auto loop_to = [&](const std::string& bound) {
        write("a.frag", blur("#define TAPS " + bound + "\nlayout(binding = 1) uniform U { int n; };"));
    };
    SECTION("a bound is lost") {
        loop_to(GENERATE("min(n, 64)", "64"));
        record();
        loop_to("n");
        CHECK_THAT(check().out, Contains("error: fragment: unbounded loops rose from 0 to 1"));
    }
    SECTION("a bound is gained") {
        loop_to("n");
        record();
        commit();
        loop_to("min(n, 16)");
        CHECK(check().exit_code == 0);
        loop_to("12");
        CHECK(check().exit_code == 0);
        commit();
        loop_to("30");
        CHECK_THAT(check().out, Contains("error: fragment: cycles rose from 6.00 to 15.00"));
        commit();
        CHECK(check().exit_code == 1);
    }
}

TEST_CASE_METHOD(Game, "a loop that ends on a flag is held to its limit") {
    const auto march = [&](int steps) {
        write("a.frag", replaced(blur(taps(steps)), "for (int i = 0; i < TAPS; ++i) at = texture(image, at.xy);",
                                 "int i = 0; bool done = false;\nwhile (!done) { at = texture(image, at.xy);\n"
                                 "if (++i >= TAPS) done = true;\nif (at.a > 0.9) done = true; }"));
    };
    march(20);
    record();
    march(2000);
    CHECK_THAT(check().out, Contains("cycles on the longest path rose from 10.00 to 1000.00"));
}

TEST_CASE_METHOD(Game, "a folder that becomes a project keeps its entries") {
    write("tools/a.frag", blur(taps(2)));
    record();
    write("tools/drawcost.toml", read_file(path("drawcost.toml")));
    write("tools/a.frag", blur(taps(6)));
    CHECK_THAT(check().out, Contains("cycles rose from 1.00 to 3.00"));
    CHECK_THAT(run({"diff", path()}).out, Contains("+200.0%"));
    record();
}

TEST_CASE_METHOD(Game, "the hook says when the baseline's changes are not staged") {
    write("a.frag", blur(taps(2)));
    record();
    commit();
    write("a.frag", blur(taps(6)));
    git({"add", "-A"});
    record();
    CHECK_THAT(check({"--staged"}).err, Contains("drawcost-baseline.json has changes that are not staged"));
}

TEST_CASE_METHOD(Game, "an upgrade neither fails an innocent edit nor hides a rise") {
    write("drawcost.toml", "[tiers.phone]\ndevices = 'honor-v20'\n");
    write("taps.h", taps(4));
    write("a.frag", blur("#include \"taps.h\""));
    const Upgrade slower(1);
    const Strings upgraded{"--models", slower.path()};

    SECTION("a model that doubles the figures") {
        record();
        commit();
        write("taps.h", taps(4) + "// Softer\n");
        const bool is_committed = GENERATE(false, true);
        if (is_committed) commit();
        CHECK(check(upgraded).out == "Checked 1 file: 0 errors, 0 warnings.\n");
        write("drawcost.toml", "rules = { register-spill = 'off' }\n" + read_file(path("drawcost.toml")));
        CHECK(check(upgraded).exit_code == 0);
    }
    SECTION("a model that halves them") {
        REQUIRE(check({"--update-baseline", "--models", slower.path()}).exit_code == 0);
        write("taps.h", taps(6));
        CHECK_THAT(check().out, Contains("may hide a rise"));
        write("taps.h", taps(4));
        commit();
        write("taps.h", taps(6));
        git({"add", "-A"});
        CHECK_THAT(check().out, Contains("error: fragment: cycles rose from 2.00 to 3.00"));
        CHECK(check({"--staged"}).out == check().out);
    }
    SECTION("a baseline that was committed after a later edit") {
        commit();
        record();
        write("taps.h", taps(3));
        commit();
        write("taps.h", taps(5));
        CHECK_THAT(check(upgraded).out, Contains("cycles rose from 4.00 to 5.00"));
    }
    SECTION("a baseline from a checkout with other line endings") {
        write("taps.h", "#define TAPS 4\r\n");
        write("a.frag", std::regex_replace(read_file(path("a.frag")), std::regex("\n"), "\r\n"));
        record();
        write("taps.h", taps(4));
        write("a.frag", blur("#include \"taps.h\""));
        CHECK_THAT(check(upgraded).out, Contains("0 errors, 0 warnings. A new drawcost model moved"));
    }
    SECTION("a file that the earlier release did not read") {
        record();
        write("b.frag", blur(taps(200)));
        commit();
        CHECK(check(upgraded).exit_code == 0);
        move("b.frag", "fx/b.frag");
        CHECK(check(upgraded).exit_code == 0);
        write("fx/b.frag", blur(taps(300)));
        CHECK_THAT(check(upgraded).out, Contains("cycles rose from 200.00 to 300.00"));
    }
}

TEST_CASE_METHOD(Game, "a merge conflict in the baseline is named, and recording anew resolves it") {
    copy_case("baseline-conflict");
    const RunResult result = check();
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, Contains("drawcost-baseline.json:5: has a merge conflict") && Contains("--update-baseline"));
    CHECK(run({"check", path("a.frag"), "--update-baseline"}).exit_code == 0);
    CHECK_THAT(read_file(path("drawcost-baseline.json")), Contains("b.frag") && !Contains("<<<"));
    CHECK(check().exit_code == 0);
}

TEST_CASE_METHOD(Game, "the baselines of branches that touch different assets merge") {
    constexpr std::size_t count = 5;
    // A file's taps, or 0 for none. Eight are over budget, and so give a finding.
    using State = std::array<int, count>;
    const auto baseline_of = [&](const State& state, const char* name) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::string file = fmt::format("{}.frag", i);
            fs::remove(path(file));
            if (state.at(i) > 0) write(file, blur(taps(state.at(i))));
        }
        record();
        return cache.write(name, read_file(path("drawcost-baseline.json")));
    };
    write("2a.frag", blur(taps(1)));
    std::mt19937 random(Catch::rngSeed() + 7);
    for (int trial = 0; trial < 25; ++trial) {
        // Git's own merge of lines can take edits; entries that come and go side by side need the driver.
        const bool only_edits = trial % 2 == 0;
        const auto any = [&] { return std::array{2, 4, 8, 0}.at(random() % (only_edits ? 3 : 4)); };
        State base;
        std::ranges::generate(base, any);
        State ours = base;
        State theirs = base;
        State both = base;
        for (std::size_t i = 0; i < count; ++i) both.at(i) = (random() % 2 == 0 ? ours : theirs).at(i) = any();
        const Strings files{baseline_of(base, "base"), baseline_of(ours, "ours"), baseline_of(theirs, "theirs")};
        const std::string expected = read_file(baseline_of(both, "both"));
        if (only_edits) CHECK(git({"merge-file", "-p", files[1], files[0], files[2]}) == expected);
        CHECK(test::run({"merge", "--baselines", files[0], files[1], files[2]}).exit_code == 0);
        CHECK(read_file(files[1]) == expected);
    }
    CHECK(test::run(
              {"merge", "--baselines", baseline_of({2}, "base"), baseline_of({4}, "ours"), baseline_of({6}, "theirs")})
              .exit_code == 1);
}

}  // namespace drawcost::test
