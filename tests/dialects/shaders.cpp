#include "tests/dialects/shaders.h"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace drawcost::test {

FileData MemoryFiles::load(const std::string& path) const {
    if (!exists(path)) throw InputError({path}, "no such file");
    return FileData::from_text(path, texts_.at(path));
}

ShaderFile read_text(const std::string& path, const std::string& text, const ShaderImportOptions& options,
                     MemoryFiles::Texts others) {
    others[path] = text;
    return read_shader(path, options, MemoryFiles(std::move(others)));
}

ShaderModule compile(const std::string& path, const std::string& text, const ShaderImportOptions& options,
                     MemoryFiles::Texts others) {
    const ShaderFile file = read_text(path, text, options, std::move(others));
    if (file.modules.size() != 1) throw std::logic_error(std::to_string(file.modules.size()) + " modules");
    return file.modules.front();
}

std::string error_of(const std::string& path, const std::string& text, const ShaderImportOptions& options,
                     MemoryFiles::Texts others) {
    try {
        static_cast<void>(read_text(path, text, options, std::move(others)));
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

std::string outcome_of(const std::string& path, const std::string& text, MemoryFiles::Texts others) {
    try {
        const ShaderFile file = read_text(path, text, {}, std::move(others));
        return file.include_only ? "include" : outline(file);
    } catch (const InputError& error) {
        return std::string(error.kind() == ErrorKind::fault ? "fault: " : "unsupported: ") + error.what();
    }
}

std::string outline(const ShaderFile& file) {
    std::vector<std::string> parts;
    for (const ShaderModule& module : file.modules) {
        std::string part = module.pass.empty() ? "" : module.pass + ':';
        part += name_of(module.stage);
        if (module.entry_point != "main") part += ':' + module.entry_point;
        for (const std::string& keyword : module.keywords) part += '+' + keyword;
        parts.push_back(part);
    }
    return file.dialect + ": " + joined(parts);
}

std::string widths_of(const ShaderModule& module, SpvOp op) {
    std::set<std::uint32_t> relaxed;
    std::vector<std::string> widths;
    for (const SpirvInstruction& instruction : instructions_of(module.spirv)) {
        if (instruction.op() == SpvOpDecorate && instruction[2] == SpvDecorationRelaxedPrecision)
            relaxed.insert(instruction[1]);
        if (instruction.op() == op) widths.emplace_back(relaxed.contains(instruction[2]) ? "16" : "32");
    }
    return joined(widths);
}

std::vector<std::string> places_of(const ShaderModule& module, SpvOp op) {
    std::map<std::uint32_t, std::string> files;
    SourceLocation place;
    std::vector<std::string> places;
    for (const SpirvInstruction& instruction : instructions_of(module.spirv)) {
        if (instruction.op() == SpvOpString) files[instruction[1]] = instruction.string_at(2);
        if (instruction.op() == SpvOpLine) place = {files.at(instruction[1]), static_cast<int>(instruction[2])};
        if (instruction.op() == op) places.push_back(place.text());
    }
    return places;
}

std::string variables_of(const ShaderModule& module, SpvStorageClass storage) {
    std::map<std::uint32_t, std::string> names;
    std::vector<std::string> found;
    for (const SpirvInstruction& instruction : instructions_of(module.spirv)) {
        if (instruction.op() == SpvOpName) names[instruction[1]] = instruction.string_at(2);
        if (instruction.op() == SpvOpVariable && instruction[3] == storage && !names[instruction[2]].empty())
            found.push_back(names[instruction[2]]);
    }
    std::ranges::sort(found);
    return joined(found);
}

std::string assumed_by(const ShaderModule& module) {
    std::vector<std::string> kinds;
    kinds.reserve(module.assumptions.size());
    for (const Assumption& assumption : module.assumptions) kinds.push_back(assumption.kind);
    return joined(kinds);
}

std::string joined(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) text += (text.empty() ? "" : " ") + word;
    return text;
}

}  // namespace drawcost::test
