// The half of decode_image that runs in the worker.

#include "estimator/import/image/image_format.h"
#include "estimator/platform/message.h"

namespace drawcost {
namespace {

std::string decode_in_worker(std::string_view request, const FileSource& /*files*/) {
    MessageReader message(request);
    const FileData file{std::string(message.get_text()), std::as_bytes(std::span(message.get_text()))};
    const Pixels pixels = format_of(file).decode(file);
    MessageWriter reply;
    if (const bool facts_only = message.get<bool>(); facts_only) {
        reply.put(examine_pixels(pixels));
        return reply.take();
    }
    reply.put(pixels.width);
    reply.put(pixels.height);
    reply.put_list(pixels.rgba);
    return reply.take();
}

}  // namespace

extern const WorkerService image_service{&image_job, decode_in_worker};

}  // namespace drawcost
