#include "estimator/import/shader/spirv/spirv_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "estimator/import/shader/limits.h"
#include "estimator/import/shader/spirv/words.h"
#include "estimator/import/shader/stages.h"

namespace drawcost::inline shader_import {
namespace {

// Newer than Debian's SPIR-V headers.
constexpr std::uint32_t op_graph_entry_point = 4182;
constexpr std::uint32_t op_type_untyped_pointer = 4417;

std::string_view unpriced_kind(std::uint32_t model) {
    switch (model) {
        case SpvExecutionModelKernel: return "OpenCL";
        case SpvExecutionModelTaskNV:
        case SpvExecutionModelTaskEXT: return "task";
        case SpvExecutionModelMeshNV:
        case SpvExecutionModelMeshEXT: return "mesh";
        default:
            return model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR ? "ray-tracing"
                                                                                                       : "unknown";
    }
}

SpirvWords words_of(const FileData& file) {
    if (!starts_as_spirv(file)) throw InputError({file.path}, "is not SPIR-V: it does not start with the magic number");
    if (file.bytes.size() % 4 != 0 || file.bytes.size() < 4 * spirv_header_words)
        throw InputError({file.path}, "is SPIR-V that is cut off");
    if (file.bytes.size() > max_shader_bytes)
        throw InputError({file.path}, fmt::format("is past the limit of {} MB", max_shader_bytes >> 20));
    SpirvWords words(file.bytes.size() / 4);
    std::memcpy(words.data(), file.bytes.data(), file.bytes.size());
    if (words.front() != SpvMagicNumber)
        for (std::uint32_t& word : words) word = __builtin_bswap32(word);
    if (const std::uint32_t major = words[spirv_version_word] >> 16; major != 1)
        throw InputError({file.path}, fmt::format("is SPIR-V version {}; only version 1 is read", major));
    return words;
}

/// A file cut between two instructions shows only by the functions that it lacks.
bool is_whole(const SpirvWords& words, const SpirvInstructions& instructions) {
    std::size_t size = spirv_header_words;
    SpirvWords defined;
    SpirvWords needed;
    std::size_t ended = 0;
    for (const SpirvInstruction& instruction : instructions) {
        size += instruction.words.size();
        if (instruction.op() == SpvOpFunction) defined.push_back(instruction[2]);
        if (instruction.op() == SpvOpFunctionEnd) ++ended;
        if (instruction.op() == SpvOpEntryPoint) needed.push_back(instruction[2]);
        if (instruction.op() == SpvOpFunctionCall) needed.push_back(instruction[3]);
    }
    std::ranges::sort(defined);
    return size > spirv_header_words && size == words.size() && ended == defined.size() &&
           std::ranges::all_of(needed, [&](std::uint32_t id) { return std::ranges::binary_search(defined, id); });
}

}  // namespace

bool starts_as_spirv(const FileData& file) {
    return file.text().starts_with("\x03\x02\x23\x07") || file.text().starts_with("\x07\x23\x02\x03");
}

SpirvFile read_spirv(const FileData& file) {
    constexpr std::size_t max_entry_points = 1024;
    SpirvWords words = words_of(file);
    const SpirvInstructions instructions = instructions_of(words);
    if (!is_whole(words, instructions)) throw InputError({file.path}, "is SPIR-V that is cut off or damaged");

    std::vector<ShaderModule> modules;
    std::vector<UnpricedEntryPoint> unpriced;
    for (const SpirvInstruction& instruction : instructions) {
        if (instruction.op() == op_type_untyped_pointer)
            throw InputError({file.path}, "uses untyped pointers (SPV_KHR_untyped_pointers), which are not read",
                             ErrorKind::unsupported);
        if (instruction.op() == op_graph_entry_point) unpriced.push_back({instruction.string_at(2), "data-graph"});
        if (instruction.op() != SpvOpEntryPoint) continue;
        if (modules.size() + unpriced.size() >= max_entry_points)
            throw InputError({file.path}, fmt::format("has more entry points than the limit of {}", max_entry_points));
        // Stage lists the first six execution models, in their order.
        if (instruction[1] <= SpvExecutionModelGLCompute)
            modules.push_back({.stage = static_cast<Stage>(instruction[1]), .entry_point = instruction.string_at(3)});
        else
            unpriced.push_back({instruction.string_at(3), unpriced_kind(instruction[1])});
    }
    if (modules.empty() && !unpriced.empty()) throw unpriced_stage_error(file.path, unpriced.front().kind);
    if (modules.empty()) throw InputError({file.path}, "is SPIR-V with no shader entry point", ErrorKind::unsupported);
    for (ShaderModule& module : modules) {
        module.file = file.path;
        module.assumptions = unpriced_stage_notes(file.path, unpriced);
    }
    return {std::move(words), std::move(modules)};
}

}  // namespace drawcost::inline shader_import
