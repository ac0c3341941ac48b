#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "estimator/shader/lower/module.h"

namespace drawcost::lower {

struct CodeBlock {
    Id label = 0;
    std::span<const Instruction> phis;
    std::span<const Instruction> body;
    const Instruction* merge = nullptr;
    const Instruction* terminator = nullptr;

    // For a loop header. They are worked out when the loop is first walked.
    std::optional<std::set<Id>> written;  ///< The variables and pointer parameters that the loop may store through.
    std::vector<Id> escaping;             ///< Values that it defines and later code uses.

    [[nodiscard]] bool starts_loop() const { return merge != nullptr && merge->op == spv::Op::OpLoopMerge; }
};

/// A function's blocks in structured order: a construct's merge block comes after all of it, so a loop is the run of
/// blocks from its header up to its merge block, and only a jump back to a header goes backwards.
class Layout {
public:
    explicit Layout(const FunctionCode& function);

    const FunctionCode& code;
    std::vector<CodeBlock> blocks;

    [[nodiscard]] std::size_t position(Id label) const;
    /// The position of the last block that names `id`.
    [[nodiscard]] std::size_t last_mention(Id id);

private:
    absl::flat_hash_map<Id, std::size_t> positions_;
    absl::flat_hash_map<Id, std::size_t> last_mentions_;
};

/// The labels that a terminator can go to. A switch's literals are `literal_words` wide.
[[nodiscard]] std::vector<Id> targets_of(const Instruction& terminator, std::size_t literal_words = 1);

/// Lays out each function once, and knows what each may write.
class Layouts {
public:
    explicit Layouts(const Module& module) : module_(module) {}

    Layout& of(Id function);
    /// Fills in `written` and `escaping` for the loop that starts at `header`.
    void analyse_loop(Layout& layout, std::size_t header);

private:
    std::set<Id> written_in(const Layout& layout, std::size_t first, std::size_t end, int depth);
    const std::set<Id>& written_by(Id function, int depth);

    const Module& module_;
    std::unordered_map<Id, Layout> layouts_;
    std::unordered_map<Id, std::set<Id>> written_;
};

/// Of calls and loops inside one another.
inline constexpr int max_nesting = 200;
void require_depth(int depth);

}  // namespace drawcost::lower
