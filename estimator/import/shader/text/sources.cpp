#include "estimator/import/shader/text/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/files/path.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/asset/shader/shader_notes.h"

namespace drawcost::inline shader_import {
namespace {

std::string_view text_of(const FileData& data) {
    std::string_view text = without_byte_order_mark(data.text());
    // Engines dump a shader with the zero that ends its string.
    if (text.ends_with('\0')) text.remove_suffix(1);
    if (text.find('\0') != std::string_view::npos)
        throw InputError({data.path}, "is neither SPIR-V nor UTF-8 text; if it is UTF-16, save it as UTF-8");
    return text;
}

}  // namespace

bool is_remote(std::string_view name) { return name.find("://") != std::string_view::npos || is_network_path(name); }

std::string SourceText::excerpt(int line) const {
    std::string_view rest = text;
    for (int passed = 1; passed < line; ++passed) {
        const std::size_t end = rest.find_first_of("\r\n");
        if (end == std::string_view::npos) return {};
        rest.remove_prefix(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1));
    }
    rest = trimmed(rest.substr(0, rest.find_first_of("\r\n")));
    constexpr std::size_t longest = 160;
    std::string shown(rest.substr(0, longest));
    std::ranges::replace(shown, '\t', ' ');
    return rest.size() > longest ? shown + "..." : shown;
}

void FoundInclude::note(std::string_view name, const Token& at, std::vector<Assumption>& assumptions) const {
    if (guessed)
        note_once(assumptions,
                  {"include-path", fmt::format("'{}' is taken to be {} (set -I)", name, path), at.where()});
    if (!has_other_case) return;
    // The end of the path that the name stands for, which is the same from whichever folder drawcost runs.
    const std::string asked = path_under("", name.substr(name.find(':') + 1));
    std::string rest = path;
    std::string spelt;
    for (const std::string_view part : split(asked, '/')) {
        if (part == "..") continue;
        spelt = spelt.empty() ? std::string(last_part(rest)) : in_folder(std::string(last_part(rest)), spelt);
        rest = folder_of(rest);
    }
    note_once(assumptions, {std::string(letter_case_note),
                            fmt::format("the include '{}' is spelt '{}' on disk", name, spelt), at.where()});
}

const SourceText& Sources::add(FileData data) {
    const std::scoped_lock lock(mutex_);
    if (data.bytes.size() > bytes_left_)
        throw PastLimit(
            {{root_}, fmt::format("with its includes, is past the limit of {} MB", max_shader_bytes >> 20)});
    bytes_left_ -= data.bytes.size();
    const std::string_view text = text_of(data);
    const auto [entry, is_new] = texts_.try_emplace(data.path);
    SourceText& source = entry->second;
    if (!is_new) return source;
    source = {std::move(data), text};
    try {
        source.tokens = tokenize(text, &source, tokens_left_, &source.spliced_comments);
        tokens_left_ -= source.tokens.size();
    } catch (const InputError&) {
        texts_.erase(entry);
        throw;
    }
    return source;
}

const SourceText& Sources::open(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    const auto known = texts_.find(path);
    return known != texts_.end() ? known->second : add(files_->read(path));
}

template <class Find>
std::optional<FoundInclude> Sources::remembered(char kind, std::string_view name, const std::string& from, Find find) {
    constexpr std::size_t longest_path = 4096;
    if (name.size() > longest_path || is_remote(name)) return std::nullopt;
    std::string question = fmt::format("{}{}\n{}", kind, name, from);
    const std::scoped_lock lock(mutex_);
    if (const auto known = answers_.find(question); known != answers_.end()) return known->second;
    if (answers_.size() == max_include_names)
        throw PastLimit({{root_}, fmt::format("has includes past the limit of {}", max_include_names)});
    return answers_.emplace(std::move(question), find()).first->second;
}

std::optional<FoundInclude> Sources::find_include(std::string_view name, bool angled, const std::string& from) {
    return remembered(angled ? '<' : '"', name, from, [&] {
        std::optional<FoundInclude> found = search(name, angled, from, LetterCase::exact);
        // A name with no extension is an engine's, such as <common>, and could match a folder.
        return found || extension_of(std::string(name)).empty() ? found : search(name, angled, from, LetterCase::any);
    });
}

std::optional<FoundInclude> Sources::find_above(const std::string& name, const std::string& from) {
    return remembered('^', name, from, [&] {
        std::optional<FoundInclude> found = search_above({name}, from, LetterCase::exact);
        if (!found) found = search_above({name}, from, LetterCase::any);
        if (found) found->guessed = false;
        return found;
    });
}

std::optional<FoundInclude> Sources::look_at(const std::string& path, LetterCase letters) const {
    if (letters == LetterCase::exact) return files_->exists(path) ? std::optional(FoundInclude{path}) : std::nullopt;
    const std::optional<std::string> found = files_->find_in_any_case(path);
    return found ? std::optional(FoundInclude{.path = *found, .has_other_case = true}) : std::nullopt;
}

std::optional<FoundInclude> Sources::search(std::string_view name, bool angled, const std::string& from,
                                            LetterCase letters) const {
    std::vector<std::string> folders(include_folders_.begin(), include_folders_.end());
    folders.insert(angled ? folders.end() : folders.begin(), folder_of(from));
    for (const std::string& folder : folders)
        if (auto found = look_at(path_under(folder, name), letters)) return found;

    const std::string language = extension_of(from).starts_with(".hlsl") ? "hlsl" : "glsl";
    // Bundlers and engines write a path from the project's root with a slash before it.
    if (name.starts_with('/')) name.remove_prefix(1);
    std::vector<std::string> guesses{std::string(name)};
    for (const std::string folder : {"include/", "includes/"}) {
        guesses.push_back(path_under(folder, name));
        guesses.push_back(path_under(folder + language, name));
    }
    std::optional<FoundInclude> guess = search_above(guesses, from, letters);
    return guess || from == root_ ? guess : search_above(guesses, root_, letters);
}

std::optional<FoundInclude> Sources::search_above(const std::vector<std::string>& names, const std::string& from,
                                                  LetterCase letters) const {
    std::string folder = folder_of(from);
    // Paths stay relative when the user's are; the absolute one only says when to stop.
    for (std::string rest = folder_of(absolute_path(from)); !is_root_folder(rest);
         rest = folder_of(rest), folder = path_under(folder, "..")) {
        for (const std::string& name : names) {
            if (auto found = look_at(path_under(folder, name), letters)) {
                found->guessed = true;
                return found;
            }
        }
        if (files_->exists(path_under(folder, "drawcost.toml")) || files_->exists(path_under(folder, ".git"))) break;
    }
    return std::nullopt;
}

std::vector<std::string> Sources::paths() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> paths;
    paths.reserve(texts_.size());
    for (const auto& [path, text] : texts_) paths.push_back(path);
    return paths;
}

std::vector<Assumption> Sources::spliced_comments() const {
    constexpr std::size_t most = 16;
    const std::scoped_lock lock(mutex_);
    std::vector<Assumption> notes;
    for (const auto& [path, text] : texts_) {
        for (const int line : text.spliced_comments) {
            if (notes.size() == most) return notes;
            notes.push_back(
                {std::string(spliced_comment_note),
                 fmt::format("this comment ends in a backslash (byte 0x5C), so the next line is part of it: `{}`",
                             text.excerpt(line + 1)),
                 {path, line}});
        }
    }
    return notes;
}

}  // namespace drawcost::inline shader_import
