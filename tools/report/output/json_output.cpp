#include "tools/report/output/json_output.h"

namespace drawcost::inline writers {

void write_document(std::ostream& stream, const JsonWriter::Fill& fill, JsonStyle style) {
    JsonWriter::print(stream, style, [&](JsonWriter& writer) {
        writer.member("schema", 1);
        fill(writer);
    });
}

void write_json(std::ostream& stream, const Json& body) {
    write_document(stream, [&](JsonWriter& writer) { writer.members(body); });
}

Json assumptions_json(std::span<const Assumption> assumptions) {
    Json list = Json::array();
    for (const Assumption& assumption : assumptions) {
        Json entry{{"kind", assumption.kind}, {"message", assumption.message}};
        if (!assumption.where.file.empty()) entry["file"] = assumption.where.file;
        if (assumption.where.line > 0) entry["line"] = assumption.where.line;
        if (assumption.is_omission) entry["omission"] = true;
        list.push_back(std::move(entry));
    }
    return list;
}

Json error_json(const std::string& file, const InputError& error) { return {{"file", file}, {"error", error.what()}}; }

}  // namespace drawcost::inline writers
