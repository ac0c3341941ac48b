#include "estimator/import/shader/text/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "estimator/platform/find_files.h"
#include "models/base/text.h"

namespace drawcost::inline shader_import {
namespace {

namespace fs = std::filesystem;

std::string joined(const fs::path& folder, std::string_view name) {
    std::string portable(name);
    std::ranges::replace(portable, '\\', '/');
    return (folder / portable).lexically_normal().string();
}

std::string_view text_of(const FileData& data) {
    std::string_view text = data.text();
    if (text.size() > max_source_bytes)
        throw InputError({data.path}, fmt::format("is over the limit of {} MB for a shader", max_source_bytes >> 20));
    text = without_byte_order_mark(text);
    // Engines dump a shader with the zero that ends its string.
    if (text.ends_with('\0')) text.remove_suffix(1);
    if (text.find('\0') != std::string_view::npos)
        throw InputError({data.path}, "is neither SPIR-V nor UTF-8 text; if it is UTF-16, save it as UTF-8");
    return text;
}

}  // namespace

std::string SourceText::excerpt(int line) const {
    std::string_view rest = text;
    for (int passed = 1; passed < line; ++passed) {
        const std::size_t end = rest.find_first_of("\r\n");
        if (end == std::string_view::npos) return {};
        rest.remove_prefix(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1));
    }
    rest = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    rest = rest.substr(0, rest.find_last_not_of(" \t") + 1);
    constexpr std::size_t longest = 160;
    std::string shown(rest.substr(0, longest));
    std::ranges::replace(shown, '\t', ' ');
    return rest.size() > longest ? shown + "..." : shown;
}

const SourceText& Sources::add(FileData data) {
    const std::scoped_lock lock(mutex_);
    const std::string_view text = text_of(data);
    const auto [entry, is_new] = texts_.try_emplace(data.path);
    SourceText& source = entry->second;
    if (!is_new) return source;
    source = {std::move(data), text};
    try {
        source.tokens = tokenize(text, &source);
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

std::optional<FoundInclude> Sources::find_include(std::string_view name, bool angled, const std::string& from) const {
    if (name.find("://") != std::string_view::npos) return std::nullopt;
    std::vector<fs::path> folders(include_folders_.begin(), include_folders_.end());
    folders.insert(angled ? folders.end() : folders.begin(), fs::path(from).parent_path());
    for (const fs::path& folder : folders)
        if (std::string path = joined(folder, name); files_->exists(path)) return FoundInclude{std::move(path)};

    const std::string language = extension_of(from).starts_with(".hlsl") ? "hlsl" : "glsl";
    std::vector<std::string> guesses{std::string(name)};
    for (const std::string folder : {"include/", "includes/"}) {
        guesses.push_back(joined(folder, name));
        guesses.push_back(joined(folder + language, name));
    }
    std::optional<std::string> guess = find_above(from, guesses);
    if (!guess && from != root_) guess = find_above(root_, guesses);
    return guess ? std::optional(FoundInclude{*guess, true}) : std::nullopt;
}

std::optional<std::string> Sources::find_above(const std::string& from, const std::vector<std::string>& names) const {
    std::error_code ignored;
    fs::path folder = fs::path(from).parent_path();
    // Paths stay relative when the user's are; the absolute one only says when to stop.
    for (fs::path rest = fs::absolute(from, ignored).lexically_normal().parent_path(); rest.has_relative_path();
         rest = rest.parent_path(), folder /= "..") {
        for (const std::string& name : names)
            if (std::string path = joined(folder, name); files_->exists(path)) return path;
        if (files_->exists(joined(folder, "drawcost.toml")) || files_->exists(joined(folder, ".git"))) break;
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

}  // namespace drawcost::inline shader_import
