#include "estimator/import/model/convert/converted_model.h"

#include <algorithm>

#include "base/files/path.h"
#include "base/process/message.h"

namespace drawcost::inline importers {
namespace {

constexpr Bytes max_source_model{1'000'000'000};

/// A large file is allowed more. A tiny one that hangs, or whose nodes double at each level, is stopped soon, unless
/// it is a list of other models.
WorkerLimits limits_for(const FileData& model) {
    const std::string extension = extension_of(model.path);
    const double megabytes = static_cast<double>(model.bytes.size()) / 1e6;
    const double allowance = extension == ".lws" || extension == ".irr" ? 5 : std::min(0.7 + megabytes * 20, 5.0);
    return {.time = {allowance + megabytes * 2}, .memory = {1'000'000'000 + model.bytes.size() * 100}};
}

}  // namespace

std::string ConvertedModel::as_reply() const {
    MessageWriter reply;
    reply.put(omissions.size());
    for (const std::string& omission : omissions) reply.put_text(omission);
    reply.put_text(glb.text());
    return reply.take();
}

ConvertedModel convert_in_worker(const WorkerJob& job, const FileData& model, const FileSource& files) {
    if (model.bytes.size() > max_source_model.value)
        throw InputError({model.path}, "is past the limit of " + to_text(max_source_model) + " for a source format");
    const auto bytes = std::make_shared<const std::string>(job.run(model.path, model.path, files, limits_for(model)));
    MessageReader reply(*bytes);
    ConvertedModel converted;
    for (auto left = reply.get<std::size_t>(); left > 0; --left) converted.omissions.emplace_back(reply.get_text());
    converted.glb = {model.path, std::as_bytes(std::span(reply.get_text())), bytes};
    return converted;
}

}  // namespace drawcost::inline importers
