#include "jobs/check/repeated_assets.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include <fmt/format.h>

#include "base/files/path.h"
#include "jobs/check/asset/check_asset.h"

namespace drawcost::inline jobs {
namespace {

/// Addressables end a name with a hash of the content, and leave earlier builds beside the last.
std::string_view without_hash(std::string_view file) {
    constexpr std::size_t hash_size = 32;
    const std::string_view stem = without_extension(file);
    const std::size_t start = stem.find_last_not_of("0123456789abcdef") + 1;
    return stem.size() - start == hash_size ? stem.substr(0, start) : file;
}

}  // namespace

void add_repeated_assets(const Config& config, std::vector<AssetReport>& assets) {
    constexpr double least_bytes = 16'000;
    std::map<std::tuple<std::string, std::string, double>, const AssetReport*> first_holders;
    for (AssetReport& asset : assets) {
        std::set<std::string_view> seen;
        for (const CostRow& row : asset.costs) {
            const Figure* size =
                row.find(row.find(Measure::geometry_bytes) ? Measure::geometry_bytes : Measure::texture_bytes);
            const double bytes = size ? size->value : 0;
            const bool is_content =
                row.find(Measure::variants) != nullptr || (is_bundled_item(row.item) && bytes > least_bytes);
            if (!is_content || !seen.insert(row.item).second) continue;
            const AssetReport* first =
                first_holders.try_emplace({folder_of(asset.file), row.item, bytes}, &asset).first->second;
            if (without_hash(first->file) == without_hash(asset.file)) continue;
            const std::string amount = size ? fmt::format(" ({})", to_text(size->measure, bytes)) : "";
            add_gate_finding(repeated_asset_rule,
                             {.subject = row.item,
                              .value = std::max(bytes, 1.0),
                              .message = fmt::format("{}{} is also in {}", row.item, amount, last_part(first->file))},
                             config, asset);
        }
    }
}

}  // namespace drawcost::inline jobs
