#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/shader/glsl/version.h"
#include "estimator/import/shader/shader_file.h"
#include "estimator/import/shader/text/preprocessor.h"
#include "estimator/import/shader/text/survey.h"

namespace drawcost::inline shader_import {

/// One stage of a shader file, and what it takes to compile it.
struct Program {
    ShaderModule module;            ///< All but the SPIR-V and the API.
    std::vector<TokenSpan> shared;  ///< Other text of the user's that the engine puts first.
    TokenSpan text;                 ///< The user's.
    bool is_hlsl = false;
    std::vector<std::string> arguments;  ///< What an effect passes to the `uniform` parameters of the entry point.
    /// To read it as, in turn until one compiles. When empty, the file and the options decide.
    std::vector<GlslVersion> versions;
    std::optional<Api> api;  ///< When the dialect implies one.

    std::vector<std::string> defines;
    std::string prelude;       ///< Preprocessed before the user's text.
    std::string epilogue;      ///< Preprocessed after the user's text.
    std::string declarations;  ///< What the engine declares; those that the shader uses and lacks go before it.
    /// To try in place of those, when they leave a type open.
    struct Alternative {
        std::string declarations;
        Assumption assumption;
    };
    std::vector<Alternative> alternatives;
    PreprocessorHooks hooks;
    /// Rewrites the preprocessed code.
    std::function<void(Code&, std::vector<Assumption>&)> adapt;
};

/// A shader file, as a dialect sees it.
struct ShaderSource {
    const SourceText* text = nullptr;
    const SourceText* prelude = nullptr;  ///< The user's own.
    const ShaderImportOptions* options = nullptr;
    Sources* sources = nullptr;
    Survey survey;
    /// The options' defines with those of the first variant, for finding entry points.
    std::vector<std::string> first_defines;

    [[nodiscard]] const std::string& path() const { return text->path(); }
    [[nodiscard]] bool has_main() const { return survey.has_main; }
    /// What `#version` says, in `part` or else anywhere in the file, its includes and the prelude.
    [[nodiscard]] std::optional<GlslVersion> declared_version(TokenSpan part = {}) const;
    /// That, or else what the options say.
    [[nodiscard]] std::optional<GlslVersion> stated_version(TokenSpan part = {}) const;
    /// The stage that the options or the file's extension give.
    [[nodiscard]] std::optional<Stage> stated_stage() const;
    /// The whole file as one stage.
    [[nodiscard]] Program program(Stage stage) const;
    /// The whole file as the stage that the options, its name or its content give it.
    [[nodiscard]] Program glsl_program() const;
    /// The preludes, the text and the epilogue, under the program's defines and then `defines`, with its brackets
    /// checked.
    [[nodiscard]] Preprocessed preprocess(const Program& program, const std::vector<std::string>& defines) const;
};

/// Which dialect wins when several recognise a file.
enum class Precedence { container, two_stages, engine, language, fallback };

/// Each file of dialects/ defines one, as `extern const Dialect <file stem>_dialect`.
struct Dialect {
    std::string_view name;
    Precedence precedence = Precedence::engine;
    bool (*recognises)(const ShaderSource&) = nullptr;
    /// None for a file that is only there to be included. Throws InputError.
    std::vector<Program> (*programs)(const ShaderSource&) = nullptr;
    bool is_partial = false;  ///< As in ShaderFile.
};

}  // namespace drawcost::inline shader_import

namespace drawcost::inline importers {
[[nodiscard]] std::span<const Dialect* const> all_dialects();
}  // namespace drawcost::inline importers
