#include "estimator/import/shader/unity/built_shaders.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include "base/process/parallel.h"
#include "estimator/import/engine/unity/bundle.h"
#include "estimator/import/shader/limits.h"
#include "estimator/import/shader/unity/built_programs.h"

namespace drawcost::unity {
namespace {

struct Compiled {
    const BuiltProgram* program = nullptr;
    std::vector<ShaderModule> modules;
    std::optional<InputError> error;
};

void label(ShaderModule& module, const BuiltProgram& program, bool has_both_apis) {
    module.keywords = program.keywords;
    module.has_engine_code = true;
    if (program.shader.empty()) return;
    module.pass = fmt::format("{}: {}", program.shader, program.pass);
    if (has_both_apis) module.pass += fmt::format(" ({})", name_of(program.api));
    module.hints[""] = {"shader=" + program.shader};
}

}  // namespace

bool is_built(const FileData& file) { return is_bundle(file.text()) || is_in_shader_cache(file.path); }

ShaderFile import_built_shaders(
    const FileData& file, const ShaderImportOptions& options,
    const std::function<ShaderFile(const FileData&, const ShaderImportOptions&)>& import_code) {
    BuiltPrograms built = built_programs(file);
    const auto count_for = [&](Api api) { return std::ranges::count(built.programs, api, &BuiltProgram::api); };
    if (options.api && count_for(*options.api) > 0)
        std::erase_if(built.programs, [&](const BuiltProgram& program) { return program.api != options.api; });
    const bool has_both_apis = count_for(Api::gles) > 0 && count_for(Api::vulkan) > 0;

    std::map<std::string_view, std::size_t> by_code;
    std::vector<Compiled> distinct;
    for (const BuiltProgram& program : built.programs)
        if (by_code.try_emplace(program.code, distinct.size()).second) distinct.push_back({&program});
    if (distinct.size() > max_programs)
        throw InputError({file.path},
                         fmt::format("has {} programs, past the limit of {}", distinct.size(), max_programs));
    parallel_for(distinct.size(), [&](std::size_t i) {
        const BuiltProgram& program = *distinct[i].program;
        try {
            distinct[i].modules = import_code(FileData::from_text("", program.code), {.api = program.api}).modules;
        } catch (const InputError& error) {
            distinct[i].error = error;
        }
    });

    ShaderFile result{.dialect = "unity"};
    std::vector<Assumption> notes;
    const auto omit = [&](const std::string& message) {
        note_once(notes, {"program-not-priced", message, {file.path}, true});
    };
    for (const std::string& name : built.unread)
        omit(fmt::format("'{}' has no OpenGL ES 3 or Vulkan program that can be read", name));
    std::map<std::tuple<std::string, Stage, std::vector<std::string>>, int> tiers;
    for (const BuiltProgram& program : built.programs) {
        const Compiled& compiled = distinct[by_code.at(program.code)];
        if (compiled.error)
            omit(fmt::format("a variant of '{}' does not compile: {}",
                             program.shader.empty() ? "a shader" : program.shader, compiled.error->reason()));
        for (ShaderModule module : compiled.modules) {
            if (options.stage && module.stage != options.stage) continue;
            module.file = file.path;
            label(module, program, has_both_apis);
            if (const int tier = ++tiers[{module.pass, module.stage, module.keywords}]; tier > 1)
                module.keywords.push_back(fmt::format("tier={}", tier));
            result.modules.push_back(std::move(module));
        }
    }
    result.include_only = result.modules.empty();
    if (notes.empty()) return result;
    if (result.include_only) throw InputError({file.path}, notes.front().message, ErrorKind::unsupported);
    std::vector<Assumption>& first = result.modules.front().assumptions;
    first.insert(first.end(), notes.begin(), notes.end());
    return result;
}

}  // namespace drawcost::unity
