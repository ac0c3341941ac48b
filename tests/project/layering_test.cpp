#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <sstream>

#include "estimator/platform/find_files.h"
#include "tests/support/files.h"

namespace drawcost {
namespace {

/// Each folder, and those directly below it in the order of dependencies.
const std::map<std::string, std::vector<std::string>> layers{
    {"models/base/", {}},
    {"models/", {"models/base/"}},
    {"estimator/platform/", {"models/"}},
    {"estimator/asset/", {"estimator/platform/"}},
    {"estimator/ir/", {"estimator/asset/"}},
    {"estimator/import/", {"estimator/asset/"}},
    {"estimator/lower/", {"estimator/ir/"}},
    {"estimator/shader/", {"estimator/ir/"}},
    {"estimator/mesh/", {"estimator/asset/"}},
    {"estimator/frame/", {"estimator/shader/"}},
    {"estimator/advice/", {"estimator/import/", "estimator/mesh/", "estimator/frame/"}},
    {"estimator/", {"estimator/lower/", "estimator/advice/"}},
    {"rules/", {"estimator/"}},
    {"tools/report/", {"rules/"}},
    {"tools/", {"tools/report/"}},
};

std::string layer_of(const std::string& path) {
    std::string longest;
    for (const auto& [folder, below] : layers)
        if (path.starts_with(folder) && folder.size() > longest.size()) longest = folder;
    return longest;
}

bool may_use(const std::string& user, const std::string& used) {
    return user == used ||
           std::ranges::any_of(layers.at(user), [&](const std::string& below) { return may_use(below, used); });
}

}  // namespace

TEST_CASE("includes run one way") {
    const auto is_code = [](const std::string& path) { return path.ends_with(".h") || path.ends_with(".cpp"); };
    const std::string root = test::source_path("");
    const auto files = find_files({root + "models", root + "estimator", root + "rules", root + "tools"}, is_code);
    REQUIRE(files.size() > 20);
    for (const FoundFile& file : files) {
        const std::string name = file.path.substr(root.size());
        std::istringstream text(test::read_file(file.path));
        constexpr std::string_view directive = "#include \"";
        for (std::string line; std::getline(text, line);) {
            if (!line.starts_with(directive)) continue;
            INFO(name << ": " << line);
            CHECK(may_use(layer_of(name), layer_of(line.substr(directive.size()))));
        }
    }
}

}  // namespace drawcost
