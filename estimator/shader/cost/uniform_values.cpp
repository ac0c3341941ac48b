#include "estimator/shader/cost/uniform_values.h"

namespace drawcost::shader {
namespace {

/// The longest name wins, so that "light.count" can differ from "count".
std::optional<double> look_up(const std::map<std::string, double>& values, std::string name) {
    while (true) {
        if (const auto found = values.find(name); found != values.end()) return found->second;
        const std::size_t dot = name.find('.');
        if (dot == std::string::npos) return std::nullopt;
        name.erase(0, dot + 1);
    }
}

}  // namespace

std::optional<double> UniformValues::given_for(const Program& program, NodeId uniform) const {
    return given.empty() ? std::nullopt : look_up(given, uniform_name(program, uniform));
}

std::optional<double> UniformValues::default_for(const Program& program, NodeId uniform) const {
    const std::vector<double>& initialiser = program.resource_of(uniform).defaults;
    if (const std::uint64_t scalar = program.graph[uniform].imm; scalar < initialiser.size())
        return initialiser[scalar];
    return defaults.empty() ? std::nullopt : look_up(defaults, uniform_name(program, uniform));
}

const std::string& uniform_name(const Program& program, NodeId uniform) {
    static const std::string unnamed = "uniform";
    const ir::Node& node = program.graph[uniform];
    const auto found = program.declarations.uniform_names.find({node.resource, node.imm});
    return found == program.declarations.uniform_names.end() || found->second.empty() ? unnamed : found->second;
}

bool names_uniform(std::string_view given, std::string_view full_name) {
    if (!full_name.ends_with(given)) return false;
    return full_name.size() == given.size() || full_name[full_name.size() - given.size() - 1] == '.';
}

}  // namespace drawcost::shader
