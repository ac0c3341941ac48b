// The printer and the validator, on a graph that is small enough to write out.
#include <catch2/catch.hpp>
#include <functional>

#include "base/files/find_files.h"
#include "estimator/estimate/shader/shader_files.h"
#include "estimator/shader/ir/builder.h"
#include "estimator/shader/ir/print.h"
#include "estimator/shader/ir/validate.h"
#include "models/catalog/catalog.h"
#include "tests/analyser/shaders.h"
#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost::test {
namespace {

using namespace ir;
using Catch::Contains;

/// `for (x = in; x < limit; x += 1.5); out = x;`
struct Counting {
    Counting() {
        declarations.resources = {{.name = "in"}, {.name = "limit"}, {.name = "out"}};
        Builder builder(16);
        first = builder.make(Op::input, Type::f32, {}, 0, 0);
        limit = builder.make(Op::uniform, Type::f32, {}, 2, 1);
        phi = builder.begin_loop({first}, std::array{PhiType{}})[0];
        test = builder.make(Op::flt, Type::boolean, {phi, limit});
        builder.branch(test);
        builder.move_to(builder.add_side(1, true));
        sum = builder.make(Op::fadd, Type::f32, {phi, builder.number(Type::f32, 1.5)});
        builder.close_loop(1, {sum});
        builder.move_to(builder.add_side(1, false));
        output = builder.make(Op::output, Type::f32, std::array{phi}, 0, 2);
        graph = std::move(builder).finish();
    }

    void set_operand(NodeId id, NodeId operand) { graph.operand_pool[graph[id].first_operand] = operand; }

    Declarations declarations;
    Graph graph;
    NodeId first, limit, phi, test, sum, output;
};

}  // namespace

TEST_CASE("a graph prints block by block") {
    const Counting loop;
    CHECK(print(loop.graph, loop.declarations) == R"(block0:
  %0: f32 = input in[0]
  %1: f32 = uniform limit[2]                             ; per draw
  jump block1(%0)
block1(%2: f32):                                         ; loop header
  %3: bool = flt %2, %1
  branch %3, block2, block3
block2:
  %5: f32 = fadd %2, 1.5
  jump block1(%5)
block3:
  output out[0] %2
  return
)");
}

TEST_CASE("the validator names what is wrong with a graph") {
    using Damage = std::function<void(Counting&)>;
    const auto [fault, damage] = GENERATE(table<std::string, Damage>({
        {"%5 (fadd) has the wrong number", [](Counting& c) { c.graph.nodes[c.sum].operand_count = 1; }},
        {"outside the pool", [](Counting& c) { c.graph.nodes[c.sum].first_operand = 99; }},
        {"comes before an operand", [](Counting& c) { c.set_operand(c.test, c.sum); }},
        {"operand that does not dominate", [](Counting& c) { c.set_operand(c.output, c.sum); }},
        {"mixes types", [](Counting& c) { c.set_operand(c.sum, c.test); }},
        {"does not compare one type", [](Counting& c) { c.graph.nodes[c.limit].type = Type::f16; }},
        {"is in no block", [](Counting& c) { c.graph.nodes[c.sum].block = 9; }},
        {"unknown resource", [](Counting& c) { c.declarations.resources.pop_back(); }},
        {"cannot be per-draw", [](Counting& c) { c.graph.nodes[c.first].per_draw = true; }},
        {"not in the entry", [](Counting& c) { c.graph.nodes[c.sum].per_draw = true; }},
        {"not a parameter", [](Counting& c) { c.graph.nodes[c.phi].imm = 1; }},
        {"other than a boolean", [](Counting& c) { c.graph.blocks[1].condition = c.phi; }},
        {"block2 leads to no block", [](Counting& c) { c.graph.blocks[2].successors[0] = 4; }},
        {"block2 ends, but is not the exit", [](Counting& c) { c.graph.blocks[2].successors[0] = none; }},
        {"critical edge", [](Counting& c) { c.graph.blocks[2].successors[0] = 3; }},
        {"wrong number of values", [](Counting& c) { c.graph.blocks[2].arguments.clear(); }},
        {"value of the wrong type", [](Counting& c) { c.graph.blocks[2].arguments = {c.test}; }},
        {"passes a value that does not dominate", [](Counting& c) { c.graph.blocks[0].arguments = {c.sum}; }},
    }));
    Counting loop;
    REQUIRE_FALSE(validate(loop.graph, loop.declarations, Form::flattened));
    damage(loop);
    CHECK_THAT(validate(loop.graph, loop.declarations, Form::lowered).value_or(""), Contains(fault));
}

TEST_CASE("only a lowered graph may have a block that cannot be reached") {
    Graph graph{.blocks = {{.successors = {2, none}}, {}, {}}};
    CHECK_FALSE(validate(graph, {}, Form::lowered));
    CHECK(validate(graph, {}, Form::flattened) == "block1 cannot be reached");
}

TEST_CASE("the sample shaders are valid after each stage, for each kind of compiler") {
    const Catalog catalog;
    for (const std::string& path : find_inputs({source_path("samples/shaders")}, is_shader_path, "shaders"))
        for (const ShaderModule& module : read_shader(path).modules)
            for (const char* gpu : {"mali-g52", "mali-g78", "adreno-660"})
                CHECK_NOTHROW(validate_stages(module, catalog.gpu(gpu)));
}

TEST_CASE("the command shows the graph after each stage") {
    const RunResult result =
        run({"shader", source_path("tests/cases/uniform-loop/smear.frag"), "--gpu", "mali-g78", "--dump-ir"});
    CHECK(result.exit_code == 0);
    CHECK_THAT(result.out, Contains("fragment main, on mali-g78\n; after lowering\nblock0:\n") &&
                               Contains("; after flattening: main\n") && Contains("= uniform taps ") &&
                               Contains("= texture sample pic ") && Contains("; loop header, "));
}

}  // namespace drawcost::test
