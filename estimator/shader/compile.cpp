#include <algorithm>

#include "estimator/shader/compiled_shader.h"
#include "estimator/shader/paths.h"
#include "estimator/shader/traits.h"

namespace drawcost::shader {
namespace {

/// Stages link by location where both have one, and otherwise by name.
bool is_read_by(const ShaderTraits& next_stage, const ir::Resource& output, std::uint64_t scalar) {
    return std::ranges::any_of(next_stage.inputs, [&](const InterfaceUse& input) {
        const bool linked =
            input.location >= 0 && output.location >= 0 ? input.location == output.location : input.name == output.name;
        return linked && std::ranges::find(input.scalars, scalar) != input.scalars.end();
    });
}

std::vector<Part> parts_of(Stage stage, const CompilerTraits& traits) {
    if (stage == Stage::vertex && traits.splits_position) return {Part::position, Part::varying};
    if (stage == Stage::vertex && traits.bins_with_position) return {Part::main, Part::position};
    return {Part::main};
}

}  // namespace

CompiledShader compile(const ir::Graph& graph, const ir::Declarations& declarations, const CompilerTraits& traits,
                       Api api, const std::map<std::string, double>& assumed, const ShaderTraits* next_stage) {
    CompiledShader shader{.api = api};
    for (const Part part : parts_of(declarations.stage, traits)) {
        const auto is_root = [&](const ir::Node& node) {
            // Other effects run with the position, which no vertex skips.
            if (node.op != Op::output) return part != Part::varying;
            const ir::Resource& output = declarations.resources[node.resource];
            if (output.role != ir::Role::ordinary) return part != Part::varying;
            return part != Part::position && (!next_stage || is_read_by(*next_stage, output, node.imm));
        };
        Program program(graph, declarations, is_root, traits.max_flattened_size);
        if (part == Part::varying && std::ranges::none_of(program.live, std::identity{})) continue;
        Control control = resolve_control(program, assumed);
        add_traits(program,
                   block_frequencies(program, control, Way::expected, std::vector<double>(program.flow.size())),
                   shader.traits);
        if (!traits.hoists_uniform_work) program.run_uniform_work_in_threads();
        MachineCode code = generate_code(program, traits, api);
        shader.parts.push_back({part, std::move(program), std::move(code), std::move(control)});
    }
    return shader;
}

}  // namespace drawcost::shader
