#include "models/base/toml_value.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "models/base/names.h"

namespace drawcost {
namespace {

TomlValue convert(const toml::node& node, const std::string& key, const std::string& file) {
    const SourceLocation where{file, static_cast<int>(node.source().begin.line)};
    if (const toml::table* table = node.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> sorted;
        for (const auto& [name, member] : *table) sorted.emplace_back(&name, &member);
        std::ranges::stable_sort(
            sorted, [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
        TomlValue::Table converted;
        for (const auto& [name, member] : sorted)
            converted.members.push_back(convert(*member, std::string(name->str()), file));
        return {key, where, std::move(converted)};
    }
    if (const toml::array* array = node.as_array()) {
        TomlValue::Array converted;
        for (const toml::node& item : *array) converted.items.push_back(convert(item, key, file));
        return {key, where, std::move(converted)};
    }
    if (const auto* flag = node.as_boolean()) return {key, where, flag->get()};
    if (const auto* whole = node.as_integer()) return {key, where, static_cast<double>(whole->get())};
    if (const auto* real = node.as_floating_point()) return {key, where, real->get()};
    if (const auto* text = node.as_string()) return {key, where, text->get()};
    throw InputError(where, fmt::format("'{}' is a date or a time; put it in quotes", key));
}

}  // namespace

TomlValue::TomlValue(std::string key, SourceLocation where, Content content)
    : key_(std::move(key)), where_(std::move(where)), content_(std::move(content)) {}

TomlValue TomlValue::parse(std::string_view text, const std::string& file) {
    try {
        return convert(toml::parse(text), "", file);
    } catch (const toml::parse_error& error) {
        throw InputError({file, static_cast<int>(error.source().begin.line)}, std::string(error.description()));
    }
}

TomlValue TomlValue::load(const std::string& file) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) throw InputError({file}, "no such file");
    const std::ifstream stream(file, std::ios::binary);
    if (!stream) throw InputError({file}, "cannot be read");
    std::ostringstream text;
    text << stream.rdbuf();
    return parse(text.view(), file);
}

void TomlValue::fail(const std::string& reason) const { throw InputError(where_, reason); }

template <class T>
const T& TomlValue::as(std::string_view expected) const {
    const T* value = std::get_if<T>(&content_);
    if (!value) fail(fmt::format("'{}' must be {}", key_, expected));
    return *value;
}

bool TomlValue::boolean() const { return as<bool>("true or false"); }
const std::string& TomlValue::string() const { return as<std::string>("a string in quotes"); }
const std::vector<TomlValue>& TomlValue::items() const { return as<Array>("a list in [brackets]").items; }
const std::vector<TomlValue>& TomlValue::members() const { return as<Table>("a table").members; }

double TomlValue::number(double least, double most) const {
    const double value = as<double>("a number");
    if (std::isnan(value) || value < least || value > most)
        fail(fmt::format("'{}' is {}; it must be from {} to {}", key_, value, least, most));
    return value;
}

std::int64_t TomlValue::integer(std::int64_t least, std::int64_t most) const {
    const double value = number(static_cast<double>(least), static_cast<double>(most));
    if (value != std::floor(value)) fail(fmt::format("'{}' is {}; it must be a whole number", key_, value));
    return value >= static_cast<double>(most) ? most : static_cast<std::int64_t>(value);
}

std::vector<std::string> TomlValue::strings() const {
    if (is_string()) return {string()};
    std::vector<std::string> result;
    for (const TomlValue& item : items()) result.push_back(item.string());
    return result;
}

const TomlValue* TomlValue::find(std::string_view key) const {
    const auto found = std::ranges::find(members(), key, &TomlValue::key_);
    return found == members().end() ? nullptr : &*found;
}

const TomlValue& TomlValue::at(std::string_view key) const {
    const TomlValue* member = find(key);
    if (!member) fail(key_.empty() ? fmt::format("'{}' is missing", key) : fmt::format("'{}' needs '{}'", key_, key));
    return *member;
}

void TomlValue::allow_keys(const std::vector<std::string>& keys) const {
    for (const TomlValue& member : members())
        if (std::ranges::find(keys, member.key_) == keys.end()) member.fail(unknown_name("key", member.key_, keys));
}

void TomlValue::merge(const TomlValue& overrides) {
    if (!is_table() || !overrides.is_table()) {
        *this = overrides;
        return;
    }
    std::vector<TomlValue>& own = std::get<Table>(content_).members;
    for (const TomlValue& member : overrides.members()) {
        const auto found = std::ranges::find(own, member.key_, &TomlValue::key_);
        if (found == own.end())
            own.push_back(member);
        else
            found->merge(member);
    }
}

}  // namespace drawcost
