#pragma once

#include <map>
#include <string>
#include <vector>

#include "jobs/check/baseline/baseline.h"
#include "jobs/check/baseline/history.h"

namespace drawcost::inline jobs {

/// Finds the entry of an asset that was moved or renamed. A copy is new content for the game, so only the entries of
/// files that are gone count. Each answer stands alone, so it is the same in a hook, a shard and a full check.
class Renames {
public:
    Renames(const Baseline& baseline, const Config& config, const Snapshot& files, History& history);

    /// Null when there is none.
    [[nodiscard]] const Baseline::Entry* find(const AssetReport& asset);
    /// The entries of this kind whose files are gone.
    [[nodiscard]] std::vector<const Baseline::Entry*> gone(AssetKind kind) const;

private:
    /// How many bytes each line or statement of a text takes, by its digest.
    using Pieces = std::map<std::uint64_t, std::size_t>;
    struct Gone {
        const Baseline::Entry* entry = nullptr;
        std::string file;
        AssetKind kind = AssetKind::other;
        std::optional<Pieces> pieces;
    };
    using Index = std::multimap<std::string, std::size_t>;

    [[nodiscard]] const Baseline::Entry* nearest(const Index& index, const std::string& key,
                                                 const AssetReport& asset) const;
    [[nodiscard]] const Baseline::Entry* with_same_engine_id(const AssetReport& asset);
    [[nodiscard]] const Baseline::Entry* with_similar_text(const AssetReport& asset);

    const Snapshot* files_;
    History* history_;
    std::vector<Gone> gone_;
    Index by_name_;
    Index by_content_;
    Index by_path_less_extension_;
    std::optional<Index> by_engine_id_;
};

}  // namespace drawcost::inline jobs
