#include "estimator/import/shader/glsl/compile_glsl.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "estimator/import/shader/glsl/mobile_extensions.h"
#include "estimator/import/shader/glsl/modernize.h"
#include "estimator/import/shader/glsl/style.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost {
namespace {

/// The shader as it stands under the macros of one version.
struct Reading {
    GlslVersion version;
    Preprocessed text;
    GlslStyle style;
    Api api = Api::vulkan;
    std::vector<Assumption> assumptions;
};

/// What glslang is told that the shader is.
struct Target {
    FrontEnd front_end;
    GlslVersion version;

    bool operator==(const Target&) const = default;
};

class GlslCompilation {
public:
    GlslCompilation(const ShaderSource& source, const Program& program, const std::vector<std::string>& defines)
        : source_(&source), program_(&program), defines_(&defines) {}

    ShaderModule run(Compiler& compiler) {
        const std::vector<GlslVersion> versions = versions_to_try();
        for (const GlslVersion version : versions) {
            try {
                const Reading reading = read(version);
                if (versions.size() > 1 && version != versions.back() && is_out_of_reach(reading)) continue;
                if (std::optional<ShaderModule> module = compile(reading, compiler)) return std::move(*module);
            } catch (const InputError& error) {
                note_failure(error, 0);
            }
        }
        throw InputError(*error_);
    }

private:
    [[nodiscard]] Stage stage() const { return program_->module.stage; }

    [[nodiscard]] std::optional<GlslVersion> stated_version() const {
        const std::optional<GlslVersion> declared = source_->declared_version(program_->text);
        const std::optional<int> option = source_->options->glsl_version;
        return declared || !option ? declared : GlslVersion::checked(*option);
    }

    [[nodiscard]] std::vector<GlslVersion> versions_to_try() const {
        if (!program_->versions.empty()) return program_->versions;
        if (const std::optional<GlslVersion> stated = stated_version()) return {*stated};
        if (stage() != Stage::vertex && stage() != Stage::fragment) return {glsl_es_320, glsl_460};
        return {glsl_es_100, glsl_es_300, glsl_120, glsl_460};
    }

    /// Whether it is plain, without compiling, that the shader is not of this version.
    static bool is_out_of_reach(const Reading& reading) {
        return (reading.style.has_new_syntax && !reading.version.is_modern()) ||
               (reading.style.needs_vulkan && reading.version < glsl_450) ||
               (reading.style.has_fixed_function_state && reading.version.is_es());
    }

    /// Of all the ways tried, the one that got furthest has the error that the user would recognise.
    void note_failure(const InputError& error, double progress) {
        if (error_ && progress <= progress_) return;
        error_ = error;
        progress_ = progress;
    }

    [[nodiscard]] Reading read_for(GlslVersion version, bool vulkan) const {
        std::vector<std::string> defines = version.macros();
        if (vulkan) defines.emplace_back("VULKAN=100");
        defines.insert(defines.end(), defines_->begin(), defines_->end());
        Reading reading{.version = version, .text = source_->preprocess(*program_, defines)};
        Code& code = reading.text.code;
        check_brackets(code.tokens);
        if (program_->adapt) program_->adapt(code, reading.assumptions);
        supply_declarations(code, program_->declarations);
        if (std::ranges::none_of(declarations_of(code.tokens),
                                 [](const Declaration& d) { return d.function_name() == "main"; }))
            throw InputError({source_->path()}, fmt::format("has no main() for the {} stage", name_of(stage())));
        reading.style = style_of(code.tokens);
        const bool opengl_style = !version.suits_vulkan() || reading.style.needs_opengl;
        reading.api = opengl_style && !reading.style.needs_vulkan ? Api::gles : Api::vulkan;
        return reading;
    }

    [[nodiscard]] Reading read(GlslVersion version) const {
        const std::optional<Api> api = source_->options->api ? source_->options->api : program_->api;
        Reading reading = read_for(version, version.suits_vulkan() && api != Api::gles);
        if (!api && reading.api == Api::gles && source_->survey.words.has("VULKAN")) reading = read_for(version, false);
        reading.api = api.value_or(reading.api);
        return reading;
    }

    /// Its own version first, as the older ones start much faster. Drivers accept more than a version promises, and
    /// engines rely on that, so then the latest.
    static std::vector<Target> targets_for(const Reading& reading) {
        const GlslVersion own = reading.version;
        const GlslStyle& style = reading.style;
        const GlslVersion latest = own.is_es() ? glsl_es_320 : glsl_460;
        std::vector<Target> targets;
        const auto add = [&](FrontEnd front_end, GlslVersion version) {
            if (std::ranges::find(targets, Target{front_end, version}) == targets.end())
                targets.push_back({front_end, version});
        };
        // Desktop GLSL keeps `mediump` only by Vulkan's rules.
        if (style.needs_vulkan || (own.suits_vulkan() && !style.needs_opengl) ||
            (!own.is_es() && style.has_low_precision && !style.has_fixed_function_state)) {
            add(FrontEnd::vulkan, std::max(own, own.is_es() ? glsl_es_310 : glsl_450));
            add(FrontEnd::vulkan, latest);
        }
        if (style.needs_vulkan) return targets;
        add(FrontEnd::opengl, own);
        add(FrontEnd::opengl, latest);
        return targets;
    }

    [[nodiscard]] std::vector<std::string> header_for(const Reading& reading, const Target& target) const {
        const GlslVersion version = target.version;
        const bool compatibility = !version.is_es() && version.number >= 150 && reading.style.has_fixed_function_state;
        std::vector<std::string> header{fmt::format("#version {}{}{}", version.number,
                                                    version.is_es() && version.is_modern() ? " es" : "",
                                                    compatibility ? " compatibility" : "")};
        for (const TokenSpan line : reading.text.directives) {
            const std::string_view name = token_at(line, 2).text;
            // An extension that glslang lacks is a fault only if the shader goes on to use it.
            if (line[1] == "extension" && name != "all" && line.back() != "disable" && !is_replaced_extension(name))
                header.push_back(fmt::format("#extension {} : enable", name));
            if (line[1] == "pragma" && name.starts_with("use_") && target.front_end == FrontEnd::vulkan)
                header.push_back(spelling(line));
        }
        if (version.is_es() && stage() == Stage::fragment) header.emplace_back("precision highp float;");
        return header;
    }

    [[nodiscard]] Translation translate(const Reading& reading, const Target& target,
                                        std::vector<Assumption>& assumptions) const {
        Translation translation{target.front_end, header_for(reading, target), reading.text.code};
        Code& code = translation.code;
        if (target.version != reading.version) avoid_later_names(code, target.version);
        if (target.version.is_modern() && !reading.style.needs_vulkan) modernize(code, stage(), target.version);
        if (reading.style.has_fixed_function_state) expand_ftransform(code);
        replace_mobile_extensions(code, target.version.is_modern() ? "in" : "varying", assumptions);
        return translation;
    }

    void note_guesses(const Reading& reading, const Target& target, std::vector<Assumption>& assumptions) const {
        const GlslVersion version = reading.version;
        const Token* unqualified = reading.style.float_without_precision;
        if (version.is_es() && stage() == Stage::fragment && unqualified)
            assumptions.push_back({"default-precision", "no default precision is set, so floats are taken as highp",
                                   unqualified->where()});
        if (!program_->versions.empty() && !version.is_es() && program_->versions.front().is_es())
            assumptions.push_back({"glsl-version",
                                   fmt::format("is not valid GLSL ES, so read as {}", version.name()),
                                   {source_->path()}});
        if (program_->versions.empty() && version != glsl_es_100 && !stated_version())
            assumptions.push_back({"glsl-version",
                                   fmt::format("has no #version; read as {} (set --glsl-version)", version.name()),
                                   {source_->path()}});
        if (!version.is_es() && reading.style.has_low_precision && target.front_end == FrontEnd::opengl)
            assumptions.push_back({"precision-ignored",
                                   "uses features of desktop OpenGL, where mediump and lowp mean highp",
                                   {source_->path()}});
    }

    std::optional<ShaderModule> compile(const Reading& reading, Compiler& compiler) {
        for (const Target& target : targets_for(reading)) {
            ShaderModule module = program_->module;
            Compiled compiled = compiler.compile(translate(reading, target, module.assumptions), module);
            if (compiled.error) {
                note_failure(*compiled.error, compiled.progress);
                continue;
            }
            module.spirv = std::move(compiled.spirv);
            module.api = reading.api;
            for (const Assumption& assumption : reading.assumptions) note_once(module.assumptions, assumption);
            note_guesses(reading, target, module.assumptions);
            return module;
        }
        return std::nullopt;
    }

    const ShaderSource* source_;
    const Program* program_;
    const std::vector<std::string>* defines_;
    std::optional<InputError> error_;
    double progress_ = 0;
};

}  // namespace

ShaderModule compile_glsl(const ShaderSource& source, const Program& program, const std::vector<std::string>& defines,
                          Compiler& compiler) {
    return GlslCompilation(source, program, defines).run(compiler);
}

}  // namespace drawcost
