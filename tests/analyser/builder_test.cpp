#include "estimator/shader/ir/builder.h"

#include <catch2/catch.hpp>
#include <map>
#include <random>

namespace drawcost::test {
namespace {

TEST_CASE("equal nodes are one node, however many users their operands have") {
    const std::uint32_t inputs = GENERATE(2, 40, 3000);
    ir::Builder builder(0, false);
    std::vector<ir::NodeId> values;
    values.reserve(inputs);
    for (std::uint32_t i = 0; i < inputs; ++i) values.push_back(builder.make(ir::Op::input, ir::Type::f32, {}, i, 0));

    std::mt19937 random(Catch::rngSeed() + 1);
    std::vector<std::pair<ir::NodeId, ir::NodeId>> factors(2000);
    for (auto& pair : factors) pair = {values[random() % inputs], values[random() % inputs]};

    std::map<std::pair<ir::NodeId, ir::NodeId>, ir::NodeId> products;
    int unmerged = 0;
    for (int round = 0; round < 2; ++round) {
        for (const auto& [a, b] : factors) {
            const ir::NodeId product = builder.make(ir::Op::fmul, ir::Type::f32, {a, b});
            if (products.try_emplace(std::minmax(a, b), product).first->second != product) ++unmerged;
        }
    }
    CHECK(unmerged == 0);
    CHECK(builder.graph().size() == inputs + products.size());
}

}  // namespace
}  // namespace drawcost::test
