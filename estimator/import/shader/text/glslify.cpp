#include "estimator/import/shader/text/glslify.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/shader/text/declarations.h"

namespace drawcost::inline shader_import {
namespace {

using NewNames = std::map<std::string_view, std::string_view>;

/// As Node finds a module: beside the file for a relative name, and otherwise in node_modules.
const SourceText& open_module(const std::string& name, const Token& at, Sources& sources) {
    const bool is_package = !name.starts_with('.');
    const std::string from = at.where().file;
    for (const char* ending : {".glsl", "/index.glsl", ""}) {
        const std::string file = name + ending;
        const auto found =
            is_package ? sources.find_above("node_modules/" + file, from) : sources.find_include(file, false, from);
        if (found) return sources.open(found->path);
    }
    if (is_package)
        throw InputError(at.where(), fmt::format("needs the glslify module '{}'; install it in node_modules", name),
                         ErrorKind::unsupported);
    throw error_at(at, fmt::format("cannot find the glslify module '{}'", name));
}

struct ModuleNames {
    std::vector<std::string_view> own;  ///< Its globals, less those that the program sets or that link stages.
    std::string_view exported;
};

ModuleNames names_in(TokenSpan tokens) {
    ModuleNames names;
    Tokens code;
    for (std::size_t i = 0; i < tokens.size();) {
        const TokenSpan line = line_from(tokens, i);
        i += line.size();
        if (!line.front().starts_directive()) append(code, line);
        if (token_at(line, 2) != "glslify") continue;
        if (token_at(line, 4) == "export") names.exported = token_at(line, 6).text;
        if (token_at(line, 5) == "=") names.own.push_back(line[4].text);
    }
    for (const Declaration& declaration : declarations_of(code)) {
        if (declaration.tokens.front().is_any({"uniform", "varying", "attribute", "in", "out", "precision"})) continue;
        for (const std::size_t name : declaration.names()) names.own.push_back(declaration.tokens[name].text);
    }
    return names;
}

void append_renamed(Tokens& to, TokenSpan tokens, const NewNames& names) {
    bool in_path = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        Token& token = to.emplace_back(tokens[i]);
        in_path = token.is_any({"require", "import"}) || (in_path && !token.starts_line && token != ",");
        const auto name = names.find(token.text);
        if (name != names.end() && !in_path && token_at(tokens, i - 1) != ".") token.text = name->second;
    }
}

}  // namespace

TokenSpan GlslifyModules::expand(TokenSpan pragma, Sources& sources, Code& code) {
    const Token& at = pragma.front();
    if (token_at(pragma, 2) == "export") return {};
    const bool is_import = token_at(pragma, 2) == "import";
    const std::size_t open = is_import ? 3 : 5;
    if (token_at(pragma, open) != "(" || closing_bracket(pragma, open) == pragma.size())
        throw error_at(at, "glslify takes NAME = require(MODULE), import(MODULE) or export(NAME)");
    const std::string list = spelling(pragma.subspan(open + 1, closing_bracket(pragma, open) - open - 1));
    const std::string_view arguments = std::string_view(list).substr(std::min(list.find(','), list.size()));
    const std::string name(trimmed(std::string_view(list).substr(0, list.find(',')), "\"' "));
    const SourceText& module = open_module(name, at, sources);
    if (is_import) return module.tokens;

    Tokens& expansion = expansions_.emplace_back();
    const auto [known, is_new] = exports_.try_emplace(module.path() + std::string(arguments));
    if (is_new) {
        const ModuleNames names = names_in(module.tokens);
        if (names.exported.empty()) throw error_at(at, fmt::format("{} exports nothing", module.path()));
        NewNames new_names;
        for (const std::string_view own : names.own)
            new_names[own] = code.keep(fmt::format("{}_{}", own, exports_.size()));
        for (const std::string_view argument : split(arguments, ',')) {
            const std::size_t equals = argument.find('=');
            new_names[trimmed(argument.substr(0, equals))] =
                code.keep(std::string(trimmed(argument.substr(equals + 1))));
        }
        known->second = new_names.try_emplace(names.exported, names.exported).first->second;
        append_renamed(expansion, module.tokens, new_names);
    }
    append(expansion, code.write(fmt::format("#define {} {}", pragma[2].text, known->second), at));
    return expansion;
}

}  // namespace drawcost::inline shader_import
