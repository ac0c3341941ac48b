#include "estimator/import/shader/import_shader.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/files/path.h"
#include "base/process/parallel.h"
#include "base/text/names.h"
#include "estimator/import/shader/file_kinds.h"
#include "estimator/import/shader/glsl/compile_glsl.h"
#include "estimator/import/shader/godot/resources.h"
#include "estimator/import/shader/hlsl/compile_hlsl.h"
#include "estimator/import/shader/other_languages.h"
#include "estimator/import/shader/spirv/spirv_file.h"
#include "estimator/import/shader/spirv/tensors.h"
#include "estimator/import/shader/stages.h"
#include "estimator/import/shader/text/declarations.h"
#include "estimator/import/shader/unity/built_shaders.h"
#include "estimator/import/shader/variant_plan.h"

namespace drawcost::inline importers {
namespace {

constexpr std::string_view spirv_name = "spirv";

/// Keeps the items whose module is of the stage and entry point asked for.
template <class Item, class ModuleOf>
void keep_wanted(std::vector<Item>& items, const std::string& path, const ShaderImportOptions& options,
                 ModuleOf module_of) {
    if (options.stage) {
        std::erase_if(items, [&](const Item& item) { return module_of(item).stage != *options.stage; });
        if (items.empty()) throw InputError({path}, fmt::format("has no {} stage", name_of(*options.stage)));
    }
    if (options.entry_point.empty()) return;
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(module_of(item).entry_point);
    std::erase_if(items, [&](const Item& item) { return module_of(item).entry_point != options.entry_point; });
    if (items.empty()) throw InputError({path}, unknown_name("entry point", options.entry_point, names));
}

void check_program_count(const std::string& path, std::size_t count, std::size_t most = max_programs) {
    if (count > most)
        throw InputError({path},
                         fmt::format("has {} programs, past the limit of {}; keep one stage with --stage, or leave "
                                     "out the variants that the game does not use",
                                     count, most));
}

ShaderFile import_spirv(const FileData& file, const ShaderImportOptions& options) {
    SpirvFile spirv = read_spirv(file);
    keep_wanted(spirv.entry_points, file.path, options,
                [](const ShaderModule& module) -> const auto& { return module; });
    const auto uses = [&](std::string_view keyword) {
        const auto constant = keyword_constant(keyword);
        return constant && std::ranges::count(constant_ids(spirv.words), constant->first) > 0;
    };
    const std::vector<Variant> variants = plan_variants(file.path, options, uses);
    check_program_count(file.path, variants.size() * spirv.entry_points.size(),
                        std::min(max_programs, max_spirv_copies_bytes / file.bytes.size()));
    ShaderFile result{.dialect = std::string(spirv_name)};
    for (const Variant& variant : variants) {
        for (const ShaderModule& entry_point : spirv.entry_points) {
            ShaderModule& module = result.modules.emplace_back(entry_point);
            module.spirv = spirv.words;
            module.api = options.api.value_or(Api::vulkan);
            variant.label(module);
        }
    }
    return result;
}

const Dialect& choose_dialect(const ShaderSource& source) {
    const std::string asked = lower_case(source.options->dialect);
    const Dialect* best = nullptr;
    for (const Dialect* dialect : all_dialects()) {
        if (best && best->precedence <= dialect->precedence) continue;
        if (asked.empty() ? dialect->recognises(source) : dialect->name == asked) best = dialect;
    }
    if (!best) throw InputError({}, unknown_name("dialect", asked, dialect_names()));
    if (asked.empty() && best->precedence >= Precedence::language) refuse_other_languages(source);
    return *best;
}

/// A file with no entry point passes as an include only if it looks like a whole piece of shader code.
void check_include_only(const ShaderSource& source) {
    for (const int line : source.text->spliced_comments)
        if (source.text->excerpt(line + 1).find("main(") != std::string::npos)
            throw InputError({source.path()}, "has no main()");
    const TokenSpan tokens = source.text->tokens;
    Tokens code;
    bool has_conditions = false;
    for (std::size_t i = 0; i < tokens.size();) {
        const TokenSpan line = line_from(tokens, i);
        if (!line.front().starts_directive()) append(code, line);
        has_conditions =
            has_conditions || (line.front().starts_directive() && token_at(line, 1).is_any({"else", "elif"}));
        i += line.size();
    }
    // The two sides of a condition may each open the same bracket.
    if (!has_conditions) check_brackets(code);
    const bool has_function = std::ranges::any_of(declarations_of(code), &Declaration::is_function);
    const bool is_code = code.empty() || (mentions(code, ";") && code.back().is_any({";", "}", ")", "CBUFFER_END"}));
    // A header may hold any piece of code, such as a list of macros.
    if (!is_code && !is_header(source.path()))
        throw InputError({source.path()}, "is not a shader, or is cut off: it has no entry point");
    if (stage_by_extension(source.path()) && !has_function) throw InputError({source.path()}, "has no main()");
}

ShaderModule compile_variant(const ShaderSource& source, const Program& program, const Variant& variant,
                             Compiler& compiler) {
    try {
        ShaderModule module =
            (program.is_hlsl ? compile_hlsl : compile_glsl)(source, program, variant.defines, compiler);
        variant.label(module);
        return module;
    } catch (const InputError& failure) {
        const InputError error = with_known_cause(failure, source);
        const SourceLocation where = error.where().file.empty() ? SourceLocation{source.path()} : error.where();
        std::string context = where.file == source.path() ? "" : "for " + source.path();
        if (!variant.keywords.empty()) context += context.empty() ? "with" : " with";
        for (const std::string& keyword : variant.keywords) context += ' ' + keyword;
        throw InputError(where, context.empty() ? error.reason() : context + ": " + error.reason(), error.kind());
    }
}

std::vector<ShaderModule> compile_all(const ShaderSource& source, const std::vector<Program>& programs,
                                      const std::vector<Variant>& variants) {
    check_program_count(source.path(), programs.size() * variants.size());
    std::vector<ShaderModule> modules(programs.size() * variants.size());
    std::atomic<std::size_t> done = 0;
    Compiler compiler;
    const auto compile_one = [&](std::size_t i) {
        modules[i] = compile_variant(source, programs[i % programs.size()], variants[i / programs.size()], compiler);
        if (source.options->progress) source.options->progress(++done, modules.size());
    };
    // Each thread's worker pays for glslang's start-up, which is worth some thirty shaders; a few share one.
    constexpr std::size_t few = 4;
    if (modules.size() > few)
        parallel_for_inputs(modules.size(), compile_one);
    else
        for (std::size_t i = 0; i < modules.size(); ++i) compile_one(i);
    return modules;
}

ShaderFile compile_text(const FileData& file, const ShaderImportOptions& options, Sources& sources) {
    ShaderSource source{.text = &sources.add(file), .options = &options, .sources = &sources};
    if (source.text->text.find_first_not_of(" \t\r\n") == std::string_view::npos && !is_header(file.path))
        throw InputError({file.path}, "is empty");
    if (const std::string_view kind = unpriced_kind_by_extension(file.path); !kind.empty() && !options.stage)
        throw unpriced_stage_error(file.path, kind);
    source.survey.add(*source.text, sources);
    if (!options.prelude.empty()) {
        source.prelude = &sources.open(options.prelude);
        source.survey.add(*source.prelude, sources);
    }

    const Survey& survey = source.survey;
    const std::vector<Variant> variants = plan_variants(file.path, options, [&](std::string_view keyword) {
        if (keyword_constant(keyword))
            return survey.words.has_any({"constant_id", "local_size_x_id", "local_size_y_id", "local_size_z_id"});
        return survey.words.has(keyword_name(keyword)) || survey.may_paste(keyword_name(keyword));
    });
    source.first_defines = variants.front().defines;

    const Dialect& dialect = choose_dialect(source);
    std::vector<Program> programs = dialect.programs(source);
    ShaderFile result{
        .dialect = std::string(dialect.name), .include_only = programs.empty(), .is_partial = dialect.is_partial};
    if (result.include_only) {
        check_include_only(source);
    } else {
        keep_wanted(programs, file.path, options, [](const Program& program) -> const auto& { return program.module; });
        result.modules = compile_all(source, programs, variants);
    }
    result.included = sources.paths();
    std::erase(result.included, file.path);
    return result;
}

/// A line that a comment swallows may be why the file costs little, or why it does not compile.
ShaderFile import_text(const FileData& file, const ShaderImportOptions& options, const FileSource& files) {
    Sources sources(files, file.path, options.include_folders);
    try {
        ShaderFile result = compile_text(file, options, sources);
        for (const Assumption& note : sources.spliced_comments())
            for (ShaderModule& module : result.modules) module.assumptions.push_back(note);
        return result;
    } catch (const InputError& error) {
        const std::vector<Assumption> notes = sources.spliced_comments();
        if (notes.empty() || error.kind() != ErrorKind::fault) throw;
        throw InputError(error.where(), fmt::format("{}; at {}, {}", error.reason(), notes.front().where.text(),
                                                    notes.front().message));
    }
}

/// Each shader of a Godot scene or resource is a pass, under its id.
ShaderFile import_godot_resource(const FileData& file, const ShaderImportOptions& options, const FileSource& files) {
    ShaderFile result{.dialect = "godot"};
    for (EmbeddedShader& shader : shaders_embedded_in(file)) {
        ShaderFile part = import_text(FileData::from_text(file.path, std::move(shader.text)), options, files);
        for (ShaderModule& module : part.modules) {
            module.pass = shader.id;
            result.modules.push_back(std::move(module));
        }
        result.included.insert(result.included.end(), part.included.begin(), part.included.end());
    }
    result.include_only = result.modules.empty();
    std::ranges::sort(result.included);
    result.included.erase(std::ranges::unique(result.included).begin(), result.included.end());
    return result;
}

ShaderFile import_built(const FileData& file, const ShaderImportOptions& options, const FileSource& files) {
    ShaderFile result =
        unity::import_built_shaders(file, options, [&](const FileData& code, const ShaderImportOptions& own) {
            return starts_as_spirv(code) ? import_spirv(code, own) : import_text(code, own, files);
        });
    for (ShaderModule& module : result.modules) module.dialect = result.dialect;
    result.first_identical = find_identical(result.modules);
    return result;
}

}  // namespace

std::vector<std::string> dialect_names() {
    std::vector<std::string> names{std::string(spirv_name)};
    for (const Dialect* dialect : all_dialects()) names.emplace_back(dialect->name);
    std::ranges::sort(names);
    return names;
}

ShaderFile import_godot_shader(const FileData& file, const ShaderImportOptions& options, const FileSource& files) {
    ShaderFile result = import_text(file, options, files);
    for (ShaderModule& module : result.modules) module.dialect = result.dialect;
    return result;
}

ShaderFile import_shader(const FileData& file, const ShaderImportOptions& options, const FileSource& files) {
    if (file.bytes.empty() && !is_header(file.path)) throw InputError({file.path}, "is empty");
    if (options.dialect.empty()) refuse_other_formats(file);
    const bool is_spirv =
        starts_as_spirv(file) || extension_of(file.path) == ".spv" || lower_case(options.dialect) == spirv_name;
    if (unity::is_built(file)) return import_built(file, options, files);
    const auto import_source = is_godot_resource(file.path) ? import_godot_resource : import_text;
    ShaderFile result = is_spirv ? import_spirv(file, options) : import_source(file, options, files);
    for (ShaderModule& module : result.modules) {
        module.dialect = result.dialect;
        replace_tensors(module);
    }
    result.first_identical = find_identical(result.modules);
    return result;
}

}  // namespace drawcost::inline importers
