#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "estimator/shader/ir/graph.h"

namespace drawcost::ir {

/// For value numbering: finds the node of a graph that equals a new one. A large shader's hash table would miss the
/// cache at every node, so the first users of each operand are kept beside it, and only the rest are hashed into a
/// table.
class ValueTable {
public:
    explicit ValueTable(std::size_t expected_nodes) : table_(std::bit_ceil(expected_nodes / 2 + 64)) {
        by_operand_.reserve(expected_nodes);
    }

    /// Where the equal node's id is kept. If that is `none`, the caller stores the new node's there before the next
    /// call.
    NodeId& find(const Graph& graph, const Node& node, std::span<const NodeId> operands) {
        const std::uint32_t hash = hash_of(node, operands);
        const auto ends_search = [&](Slot& slot) {
            if (slot.id == none) slot.hash = hash;
            return slot.id == none || (slot.hash == hash && is_same(graph, slot.id, node, operands));
        };
        if (!operands.empty()) {
            while (by_operand_.size() < graph.size()) by_operand_.emplace_back();
            // The last operand is the constant of a value that is multiplied by many.
            for (const NodeId operand : {std::ranges::max(operands), operands.back()})
                for (Slot& slot : by_operand_[operand])
                    if (ends_search(slot)) return slot.id;
        }
        if (2 * table_used_ > table_.size()) grow_table();
        const std::size_t mask = table_.size() - 1;
        std::size_t at = hash & mask;
        while (!ends_search(table_[at])) at = (at + 1) & mask;
        if (table_[at].id == none) ++table_used_;
        return table_[at].id;
    }

private:
    /// With its hash, a slot can be passed over or moved without a look at its node.
    struct Slot {
        NodeId id = none;
        std::uint32_t hash = 0;
    };

    static std::uint32_t hash_of(const Node& node, std::span<const NodeId> operands) {
        constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15U;
        std::uint64_t hash = static_cast<std::uint64_t>(node.op) << 40U | static_cast<std::uint64_t>(node.type) << 32U;
        hash = ((hash | node.resource) * mixer ^ node.imm ^ node.imm >> 32U) * mixer;
        for (const NodeId operand : operands) hash = (std::rotl(hash, 23) ^ operand) * mixer;
        return static_cast<std::uint32_t>(hash >> 32U);
    }

    static bool is_same(const Graph& graph, NodeId id, const Node& node, std::span<const NodeId> operands) {
        const Node& other = graph[id];
        return other.op == node.op && other.type == node.type && other.imm == node.imm &&
               other.resource == node.resource && other.precise == node.precise &&
               std::ranges::equal(graph.operands(id), operands);
    }

    void grow_table() {
        const std::vector<Slot> old = std::exchange(table_, std::vector<Slot>(2 * table_.size()));
        const std::size_t mask = table_.size() - 1;
        for (const Slot& slot : old) {
            if (slot.id == none) continue;
            std::size_t at = slot.hash & mask;
            while (table_[at].id != none) at = (at + 1) & mask;
            table_[at] = slot;
        }
    }

    std::vector<std::array<Slot, 2>> by_operand_;
    std::vector<Slot> table_;  ///< Open addressing, over a power of two.
    std::size_t table_used_ = 0;
};

}  // namespace drawcost::ir
