#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "estimator/shader/ir/builder.h"

namespace drawcost::lower {

/// The value in each scalar of the variables that live in registers, on the path being walked.
/// Paths share pages until they write them, so a branch copies little and a join compares little.
class Slots {
public:
    using Slot = std::uint32_t;
    using State = std::vector<std::uint32_t>;

    [[nodiscard]] Slot size() const { return static_cast<Slot>(kinds_.size()); }
    void push(const ir::PhiType& kind, ir::NodeId value);
    /// Frees the slots from `size` on, as a call returns.
    void truncate(Slot size) { kinds_.resize(size); }
    [[nodiscard]] const ir::PhiType& kind(Slot slot) const { return kinds_.at(slot); }

    [[nodiscard]] ir::NodeId get(Slot slot) const { return get(current_, slot); }
    [[nodiscard]] ir::NodeId get(const State& state, Slot slot) const {
        return pages_[state.at(slot / page_size)][slot % page_size];
    }
    void set(Slot slot, ir::NodeId value);

    /// Hands over the current path's state.
    [[nodiscard]] State take() { return std::move(current_); }
    /// The state, for a second path.
    [[nodiscard]] State fork();
    void resume(State state) { current_ = std::move(state); }
    /// The slots on which the states do not all agree.
    [[nodiscard]] std::vector<Slot> differences(std::span<const State* const> states) const;

private:
    static constexpr Slot page_size = 32;

    std::vector<ir::PhiType> kinds_;
    std::vector<std::array<ir::NodeId, page_size>> pages_;
    std::size_t first_unshared_page_ = 0;
    State current_;
};

}  // namespace drawcost::lower
