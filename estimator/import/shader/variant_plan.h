#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/shader/shader_file.h"

namespace drawcost::inline shader_import {

struct Variant {
    std::vector<std::string> keywords;
    std::vector<std::string> defines;                ///< The options' and then its own.
    std::map<std::uint32_t, double> specialization;  ///< Likewise.

    void label(ShaderModule& module) const;
};

/// The variants of one file. An axis is left out when the options fix one of its keywords, or when the file `uses`
/// none of them, so that one matrix can serve a whole project. Throws InputError past the limit.
[[nodiscard]] std::vector<Variant> plan_variants(const std::string& file, const ShaderImportOptions& options,
                                                 const std::function<bool(std::string_view keyword)>& uses);

/// For each module, the index of the first that computes the same with the same constants.
[[nodiscard]] std::vector<std::size_t> find_identical(const std::vector<ShaderModule>& modules);

/// The ids of the specialisation constants that a module has.
[[nodiscard]] std::vector<std::uint32_t> constant_ids(const std::vector<std::uint32_t>& spirv);

}  // namespace drawcost::inline shader_import
