#include "estimator/shader/lower/slots.h"

#include <algorithm>

namespace drawcost::lower {

void Slots::push(const ir::PhiType& kind, ir::NodeId value) {
    const Slot slot = size();
    kinds_.push_back(kind);
    while (current_.size() <= slot / page_size) {
        current_.push_back(static_cast<std::uint32_t>(pages_.size()));
        pages_.emplace_back();
    }
    set(slot, value);
}

void Slots::set(Slot slot, ir::NodeId value) {
    std::uint32_t& page = current_.at(slot / page_size);
    if (pages_[page][slot % page_size] == value) return;
    if (page < first_unshared_page_) {
        pages_.push_back(pages_[page]);
        page = static_cast<std::uint32_t>(pages_.size() - 1);
    }
    pages_[page][slot % page_size] = value;
}

Slots::State Slots::fork() {
    first_unshared_page_ = pages_.size();
    return current_;
}

std::vector<Slots::Slot> Slots::differences(std::span<const State* const> states) const {
    std::vector<Slot> differing;
    const State& first = *states.front();
    for (Slot start = 0; start < size(); start += page_size) {
        const Slot page = start / page_size;
        if (std::ranges::all_of(states, [&](const State* state) { return state->at(page) == first.at(page); }))
            continue;
        for (Slot slot = start; slot < std::min(start + page_size, size()); ++slot)
            if (std::ranges::any_of(states, [&](const State* state) { return get(*state, slot) != get(first, slot); }))
                differing.push_back(slot);
    }
    return differing;
}

}  // namespace drawcost::lower
