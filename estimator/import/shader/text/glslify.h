#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>

#include "estimator/import/shader/text/sources.h"

namespace drawcost::inline shader_import {

/// The modules that `#pragma glslify:` lines bring into one program. Each keeps its global names to itself.
class GlslifyModules {
public:
    /// What stands in for the line, given from the word `glslify` on. The tokens live as long as this object.
    [[nodiscard]] TokenSpan expand(TokenSpan pragma, Sources& sources, Code& code);

private:
    std::map<std::string, std::string_view> exports_;  ///< By path and arguments, under the name that it was given.
    std::deque<Tokens> expansions_;
};

}  // namespace drawcost::inline shader_import
