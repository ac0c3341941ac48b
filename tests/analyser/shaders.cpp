#include "tests/analyser/shaders.h"

#include <array>
#include <stdexcept>

#include "estimator/estimate/shader/lower_options.h"
#include "estimator/estimate/shader/shader_files.h"
#include "estimator/shader/cost/compiled_shader.h"
#include "estimator/shader/ir/validate.h"
#include "models/catalog/catalog.h"
#include "tests/support/files.h"

namespace drawcost::test {
namespace {

std::string toy_cost_of(InstructionClass kind) {
    using Class = InstructionClass;
    if (kind == Class::add || kind == Class::multiply || kind == Class::multiply_add || kind == Class::modifier)
        return "fma = 1";
    if (kind >= Class::move && kind <= Class::narrow) return "move = 1";
    if (kind == Class::branch) return "branch = 1";
    if (kind < Class::branch || kind == Class::unknown) return "other = 1";
    if (kind == Class::varying_word || kind == Class::flat_varying_word) return "varying = 1";
    if (kind == Class::sample || kind == Class::fetch) return "texture = 1";
    const bool moves_memory = (kind >= Class::load && kind <= Class::attribute) || kind == Class::varying_output_line ||
                              kind == Class::fixed_access;
    return moves_memory ? "load_store = 1" : "";
}

std::string toy_model() {
    std::string text = R"(family = "valhall"
pipeline = "mali-g78"
[arithmetic]
pipes = ["fma", "other", "move", "branch"]
limits = [{ fma = 1, other = 1 }]
[core]
warp_size = 16
max_threads = 1024
fma_per_clock = 1
other_per_clock = 1
move_per_clock = 1
branch_per_clock = 1
load_stores_per_clock = 1
varyings_per_clock = 1
samples_per_clock = 1
[compiler]
max_unrolled_trips = 16
max_unrolled_size = 2000
max_flattened_size = 4
[registers]
per_word = 1
packing = 1
fragment_extra = 0
[instructions]
)";
    for (std::size_t i = 0; i < instruction_class_names.size(); ++i)
        for (const char* width : {"", "_16"})
            text += std::string(instruction_class_names.at(i)) + width + " = { " +
                    toy_cost_of(static_cast<InstructionClass>(i)) + " }\n";
    return text;
}

}  // namespace

ShaderModule compile(const std::string& name, const std::string& source) {
    const TempFolder folder;
    return read_shader(folder.write(name, source), {.glsl_version = 450, .api = Api::vulkan}).modules.back();
}

ShaderModule fragment(const std::string& body, const std::string& functions) {
    return compile("test.frag",
                   "layout(location = 0) in float a; "
                   "layout(location = 1) in float b; "
                   "layout(location = 2) in float c; "
                   "layout(location = 3) in vec4 p; "
                   "layout(location = 4) in vec4 q; "
                   "layout(location = 5) in mediump vec4 h; "
                   "layout(location = 6) in mediump vec4 g; "
                   "layout(location = 7) flat in int n; "
                   "layout(binding = 0) uniform Values { float u; float v; int count; vec4 table[64]; }; "
                   "layout(binding = 1) uniform sampler2D picture; "
                   "layout(location = 0) out float result; "
                   "layout(location = 1) out vec4 color; "
                   "layout(location = 2) out mediump vec4 tint; " +
                       functions + " void main() {\n" + body + "\n}\n");
}

const Gpu& toy_gpu() {
    static const Gpu gpu = [] {
        const TempFolder folder;
        folder.write("gpus/toy.toml", toy_model());
        return Catalog({folder.path()}).gpu("toy");
    }();
    return gpu;
}

ShaderCost toy_cost(const ShaderModule& module, const PricingOptions& options) {
    ShaderCost cost = price_shader(module, std::array{&toy_gpu()}, options).at(0);
    validate_stages(module, toy_gpu());
    return cost;
}

void validate_stages(const ShaderModule& module, const Gpu& gpu) {
    const CompilerTraits& traits = gpu.core.instructions.compiler;
    const LoweredShader lowered = lower_shader(module, lower_options(traits, false));
    if (const auto fault = ir::validate(lowered.graph, lowered.declarations, ir::Form::lowered))
        throw std::logic_error("after lowering, " + *fault);
    const std::map<std::string, double> no_values;
    shader::Compilation compilation(lowered.graph, lowered.declarations, module.api, {no_values, no_values}, nullptr);
    for (const shader::CompiledPart& part : compilation.for_family(traits).parts)
        if (const auto fault = ir::validate(part.program.graph, lowered.declarations, ir::Form::flattened))
            throw std::logic_error("after flattening, " + *fault);
}

}  // namespace drawcost::test
