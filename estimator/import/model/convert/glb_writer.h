#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "estimator/asset/model/geometry.h"

namespace drawcost::inline importers {

/// JSON text for values. A number that is not finite becomes 0.
[[nodiscard]] std::string json_string(std::string_view text);
[[nodiscard]] std::string json_number(float number);
[[nodiscard]] std::string json_numbers(std::span<const float> numbers);
[[nodiscard]] std::string json_array(const std::vector<std::string>& items);
/// Each member's value is JSON text. One whose value is empty is left out.
using JsonMembers = std::map<std::string, std::string>;
[[nodiscard]] std::string json_object(const JsonMembers& members);

/// Each `add` gives the new item's index, as JSON text.
class GlbWriter {
public:
    /// `list` is one of glTF's top-level arrays, such as "nodes".
    std::string add(const std::string& list, const JsonMembers& item);
    std::string add_view(std::span<const std::byte> bytes);
    std::string add_accessor(std::span<const std::byte> bytes, VertexFormat format);

    [[nodiscard]] std::string finish(JsonMembers root);

private:
    std::map<std::string, std::vector<std::string>> lists_;
    std::string binary_;
};

}  // namespace drawcost::inline importers
