#include "models/instruction_set.h"

namespace drawcost {
namespace {

CompilerTraits read_compiler(FactReader& facts) {
    const auto lanes = [&](std::string_view key) { return static_cast<int>(facts.at(key).integer(1, 16)); };
    return {.has_16_bit = facts.flag("compiler.has_16_bit"),
            .mediump_is_16_bit = facts.flag("compiler.mediump_is_16_bit"),
            .lanes_32_bit = lanes("compiler.lanes_32_bit"),
            .lanes_16_bit = lanes("compiler.lanes_16_bit"),
            .has_dot_product = facts.flag("compiler.has_dot_product"),
            .widens_sources = facts.flag("compiler.widens_sources"),
            .clamps_at_zero = facts.flag("compiler.clamps_at_zero"),
            .select_compares = facts.flag("compiler.select_compares"),
            .branch_compares = facts.flag("compiler.branch_compares"),
            .compare_combines = facts.flag("compiler.compare_combines"),
            .bitwise_shifts = facts.flag("compiler.bitwise_shifts"),
            .exp2_scales = facts.flag("compiler.exp2_scales"),
            .chains_two_products = facts.flag("compiler.chains_two_products"),
            .widens_coordinates = facts.flag("compiler.widens_coordinates"),
            .splits_position = facts.flag("compiler.splits_position"),
            .uniform_words = facts.count("compiler.uniform_words", 0),
            .max_unrolled_trips = static_cast<int>(facts.at("compiler.max_unrolled_trips").integer(0, 4096)),
            .max_unrolled_size = facts.count("compiler.max_unrolled_size", 0),
            .max_flattened_size = static_cast<int>(facts.at("compiler.max_flattened_size").integer(0, 256)),
            .max_selected_array = static_cast<int>(facts.at("compiler.max_selected_array").integer(4, 256))};
}

Work read_cost(const TomlValue& table, const std::vector<std::string>& pipes) {
    std::vector<std::string> keys = pipes;
    keys.insert(keys.end(), {"load_store", "varying", "texture", "messages"});
    table.allow_keys(keys);
    const auto amount = [&](const std::string& key) {
        const TomlValue* value = table.find(key);
        return value ? value->number(0, 1e4) : 0;
    };
    Work work;
    for (std::size_t pipe = 0; pipe < pipes.size(); ++pipe)
        work[Work::arithmetic_instructions] += work[pipe] = amount(pipes[pipe]);
    work[Work::load_store] = amount("load_store");
    work[Work::varying] = amount("varying");
    work[Work::texture] = amount("texture");
    work[Work::all_instructions] = work[Work::arithmetic_instructions] + amount("messages");
    return work;
}

}  // namespace

InstructionSet read_instruction_set(FactReader& facts) {
    const TomlValue& pipes = facts.at("arithmetic.pipes");
    InstructionSet set{.compiler = read_compiler(facts), .pipes = pipes.strings()};
    if (set.pipes.empty() || set.pipes.size() > max_arithmetic_pipes) pipes.fail("'pipes' needs one to four names");
    for (std::size_t kind = 0; kind < instruction_class_names.size(); ++kind) {
        const std::string key = "instructions." + std::string(instruction_class_names.at(kind));
        auto& [wide, narrow] = set.costs.at(kind);
        wide = read_cost(facts.at(key), set.pipes);
        if (static_cast<InstructionClass>(kind) == InstructionClass::sample) wide[Work::samples] = 1;
        const TomlValue* own = facts.find(key + "_16");
        narrow = own ? read_cost(*own, set.pipes) : wide;
        narrow[Work::samples] = wide[Work::samples];
    }
    return set;
}

}  // namespace drawcost
