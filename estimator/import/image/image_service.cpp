// The half of decode_image that runs in the worker.

#include "base/process/message.h"
#include "estimator/import/image/decoders/decoders.h"
#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

DecodedImage decode(const FileData& file) {
    const TextureInfo info = format_of(file).read(file);
    if (info.container == "exr") return decode_exr(file, info);
    if (info.container == "psd" || info.container == "psb") return decode_psd(file, info);
    if (info.container == "tiff") return decode_tiff(file, info);
    if (info.container == "webp") return decode_webp(file, info);
    return decode_with_stb(file, info);
}

std::string decode_in_worker(std::string_view request, const FileSource& /*files*/) {
    MessageReader message(request);
    const FileData file{std::string(message.get_text()), std::as_bytes(std::span(message.get_text()))};
    DecodedImage image = decode(file);
    MessageWriter reply;
    if (const bool facts_only = message.get<bool>(); facts_only) {
        reply.put(image.facts());
        return reply.take();
    }
    const Pixels& pixels = image.pixels();
    reply.put(pixels.width);
    reply.put(pixels.height);
    reply.put_list(pixels.rgba);
    return reply.take();
}

}  // namespace

extern const WorkerService image_service{&image_job, decode_in_worker};

}  // namespace drawcost::inline importers
