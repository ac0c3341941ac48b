#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <sstream>

#include "tests/project/sources.h"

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
    {"library/include/", {}},
    {"library/", {"rules/", "library/include/"}},
    {"tools/report/", {"rules/"}},
    {"tools/", {"tools/report/", "library/"}},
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
    const auto names = test::sources_in({"models", "estimator", "rules", "library", "tools"});
    REQUIRE(names.size() > 20);
    for (const std::string& name : names) {
        std::istringstream text(test::read_file(test::source_path(name)));
        constexpr std::string_view directive = "#include \"";
        for (std::string line; std::getline(text, line);) {
            if (!line.starts_with(directive)) continue;
            INFO(name << ": " << line);
            CHECK(may_use(layer_of(name), layer_of(line.substr(directive.size()))));
        }
    }
}

TEST_CASE("only estimator/platform/posix includes the operating system's headers") {
    for (const std::string& name :
         test::sources_in({"models", "estimator", "rules", "library", "tools/cli", "tools/report"})) {
        if (name.starts_with("estimator/platform/posix/")) continue;
        const std::string text = test::read_file(test::source_path(name));
        for (const char* header : {"<sys/", "<linux/", "<unistd.h>", "<fcntl.h>", "<dirent.h>", "<pthread.h>",
                                   "<malloc.h>", "<windows.h>"}) {
            INFO(name << " includes " << header);
            CHECK(text.find(std::string("#include ") + header) == std::string::npos);
        }
    }
}

}  // namespace drawcost
