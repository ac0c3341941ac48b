#include "estimator/import/image/read_image.h"

#include <algorithm>

#include "estimator/import/image/image_format.h"
#include "estimator/platform/find_files.h"
#include "estimator/platform/message.h"

namespace drawcost {
namespace {

constexpr std::uint64_t max_decoded_texels = std::uint64_t{16'384} * 16'384;

}  // namespace

const ImageFormat& format_of(const FileData& file) {
    if (file.bytes.empty()) throw InputError({file.path}, "is empty");
    for (const ImageFormat* format : image_formats())
        if (format->recognises(file)) return *format;
    throw InputError({file.path},
                     "is not an image that drawcost reads (PNG, JPEG, TGA, BMP, PSD, HDR, WebP, EXR, KTX, KTX2, "
                     "Basis, DDS, ASTC or PVR)");
}

bool has_image_extension(const std::string& path) {
    const std::string word = extension_of(path) + ' ';
    return word.size() > 1 && std::ranges::any_of(image_formats(), [&](const ImageFormat* format) {
               return format->extensions.find(word) != std::string_view::npos;
           });
}

TextureInfo read_image_info(const FileData& file) {
    TextureInfo info = format_of(file).read(file);
    info.file_bytes = {file.bytes.size()};
    return info;
}

namespace {

std::string run_decoder(const FileData& file, bool facts_only) {
    const TextureLayout layout = read_image_info(file).layout;
    const std::uint64_t texels = std::uint64_t{layout.width} * layout.height;
    if (texels > max_decoded_texels)
        throw InputError({file.path}, "has " + with_commas(texels) + " texels; the limit for reading pixels is " +
                                          with_commas(max_decoded_texels));
    MessageWriter request;
    request.put_text(file.path);
    request.put_text(file.text());
    request.put(facts_only);
    // A stream that unpacks to far more than its header says runs into these.
    const std::uint64_t size = texels + file.bytes.size();
    const WorkerLimits limits{.time = {0.7 + static_cast<double>(size) * 2e-6}, .memory = {50'000'000 + size * 40}};
    return image_job.run(file.path, request.take(), FileSource(), limits);
}

}  // namespace

std::optional<PixelFacts> examine_image(const FileData& file) {
    if (!format_of(file).decode) return std::nullopt;
    return MessageReader(run_decoder(file, true)).get<PixelFacts>();
}

std::optional<Pixels> decode_image(const FileData& file) {
    if (!format_of(file).decode) return std::nullopt;
    const std::string bytes = run_decoder(file, false);
    MessageReader reply(bytes);
    return Pixels{reply.get<std::uint32_t>(), reply.get<std::uint32_t>(), reply.get_list<std::uint8_t>()};
}

}  // namespace drawcost
