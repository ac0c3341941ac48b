#pragma once

// Sound shaders that drawcost cannot compile. Each error is `unsupported`, and says what to price in the file's place.

#include "estimator/import/shader/dialect.h"

namespace drawcost::inline shader_import {

/// Whether only a language that we do not compile has this extension.
[[nodiscard]] bool is_other_language_extension(std::string_view extension);
/// Throws for such a file, and for Direct3D's bytecode.
void refuse_other_formats(const FileData& file);
/// Whether the first words are those of such a language.
[[nodiscard]] bool starts_as_other_language(TokenSpan tokens);
/// Throws for a file whose text is in such a language.
void refuse_other_languages(const ShaderSource& source);

/// Whether the compiler stopped at a variable, function or type that nothing declares.
[[nodiscard]] bool is_about_unknown_name(const InputError& error);
/// `error` as it is, unless it shows that the shader counts on an engine or a compiler that we do not have.
[[nodiscard]] InputError with_known_cause(const InputError& error, const ShaderSource& source);

}  // namespace drawcost::inline shader_import
