#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "estimator/shader/cost/program.h"

namespace drawcost::shader {

/// What is known of a shader's uniforms, by name. A name may leave out its block.
struct UniformValues {
    const std::map<std::string, double>& given;     ///< By the user.
    const std::map<std::string, double>& defaults;  ///< By the source.

    [[nodiscard]] std::optional<double> given_for(const Program& program, NodeId uniform) const;
    [[nodiscard]] std::optional<double> default_for(const Program& program, NodeId uniform) const;
};

[[nodiscard]] const std::string& uniform_name(const Program& program, NodeId uniform);
[[nodiscard]] bool names_uniform(std::string_view given, std::string_view full_name);

}  // namespace drawcost::shader
