#include "estimator/import/engine/value.h"

#include <algorithm>
#include <cmath>

#include "base/text/text.h"

namespace drawcost::inline engines {
namespace {

const Value nothing;

constexpr double largest_real = 1e30;

}  // namespace

const Value& Value::operator[](std::string_view key) const {
    for (std::size_t i = std::min(keys.size(), items.size()); i-- > 0;)
        if (keys[i] == key) return items[i];
    return nothing;
}

const Value& Value::item(std::size_t index) const { return index < items.size() ? items[index] : nothing; }

const Value& Value::either(std::string_view key, std::string_view other) const {
    const Value& first = (*this)[key];
    return first ? first : (*this)[other];
}

double Value::number(double fallback) const {
    double found = kind == Kind::number ? scalar : fallback;
    if (kind == Kind::text) found = to_number<double>(text).value_or(fallback);
    return std::isfinite(found) ? found : fallback;
}

float Value::real(float fallback) const {
    return static_cast<float>(std::clamp(number(fallback), -largest_real, largest_real));
}

int Value::integer(int fallback) const { return static_cast<int>(std::clamp(number(fallback), -2e9, 2e9)); }

glm::vec4 Value::vec4(glm::vec4 fallback) const {
    for (int axis = 0; axis < 4; ++axis) {
        const auto at = static_cast<std::size_t>(axis);
        if (at < numbers.size()) fallback[axis] = of_number(numbers[at]).real(fallback[axis]);
        if (kind == Kind::map)
            fallback[axis] = either(std::string_view("xyzw").substr(at, 1), std::string_view("rgba").substr(at, 1))
                                 .real(fallback[axis]);
    }
    return fallback;
}

Value& Value::add(std::string key, Value value) {
    kind = Kind::map;
    keys.resize(items.size());
    keys.push_back(std::move(key));
    return items.emplace_back(std::move(value));
}

Value& Value::member(std::string_view key) {
    for (std::size_t i = std::min(keys.size(), items.size()); i-- > 0;)
        if (keys[i] == key) return items[i];
    return add(std::string(key), {});
}

}  // namespace drawcost::inline engines
