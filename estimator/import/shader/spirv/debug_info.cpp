#include "estimator/import/shader/spirv/debug_info.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "estimator/import/shader/text/sources.h"

namespace drawcost::inline shader_import {
namespace {

void add_name(SpirvWords& out, const SpirvInstruction& instruction) {
    const std::size_t operands = instruction.op() == SpvOpName ? 1 : 2;
    const std::string name = instruction.string_at(1 + operands);
    if (name.starts_with(renamed_prefix))
        add_instruction(out, instruction.op(), instruction.words.subspan(1, operands),
                        std::string_view(name).substr(renamed_prefix.size()));
    else
        instruction.copy_to(out);
}

}  // namespace

SpirvWords with_users_lines(const SpirvWords& module, TokenSpan lines) {
    SpirvWords out(module.begin(), module.begin() + spirv_header_words);
    out.reserve(module.size());
    SpirvWords strings;
    std::unordered_map<const SourceText*, std::uint32_t> file_ids;
    const auto id_of = [&](const SourceText* file) {
        const auto [entry, is_new] = file_ids.try_emplace(file, out[spirv_bound_word]);
        if (is_new) {
            ++out[spirv_bound_word];
            add_instruction(strings, SpvOpString, std::array{entry->second}, file ? file->path() : "");
        }
        return entry->second;
    };

    std::ptrdiff_t strings_at = 0;
    for (const SpirvInstruction& instruction : instructions_of(module)) {
        switch (instruction.op()) {
            case SpvOpSource:
                strings_at = std::ssize(out);
                add_instruction(out, SpvOpSource, instruction.words.subspan(1, 2));
                break;
            case SpvOpSourceContinued:
            case SpvOpModuleProcessed: break;
            case SpvOpName:
            case SpvOpMemberName: add_name(out, instruction); break;
            case SpvOpLine: {
                const Token& token = token_at(lines, std::size_t{instruction[2]} - 1);
                const auto line = static_cast<std::uint32_t>(token.file ? token.line : 0);
                add_instruction(out, SpvOpLine, std::array{id_of(token.file), line, 0U});
                break;
            }
            default: instruction.copy_to(out);
        }
    }
    out.insert(out.begin() + strings_at, strings.begin(), strings.end());
    return out;
}

std::string without_lines(const SpirvWords& module) {
    std::string bytes;
    for (const SpirvInstruction& instruction : instructions_of(module))
        if (instruction.op() != SpvOpLine && instruction.op() != SpvOpString)
            bytes.append(reinterpret_cast<const char*>(instruction.words.data()), instruction.words.size_bytes());
    return bytes;
}

}  // namespace drawcost::inline shader_import
