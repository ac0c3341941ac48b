#include "estimator/import/shader/compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text/text.h"
#include "estimator/import/shader/spirv/debug_info.h"

namespace drawcost::inline shader_import {
namespace {

/// The text for the compiler, and the first token of each of its lines.
struct Listing {
    std::string text;
    Tokens lines;
};

Listing list(const Translation& translation) {
    Listing listing;
    for (const std::string& line : translation.header) {
        listing.text.append(line) += '\n';
        listing.lines.emplace_back();
    }
    const Token* previous = nullptr;
    for (const Token& token : translation.code.tokens) {
        if (static_cast<unsigned char>(token.text.front()) >= 0x80)
            throw error_at(token,
                           "only ASCII may stand outside comments (look for a no-break space or wide punctuation)");
        if (token == "#") throw error_at(token, "a directive must start its line");
        const bool same_line = previous != nullptr && previous->file == token.file &&
                               (token.file == nullptr || previous->line == token.line);
        if (previous) listing.text += same_line ? ' ' : '\n';
        if (!same_line) listing.lines.push_back(token);
        listing.text += token.text;
        previous = &token;
    }
    listing.text += '\n';
    return listing;
}

/// The rest of the first line of `log` that has `marker`.
std::string_view line_after(std::string_view log, std::string_view marker) {
    const std::size_t start = log.find(marker);
    if (start == std::string_view::npos) return {};
    log.remove_prefix(start + marker.size());
    return log.substr(0, log.find('\n'));
}

std::string_view unknown_extension(std::string_view log) { return line_after(log, "extension not supported: "); }

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) text.replace(at, from.size(), to);
}

std::string tidied(std::string_view message, std::string_view log) {
    std::string text(message);
    replace_all(text, renamed_prefix, "");
    replace_all(text, "  ", " ");
    replace_all(text, "'' : ", "");
    replace_all(text, "' : ", "': ");
    text.erase(text.find_last_not_of(" :") + 1);
    if (const std::string_view extension = unknown_extension(log); !extension.empty())
        text += fmt::format(" (this build of glslang does not know {})", extension);
    return text;
}

/// glslang writes "ERROR: 0:LINE: MESSAGE", or for a whole program "ERROR: MESSAGE".
Compiled failure(std::string_view log, TokenSpan lines, const std::string& file) {
    std::string_view message = line_after(log, "ERROR: ");
    if (message.empty()) message = log.substr(0, log.find('\n'));
    std::size_t line = 0;
    if (message.starts_with("0:")) {
        const std::size_t end = std::min(message.find(':', 2), message.size());
        line = to_number<std::size_t>(message.substr(2, end - 2)).value_or(0);
        message.remove_prefix(std::min(message.size(), end + 2));
    }
    std::string reason = tidied(message, log);
    // The linker names what it means on a line of its own.
    if (const std::string_view subject = line_after(log, "\n    "); line == 0 && !subject.empty())
        reason += fmt::format(": {}", subject.substr(0, subject.find('(')));
    const bool is_beyond_glslang =
        !unknown_extension(log).empty() || message.find("unimplemented") != std::string_view::npos;
    const ErrorKind kind = is_beyond_glslang ? ErrorKind::unsupported : ErrorKind::fault;
    if (line == 0) return {.error = InputError({file}, reason, kind), .progress = 1};

    const double progress = static_cast<double>(line) / static_cast<double>(lines.size() + 2);
    // A syntax error in text of ours comes from the user's last line before it.
    const bool looks_back = line > lines.size() || reason.starts_with("syntax error");
    line = std::min(line, lines.size());
    while (looks_back && line > 1 && !lines[line - 1].file) --line;
    const Token& token = token_at(lines, line - 1);
    return {.error = token.file ? error_at(token, reason, kind) : InputError({file}, reason, kind),
            .progress = progress};
}

}  // namespace

const GlslangResult& Compiler::result_of(GlslangRequest request, const std::string& file) {
    std::unique_lock table_lock(mutex_);
    auto& [key, entry] = *entries_.try_emplace(std::move(request)).first;
    table_lock.unlock();
    const std::scoped_lock lock(entry.mutex);
    try {
        if (!entry.result) entry.result = run_glslang(key, file);
    } catch (const InputError& error) {
        // A crash may be of one version alone. Running out of time or memory would only be repeated.
        if (error.reason().find("its limit") != std::string::npos) throw PastLimit(error);
        throw;
    }
    return *entry.result;
}

Compiled Compiler::compile(const Translation& translation, const ShaderModule& module) {
    Listing listing = list(translation);
    const GlslangResult& result =
        result_of({translation.front_end, module.stage, module.entry_point, std::move(listing.text)}, module.file);
    if (result.spirv.empty()) return failure(result.log, listing.lines, module.file);
    return {with_users_lines(result.spirv, listing.lines)};
}

}  // namespace drawcost::inline shader_import
