#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

namespace drawcost::lower {

using Id = std::uint32_t;

/// A value for each id of a module. A header may claim millions of ids, so only the pages in use take memory.
template <class Value>
class IdTable {
public:
    explicit IdTable(Id bound = 0) : bound_(bound), pages_(bound / page_size + 1) {}

    [[nodiscard]] Id bound() const { return bound_; }
    /// A blank value for an id that has none, or that is out of range.
    [[nodiscard]] const Value& operator[](Id id) const {
        return id < bound_ && pages_[id / page_size] ? (*pages_[id / page_size])[id % page_size] : blank_;
    }
    [[nodiscard]] Value& at(Id id) {
        if (id >= bound_) throw std::out_of_range("id");
        std::unique_ptr<Page>& page = pages_[id / page_size];
        if (!page) page = std::make_unique<Page>();
        return (*page)[id % page_size];
    }

private:
    static constexpr Id page_size = 128;
    using Page = std::array<Value, page_size>;

    Id bound_;
    std::vector<std::unique_ptr<Page>> pages_;
    Value blank_{};
};

}  // namespace drawcost::lower
