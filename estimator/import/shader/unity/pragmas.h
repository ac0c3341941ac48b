#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "estimator/import/shader/dialect.h"

namespace drawcost::unity {

/// Keywords of which a variant has one. An empty one stands for none.
struct KeywordSet {
    std::vector<std::string> keywords;
    std::optional<Stage> stage;  ///< The one stage that sees them.
    bool is_feature = false;     ///< Only materials turn them on.

    /// The last that is enabled, or else the first.
    [[nodiscard]] const std::string& choice(const std::set<std::string>& enabled) const;
};

/// What follows `#pragma NAME`.
[[nodiscard]] std::vector<std::string> pragma_arguments(TokenSpan pragma);

/// The sets that one directive declares, but for those that the user's defines or variants settle.
[[nodiscard]] std::vector<KeywordSet> keyword_sets(TokenSpan directive, const ShaderImportOptions& options);

}  // namespace drawcost::unity
