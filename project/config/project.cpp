#include "project/config/project.h"

#include <algorithm>

#include "base/text/names.h"
#include "project/config/tier_hardware.h"

namespace drawcost::inline projects {
namespace {

template <class T>
void add_once(std::vector<T>& list, const T& item) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

std::vector<std::string> joined(std::vector<std::string> first, const std::vector<std::string>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace

Project::Project(ConfigFile file, const std::vector<std::string>& model_folders, const DeviceOverrides& overrides)
    : file_(std::move(file)), catalog_(joined(model_folders, file_.model_folders()), overrides) {}

const Config& Project::config() const {
    if (!config_) config_ = read_config(file_, catalog_);
    return *config_;
}

std::vector<Tier> Project::tiers(const std::vector<std::string>& names) const {
    if (names.empty()) return tiers();
    std::vector<std::string_view> known;
    for (const Tier& tier : tiers()) known.emplace_back(tier.name);
    std::vector<std::size_t> indices;
    for (const std::string& name : names) add_once(indices, index_of_name("tier", name, known));
    std::vector<Tier> chosen;
    chosen.reserve(indices.size());
    for (const std::size_t index : indices) chosen.push_back(tiers()[index]);
    return chosen;
}

std::vector<const Gpu*> Project::gpus(const std::vector<std::string>& names) const {
    std::vector<const Gpu*> chosen;
    for (const std::string& name : names) add_once(chosen, &catalog_.gpu(name));
    if (names.empty())
        for (const Device* device : devices({})) add_once(chosen, device->gpu);
    return chosen;
}

std::vector<const Device*> Project::devices(const std::vector<std::string>& names) const {
    if (names.empty()) return devices_of(tiers());
    std::vector<const Device*> chosen;
    for (const std::string& name : names) add_once(chosen, &catalog_.device(name));
    return chosen;
}

}  // namespace drawcost::inline projects
