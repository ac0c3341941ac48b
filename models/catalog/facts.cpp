#include "models/catalog/facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text/names.h"

namespace drawcost::inline models {
namespace {

std::string display(const TomlValue& value) {
    if (value.is_string()) return value.string();
    if (value.is_boolean()) return value.boolean() ? "true" : "false";
    constexpr double any = std::numeric_limits<double>::max();
    if (value.is_number()) return fmt::format("{}", value.number(-any, any));
    std::vector<std::string> parts;
    if (value.is_array()) {
        for (const TomlValue& item : value.items()) parts.push_back(display(item));
        return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    for (const TomlValue& member : value.members()) parts.push_back(member.key() + " = " + display(member));
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

Fact describe(std::string_view key, const TomlValue& entry, const TomlValue& value) {
    Fact fact{.key = std::string(key), .value = display(value)};
    if (&entry == &value) return fact;
    entry.allow_keys({"value", "sourced", "fitted", "guessed"});
    if (entry.members().size() > 2) entry.fail(fmt::format("'{}' has more than one basis", key));
    for (const TomlValue& member : entry.members()) {
        if (&member == &value) continue;
        fact.basis = parse_name<Basis>("basis", member.key(), basis_names);
        fact.note = member.string();
    }
    return fact;
}

}  // namespace

const TomlValue* FactReader::find(std::string_view key) {
    const bool first_time = asked_.emplace(key).second;
    const std::size_t dot = key.find('.');
    for (const TomlValue& layer : layers_) {
        const TomlValue* section = layer.find(key.substr(0, dot));
        const TomlValue* entry = section ? section->find(key.substr(dot + 1)) : nullptr;
        if (!entry) continue;
        const TomlValue* wrapped = entry->is_table() ? entry->find("value") : nullptr;
        const TomlValue* value = wrapped ? wrapped : entry;
        if (first_time) facts_.push_back(describe(key, *entry, *value));
        return value;
    }
    return nullptr;
}

const TomlValue& FactReader::at(std::string_view key) {
    const TomlValue* value = find(key);
    if (!value) throw InputError({layers_.front().where().file}, fmt::format("'{}' is missing", key));
    return *value;
}

std::vector<Fact> FactReader::finish() {
    const auto require_asked = [&](const std::string& key, const TomlValue& value) {
        if (!asked_.contains(key)) value.fail(unknown_name("key", key, {asked_.begin(), asked_.end()}));
    };
    for (const TomlValue& layer : layers_) {
        for (const TomlValue& section : layer.members()) {
            if (!section.is_table()) {
                require_asked(section.key(), section);
                continue;
            }
            for (const TomlValue& entry : section.members()) require_asked(section.key() + '.' + entry.key(), entry);
        }
    }
    return std::move(facts_);
}

const Fact* find_fact(std::span<const Fact> facts, std::string_view key) {
    const auto found = std::ranges::find(facts, key, &Fact::key);
    return found == facts.end() ? nullptr : &*found;
}

}  // namespace drawcost::inline models
