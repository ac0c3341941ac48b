#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/shader/unity/editor.h"
#include "estimator/import/shader/unity/shader_lab.h"

namespace drawcost::unity {

/// A pass that the pipeline draws with, and what its pragmas say.
struct DrawnPass {
    const LabPass* pass = nullptr;
    std::string name;
    std::vector<TokenSpan> includes;  ///< The blocks that go before its program.
    std::vector<TokenSpan> pragmas;

    /// The words after the last `#pragma NAME`.
    [[nodiscard]] std::optional<std::vector<std::string>> pragma(std::string_view wanted) const;
};

struct ChosenSubShader {
    const LabSubShader* sub_shader = nullptr;
    std::vector<DrawnPass> passes;
};

/// The first that is for the project's pipeline and API, or else the first of all. Throws InputError.
[[nodiscard]] ChosenSubShader choose_sub_shader(const ShaderLab& lab, const ShaderSource& source, const Editor& editor);

}  // namespace drawcost::unity
