#include "estimator/import/model/lod_names.h"

#include <map>
#include <optional>

#include "base/text/names.h"
#include "base/text/text.h"

namespace drawcost::inline importers {
namespace {

constexpr std::string_view separators = "_-. ";

struct LodName {
    std::string object;  ///< The name without its "_LOD2".
    unsigned level = 0;
};

std::optional<LodName> split(const std::string& name) {
    const std::size_t start = lower_case(name).rfind("lod");
    if (start == std::string::npos) return std::nullopt;
    const bool separated = start > 0 && separators.find(name[start - 1]) != std::string_view::npos;
    if (start > 0 && !separated && name[start] != 'L') return std::nullopt;  // "Clod1" is not one.

    std::string_view rest = std::string_view(name).substr(start + 3);
    if (rest.find_first_of(separators) == 0) rest.remove_prefix(1);
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    const auto level = to_number<unsigned>(digits);
    if (!level) return std::nullopt;
    return LodName{name.substr(0, separated ? start - 1 : start).append(rest.substr(digits.size())), *level};
}

}  // namespace

bool has_lod_suffix(const std::string& name) { return split(name).has_value(); }

std::vector<NamedLods> find_named_lods(std::span<const std::string> names) {
    std::map<std::string, std::map<unsigned, std::vector<std::size_t>>> objects;
    for (std::size_t index = 0; index < names.size(); ++index)
        if (const std::optional<LodName> lod = split(names[index])) objects[lod->object][lod->level].push_back(index);
    if (objects.empty()) return {};

    std::map<std::string, std::vector<std::size_t>> plain;
    for (std::size_t index = 0; index < names.size(); ++index)
        if (!names[index].empty() && objects.contains(names[index]) && !has_lod_suffix(names[index]))
            plain[names[index]].push_back(index);

    std::vector<NamedLods> chains;
    for (auto& [object, levels] : objects) {
        if (plain.contains(object)) levels.try_emplace(0, plain[object]);
        if (levels.size() < 2) continue;
        chains.push_back({object});
        for (auto& [level, members] : levels) chains.back().levels.push_back(std::move(members));
    }
    return chains;
}

}  // namespace drawcost::inline importers
