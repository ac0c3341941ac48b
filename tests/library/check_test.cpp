#include <algorithm>
#include <catch2/catch.hpp>
#include <filesystem>

#include "library/include/drawcost/drawcost.h"
#include "tests/support/game.h"

namespace drawcost {
namespace {

using Catch::Contains;

struct LibraryGame : test::Game {
    Estimator estimator{{.config_file = path("drawcost.toml")}};

    void write_blur(int taps) const { write("blur.frag", test::blur(test::taps(taps))); }
};

const CheckChange& cycles_change(const CheckedFile& file) {
    const auto change = std::ranges::find(file.changes, "cycles", &CheckChange::measure);
    REQUIRE(change != file.changes.end());
    return *change;
}

std::ptrdiff_t entries_in(const std::string& folder) {
    return std::distance(std::filesystem::recursive_directory_iterator(folder), {});
}

}  // namespace

TEST_CASE("the library's check gives costs and findings, and writes only to a cache that it is given") {
    const LibraryGame game;
    game.write_blur(4);
    CHECK(game.estimator.check().passed);

    game.write_blur(8);
    const CheckResult result = game.estimator.check({.tiers = {"phone"}});
    CHECK_FALSE(result.passed);
    REQUIRE(result.files.size() == 1);
    const CheckedFile& file = result.files[0];
    CHECK(file.file == game.path("blur.frag"));
    CHECK(file.kind == "shader");
    CHECK(file.costs.at(0).device == "honor-v20");
    CHECK(file.costs.at(0).figures.at("cycles") == Approx(4));
    CHECK(file.costs.at(0).budgets.at("cycles") == 3);
    const auto finding = std::ranges::find(file.findings, "shader-over-budget", &CheckFinding::rule);
    REQUIRE(finding != file.findings.end());
    CHECK(finding->severity == "error");
    CHECK(finding->tier == "phone");
    CHECK(finding->line == 10);
    CHECK(finding->value == Approx(4));
    CHECK(finding->limit == 3);
    CHECK(entries_in(game.path()) == 2);

    CHECK_FALSE(game.estimator.check({.cache_folder = game.cache.path()}).passed);
    CHECK(entries_in(game.cache.path()) > 0);
}

TEST_CASE("the library's check lists faults and what it cannot price") {
    const LibraryGame game;
    game.write("water.shadergraph", "{}");
    const CheckResult unpriced = game.estimator.check();
    CHECK(unpriced.passed);
    REQUIRE(unpriced.unpriced.size() == 1);
    CHECK(unpriced.unpriced[0].file == game.path("water.shadergraph"));

    const std::string bad = game.write("bad.frag", "#version 450\n\nvoid main() { oops; }\n");
    const CheckResult broken = game.estimator.check({.paths = {bad}});
    CHECK_FALSE(broken.passed);
    CHECK(broken.unpriced.empty());
    REQUIRE(broken.faults.size() == 1);
    CHECK(broken.faults[0].file == bad);
    CHECK(broken.faults[0].line == 3);
}

TEST_CASE("the library records a baseline that the command reads, and compares with it") {
    const LibraryGame game;
    game.write_blur(8);
    CHECK_THROWS_WITH(game.estimator.diff(), Contains("no such file"));
    const CheckResult recorded = game.estimator.check({}, {.baseline = BaselineUse::update});
    CHECK(recorded.passed);
    CHECK(recorded.updated_baselines == test::Strings{game.path("drawcost-baseline.json")});
    CHECK(recorded.files.at(0).accepted_findings > 0);
    CHECK(game.check().exit_code == 0);
    CHECK_FALSE(game.estimator.check({}, {.baseline = BaselineUse::ignore}).passed);

    game.write_blur(12);
    CHECK_FALSE(game.estimator.check().passed);
    const CheckResult diff = game.estimator.diff();
    CHECK(diff.passed);
    const CheckChange& change = cycles_change(diff.files.at(0));
    CHECK(change.before.value() == Approx(4));
    CHECK(change.after.value() == Approx(6));
    CHECK(change.origin == "asset");
}

TEST_CASE("the library checks what is staged, and compares with a revision") {
    const LibraryGame game;
    game.write_blur(2);
    game.commit();
    game.write_blur(8);
    game.git({"add", "-A"});
    game.write_blur(4);
    CHECK(game.estimator.check().passed);
    const CheckResult staged = game.estimator.check({}, {.staged = true});
    CHECK_FALSE(staged.passed);
    CHECK(staged.files.at(0).costs.at(0).figures.at("cycles") == Approx(4));

    const CheckResult diff = game.estimator.diff({}, "HEAD");
    const CheckChange& change = cycles_change(diff.files.at(0));
    CHECK(change.before.value() == Approx(1));
    CHECK(change.after.value() == Approx(2));
}

TEST_CASE("the library refuses a check that would mislead") {
    const LibraryGame game;
    game.write_blur(2);
    const Estimator& estimator = game.estimator;
    CHECK_THROWS_AS(estimator.check({.tiers = {"ultra"}}), Error);
    CHECK_THROWS_WITH(estimator.check({.tiers = {"phone"}}, {.baseline = BaselineUse::update}), Contains("every tier"));
    CHECK_THROWS_WITH(estimator.check({.baseline_file = "a.json"}, {.baseline = BaselineUse::ignore}),
                      Contains("cannot go with"));
    CHECK_THROWS_WITH(estimator.diff({.baseline_file = "a.json"}, "HEAD"), Contains("not both"));
    CHECK_THROWS_WITH(Estimator({.config_file = game.write("other.toml", "exclude = []\n")}).check(),
                      Contains("nearest"));
}

TEST_CASE("the library describes the rules") {
    const std::vector<RuleDescription> rules = Estimator::rules();
    const auto bones = std::ranges::find(rules, "too-many-bones", &RuleDescription::name);
    REQUIRE(bones != rules.end());
    CHECK(bones->group == "mesh");
    CHECK(bones->severity == "error");
    CHECK(bones->budgets.at("bones") == 150);
    CHECK_THAT(bones->when, Contains("`bones`"));
}

}  // namespace drawcost
