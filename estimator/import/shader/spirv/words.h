#pragma once

#include <spirv/unified1/spirv.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace drawcost::inline shader_import {

using SpirvWords = std::vector<std::uint32_t>;

inline constexpr std::size_t spirv_header_words = 5;
inline constexpr std::size_t spirv_version_word = 1;
inline constexpr std::size_t spirv_bound_word = 3;

struct SpirvInstruction {
    std::span<const std::uint32_t> words;  ///< The opcode's word, then the operands.

    [[nodiscard]] std::uint32_t op() const { return words.front() & SpvOpCodeMask; }
    /// 0 past the last word.
    [[nodiscard]] std::uint32_t operator[](std::size_t index) const { return index < words.size() ? words[index] : 0; }
    [[nodiscard]] std::string string_at(std::size_t index) const;
    void copy_to(SpirvWords& module) const { module.insert(module.end(), words.begin(), words.end()); }
};

/// Steps through some words, up to the first instruction that does not fit.
class SpirvCursor {
public:
    using value_type = SpirvInstruction;
    using difference_type = std::ptrdiff_t;

    SpirvCursor() = default;
    explicit SpirvCursor(std::span<const std::uint32_t> words) : rest_(words) {}

    SpirvInstruction operator*() const { return {rest_.first(length())}; }
    SpirvCursor& operator++() { return *this = SpirvCursor(rest_.subspan(length())); }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const {
        return rest_.empty() || length() == 0 || length() > rest_.size();
    }

private:
    [[nodiscard]] std::size_t length() const { return rest_.front() >> SpvWordCountShift; }

    std::span<const std::uint32_t> rest_;
};

struct SpirvInstructions {
    std::span<const std::uint32_t> words;

    [[nodiscard]] SpirvCursor begin() const { return SpirvCursor(words); }
    [[nodiscard]] static std::default_sentinel_t end() { return {}; }
};

/// Those after the header.
[[nodiscard]] inline SpirvInstructions instructions_of(const SpirvWords& module) {
    return {std::span(module).subspan(std::min(spirv_header_words, module.size()))};
}

template <class Unwanted>
[[nodiscard]] SpirvWords without(const SpirvWords& module, Unwanted is_unwanted) {
    SpirvWords out(module.begin(), module.begin() + spirv_header_words);
    for (const SpirvInstruction& instruction : instructions_of(module))
        if (!is_unwanted(instruction)) instruction.copy_to(out);
    return out;
}

/// `module`, as glslang made it, with more instructions among its decorations.
[[nodiscard]] SpirvWords with_decorations(const SpirvWords& module, const SpirvWords& decorations);

void add_instruction(SpirvWords& module, std::uint32_t op, std::span<const std::uint32_t> operands);
/// For an instruction that ends in a string.
void add_instruction(SpirvWords& module, std::uint32_t op, std::span<const std::uint32_t> operands,
                     std::string_view text);

}  // namespace drawcost::inline shader_import
