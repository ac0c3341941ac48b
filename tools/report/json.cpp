#include "tools/report/json.h"

#include <ostream>

namespace drawcost {

void write_json(std::ostream& stream, Json body) {
    Json document{{"schema", 1}};
    for (auto member = body.begin(); member != body.end(); ++member) document[member.key()] = std::move(*member);
    // File names and shader text need not be valid UTF-8.
    stream << document.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
}

Json assumptions_json(std::span<const Assumption> assumptions) {
    Json list = Json::array();
    for (const Assumption& assumption : assumptions) {
        Json entry{{"kind", assumption.kind}, {"message", assumption.message}};
        if (!assumption.where.file.empty()) entry["file"] = assumption.where.file;
        if (assumption.where.line > 0) entry["line"] = assumption.where.line;
        list.push_back(std::move(entry));
    }
    return list;
}

Json error_json(const std::string& file, const InputError& error) { return {{"file", file}, {"error", error.what()}}; }

}  // namespace drawcost
