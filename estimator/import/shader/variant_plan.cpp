#include "estimator/import/shader/variant_plan.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "estimator/import/shader/spirv/debug_info.h"

namespace drawcost::inline shader_import {

void Variant::label(ShaderModule& module) const {
    module.keywords.insert(module.keywords.end(), keywords.begin(), keywords.end());
    module.specialization = specialization;
}

std::vector<Variant> plan_variants(const std::string& file, const ShaderImportOptions& options,
                                   const std::function<bool(std::string_view)>& uses) {
    const auto is_fixed = [&](const std::string& keyword) {
        if (const auto constant = keyword_constant(keyword)) return options.specialization.contains(constant->first);
        return std::ranges::find(options.defines, keyword_name(keyword), keyword_name) != options.defines.end();
    };
    const auto is_used = [&](const std::string& keyword) { return !keyword.empty() && uses(keyword); };
    VariantMatrix matrix = options.variants;
    std::erase_if(matrix.axes, [&](const VariantAxis& axis) {
        return std::ranges::any_of(axis.keywords, is_fixed) || std::ranges::none_of(axis.keywords, is_used);
    });

    std::vector<Variant> variants;
    for (std::vector<std::string>& keywords : matrix.expand(file)) {
        Variant& variant = variants.emplace_back(Variant{std::move(keywords), options.defines, options.specialization});
        for (const std::string& keyword : variant.keywords) {
            if (const auto constant = keyword_constant(keyword))
                variant.specialization.insert(*constant);
            else
                variant.defines.push_back(keyword);
        }
    }
    return variants;
}

std::vector<std::uint32_t> constant_ids(const std::vector<std::uint32_t>& spirv) {
    std::vector<std::uint32_t> ids;
    for (const SpirvInstruction& instruction : instructions_of(spirv))
        if (instruction.op() == SpvOpDecorate && instruction[2] == SpvDecorationSpecId) ids.push_back(instruction[3]);
    return ids;
}

std::vector<std::size_t> find_identical(const std::vector<ShaderModule>& modules) {
    if (modules.size() == 1) return {0};
    using Identity = std::tuple<std::size_t, Stage, std::string, Api, std::map<std::uint32_t, double>,
                                std::map<std::string, double>>;
    std::unordered_map<std::string, std::size_t> code_numbers;
    std::map<Identity, std::size_t> first;
    std::vector<std::size_t> indices;
    for (const ShaderModule& module : modules) {
        const std::size_t code = code_numbers.try_emplace(without_lines(module.spirv), indices.size()).first->second;
        Identity identity{code, module.stage, module.entry_point, module.api, {}, module.uniform_defaults};
        for (const std::uint32_t id : constant_ids(module.spirv))
            if (const auto set = module.specialization.find(id); set != module.specialization.end())
                std::get<4>(identity).insert(*set);
        indices.push_back(first.try_emplace(std::move(identity), indices.size()).first->second);
    }
    return indices;
}

}  // namespace drawcost::inline shader_import
