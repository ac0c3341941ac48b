// Two types of one name link without a word, and then one's inline functions run on the other's objects.

#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <regex>
#include <sstream>

#include "tests/project/sources.h"

namespace drawcost {
namespace {

/// The qualified names of the types that other files can link to. It relies on clang-format, which starts a line with
/// each of them, and with the start and the end of each namespace.
std::vector<std::string> linkable_types(const std::string& code) {
    static const std::regex opening(R"((?:inline )?namespace ?([^{]*?) ?\{.*)");
    static const std::regex type(
        R"((?:struct|class|union|enum|enum class) (?:\[\[.*?\]\] |alignas\(.*?\) |[A-Z_]+ (?=[A-Z]))*(\w+)(?: final)? [:{].*)");
    std::vector<std::string> namespaces;
    std::vector<std::string> types;
    std::istringstream lines(code);
    std::smatch match;
    for (std::string line; std::getline(lines, line);) {
        if (line.empty() || line.starts_with(' ')) continue;
        if (line.starts_with("}  // namespace") && !namespaces.empty()) {
            namespaces.pop_back();
        } else if (std::regex_match(line, match, opening)) {
            namespaces.push_back(match[1]);
        } else if (std::regex_match(line, match, type) && std::ranges::count(namespaces, "") == 0) {
            std::string& name = types.emplace_back();
            for (const std::string& outer : namespaces) name += outer + "::";
            name += match[1];
        }
    }
    return types;
}

}  // namespace

TEST_CASE("the scan for types finds definitions, and not declarations or private types") {
    const std::string code =
        "namespace a::b {\nstruct Declared;\nstruct Plain {\n    struct Inner {};\n};\n"
        "namespace {\nclass Hidden {};\n}  // namespace\ntemplate <class T>\nclass [[nodiscard]] Derived final : "
        "public T {\n};\n"
        "namespace c {\nenum class Kind : int { one };\n}  // namespace c\nclass AN_EXPORT Shown {};\n}  // namespace "
        "a::b\n";
    CHECK(linkable_types(code) ==
          std::vector<std::string>{"a::b::Plain", "a::b::Derived", "a::b::c::Kind", "a::b::Shown"});
}

TEST_CASE("no two files define the same type") {
    std::map<std::string, std::string> homes;
    for (const std::string& file :
         test::sources_in({"models", "estimator", "rules", "library", "tools", "tests/support"})) {
        for (const std::string& type : linkable_types(test::read_file(test::source_path(file)))) {
            INFO(type);
            CHECK(homes.try_emplace(type, file).first->second == file);
        }
    }
    CHECK(homes.at("drawcost::InputError") == "models/base/input_error.h");
}

}  // namespace drawcost
