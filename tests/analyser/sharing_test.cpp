// GPUs share each step on which they agree. That must never show in a result.
#include <catch2/catch.hpp>

#include "models/catalog/catalog.h"
#include "tests/analyser/shaders.h"

namespace drawcost::test {

TEST_CASE("a GPU's cost is the same alone as among all the others") {
    const Catalog catalog;
    std::vector<const Gpu*> gpus;
    for (const char* name :
         {"mali-g78", "adreno-740", "amd-navi21", "mali-t880", "nvidia-ga102", "powervr-ge8320", "apple-a15"})
        gpus.push_back(&catalog.gpu(name));
    if (GENERATE(false, true)) std::ranges::reverse(gpus);
    const ShaderModule module =
        fragment(GENERATE("tint = texture(picture, h.xy * g.xy + g.zw) * h;",
                          "float m[8] = float[](a, b, c, a, b, c, u, v); result = m[n];",
                          "result = a; if (a > b) result = sin(cos(a) * b + c) * b + u * v;",
                          "color = p; for (int i = 0; i < 30; ++i) color = sin(color) * cos(color + q) + exp(color * "
                          "q) * sqrt(color) + tan(color) * log(color);"));
    const std::vector<ShaderCost> together = price_shader(module, gpus);
    for (std::size_t i = 0; i < gpus.size(); ++i) {
        const PartCost alone = price_shader(module, std::span(gpus).subspan(i, 1))[0].parts[0];
        INFO(gpus[i]->name);
        CHECK(together[i].parts[0].total.all_instructions == alone.total.all_instructions);
        CHECK(together[i].parts[0].longest.cycles.units == alone.longest.cycles.units);
        CHECK(together[i].parts[0].registers == alone.registers);
    }
}

}  // namespace drawcost::test
