#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace drawcost::test {

/// Writes random programs, for `fragment`, whose arithmetic is exact in floats, so that reordering it cannot flip a
/// branch.
class ProgramWriter {
public:
    /// The loops to write besides the plain ones. With any, a program also does work that no compiler can drop, and
    /// counts it: `tint` gives its samples, loads and square roots.
    enum class Loops : std::uint8_t {
        plain,
        limited,     ///< Each has a limit in the code, and none is bounded by `count` alone.
        by_uniforms  ///< Also those that have a limit once the uniforms are given.
    };

    explicit ProgramWriter(std::uint32_t seed, Loops loops = Loops::plain) : random_(seed), loops_(loops) {}

    std::string functions();
    std::string main();

private:
    using Forms = std::vector<std::string_view>;

    std::size_t below(std::size_t count) { return random_() % count; }
    std::string pick(const Forms& forms, const std::function<std::string(char)>& fill);
    std::string part(char kind, int depth);
    std::string loop(const Forms& forms, int depth);
    std::string statement(int depth);
    std::string counted_statement(int depth);
    std::string way_out();
    std::string block(int depth);

    std::mt19937 random_;
    Loops loops_;
    bool in_function_ = false;
    std::vector<std::string> counters_;  ///< Of the loops around the statement in hand.
    int loops_made_ = 0;
};

}  // namespace drawcost::test
