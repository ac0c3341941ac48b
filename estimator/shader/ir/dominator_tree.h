#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "estimator/shader/ir/graph.h"

namespace drawcost::ir {

/// Grows by one block at a time from block 0. A run of early returns makes it as deep as the shader is long, so each
/// block also has a link that skips ancestors, as in Myers's random-access stack.
class DominatorTree {
public:
    void add(BlockId parent) {
        const Links& above = links_[parent];
        const Links& skipped = links_[above.skip];
        const bool doubles = above.depth - skipped.depth == skipped.depth - links_[skipped.skip].depth;
        links_.push_back({parent, doubles ? skipped.skip : parent, above.depth + 1});
    }

    [[nodiscard]] BlockId parent(BlockId block) const { return links_[block].parent; }

    [[nodiscard]] BlockId common(BlockId a, BlockId b) const {
        if (links_[a].depth < links_[b].depth) std::swap(a, b);
        for (const std::uint32_t depth = links_[b].depth; links_[a].depth > depth;)
            a = links_[links_[a].skip].depth >= depth ? links_[a].skip : links_[a].parent;
        while (a != b) {
            const auto link = links_[a].skip == links_[b].skip ? &Links::parent : &Links::skip;
            a = links_[a].*link;
            b = links_[b].*link;
        }
        return a;
    }

private:
    struct Links {
        BlockId parent = 0;
        BlockId skip = 0;
        std::uint32_t depth = 0;
    };
    std::vector<Links> links_{{}};
};

}  // namespace drawcost::ir
