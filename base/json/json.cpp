#include "base/json/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace drawcost::inline base {

Json::Json(std::string text) : kind_(Kind::text), text_(std::move(text)) {}

Json::Json(std::initializer_list<JsonMember> members) : kind_(Kind::object) {
    keys_.reserve(members.size());
    children_.reserve(members.size());
    for (const JsonMember& member : members) {
        keys_.emplace_back(member.key);
        children_.push_back(std::move(member.value));
    }
}

Json Json::object() { return std::initializer_list<JsonMember>{}; }

Json Json::array(std::initializer_list<Json> items) {
    Json list;
    list.kind_ = Kind::array;
    list.children_ = items;
    return list;
}

Json Json::shortest(double number) { return std::isfinite(number) ? written(fmt::format("{}", number)) : Json(); }

Json Json::shortest(float number) { return std::isfinite(number) ? written(fmt::format("{}", number)) : Json(); }

Json Json::written(std::string text) {
    Json value(std::move(text));
    value.kind_ = Kind::written;
    return value;
}

Json& Json::operator[](std::string_view key) {
    kind_ = Kind::object;
    if (const auto found = std::ranges::find(keys_, key); found != keys_.end())
        return children_[static_cast<std::size_t>(found - keys_.begin())];
    keys_.emplace_back(key);
    return children_.emplace_back();
}

void Json::update(Json other) {
    for (std::size_t i = 0; i < other.keys_.size(); ++i) (*this)[other.keys_[i]] = std::move(other.children_[i]);
}

void Json::push_back(Json item) {
    kind_ = Kind::array;
    children_.push_back(std::move(item));
}

}  // namespace drawcost::inline base
