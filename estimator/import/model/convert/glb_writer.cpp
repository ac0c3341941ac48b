#include "estimator/import/model/convert/glb_writer.h"

#include <fmt/core.h>

#include <cmath>

#include "base/json/json_writer.h"
#include "base/process/message.h"

namespace drawcost::inline importers {
namespace {

/// Names come back from the reader with the bytes that the model gave them.
std::string text_of(const Json& json) { return JsonWriter::text_of(json, {JsonEscapes::none, false}); }

}  // namespace

std::string json_string(std::string_view text) { return text_of(text.substr(0, text.find('\0'))); }

std::string json_number(float number) { return text_of(Json::shortest(std::isfinite(number) ? number : 0)); }

std::string json_numbers(std::span<const float> numbers) {
    std::vector<std::string> items(numbers.size());
    std::ranges::transform(numbers, items.begin(), json_number);
    return json_array(items);
}

std::string json_array(const std::vector<std::string>& items) {
    Json list = Json::array();
    for (const std::string& item : items) list.push_back(Json::written(item));
    return text_of(list);
}

std::string json_object(const JsonMembers& members) {
    Json object = Json::object();
    for (const auto& [key, value] : members)
        if (!value.empty()) object[key] = Json::written(value);
    return text_of(object);
}

std::string GlbWriter::add(const std::string& list, const JsonMembers& item) {
    lists_[list].push_back(json_object(item));
    return std::to_string(lists_[list].size() - 1);
}

std::string GlbWriter::add_view(std::span<const std::byte> bytes) {
    const std::size_t offset = binary_.size();
    binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    binary_.resize((binary_.size() + 3) / 4 * 4);
    return add("bufferViews",
               {{"buffer", "0"}, {"byteOffset", std::to_string(offset)}, {"byteLength", std::to_string(bytes.size())}});
}

std::string GlbWriter::add_accessor(std::span<const std::byte> bytes, VertexFormat format) {
    constexpr std::array component_types{"5120", "5121", "5122", "5123", "5125", "", "5126"};
    std::string type = format.count == 16 ? "MAT4" : fmt::format("VEC{}", format.count);
    if (format.count == 1) type = "SCALAR";
    return add("accessors", {{"bufferView", add_view(bytes)},
                             {"componentType", component_types[static_cast<std::size_t>(format.component)]},
                             {"normalized", format.normalized ? "true" : ""},
                             {"type", json_string(type)},
                             {"count", std::to_string(bytes.size() / format.size())}});
}

std::string GlbWriter::finish(JsonMembers root) {
    add("buffers", {{"byteLength", std::to_string(binary_.size())}});
    root["asset"] = text_of({{"version", "2.0"}});
    for (const auto& [name, items] : lists_) root[name] = json_array(items);
    std::string json = json_object(root);
    json.resize((json.size() + 3) / 4 * 4, ' ');

    const auto words = [](std::size_t first, std::size_t second) {
        MessageWriter bytes;
        bytes.put(std::array{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)});
        return bytes.take();
    };
    constexpr std::size_t json_chunk = 0x4E4F534A;
    constexpr std::size_t binary_chunk = 0x004E4942;
    return "glTF" + words(2, 28 + json.size() + binary_.size()) + words(json.size(), json_chunk) + json +
           words(binary_.size(), binary_chunk) + binary_;
}

}  // namespace drawcost::inline importers
