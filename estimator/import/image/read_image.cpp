#include "estimator/import/image/read_image.h"

#include <algorithm>

#include "base/files/path.h"
#include "base/process/message.h"
#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

/// The name of a format that we know by its signature and do not read, as an editor may save it under any extension.
std::string_view foreign_format(std::string_view bytes) {
    using namespace std::string_view_literals;
    struct Signature {
        std::size_t offset;
        std::string_view bytes;
        std::string_view name;
    };
    constexpr auto signatures = std::to_array<Signature>({{4, "ftyp", "HEIF"},
                                                          {4, "JXL ", "JPEG XL"},
                                                          {0, "\xFF\x0A", "JPEG XL"},
                                                          {4, "jP  ", "JPEG 2000"},
                                                          {0, "II\xBC", "JPEG XR"},
                                                          {0, "qoif", "QOI"},
                                                          {0, "\0\0\1\0"sv, "Windows icon"},
                                                          {0, "<svg", "SVG"}});
    for (const Signature& signature : signatures)
        if (bytes.substr(std::min(signature.offset, bytes.size())).starts_with(signature.bytes)) return signature.name;
    return {};
}

}  // namespace

const ImageFormat& format_of(const FileData& file) {
    if (file.bytes.empty()) throw InputError({file.path}, "is empty");
    for (const ImageFormat* format : image_formats())
        if (format->recognises(file)) return *format;
    if (const std::string_view name = foreign_format(file.text()); !name.empty())
        throw InputError({file.path}, "is in the " + std::string(name) + " format, which drawcost does not read",
                         ErrorKind::unsupported);
    throw InputError({file.path},
                     "is not an image that drawcost reads (PNG, JPEG, TGA, BMP, GIF, TIFF, PSD, HDR, WebP, AVIF, EXR, "
                     "KTX, KTX2, Basis, DDS, ASTC or PVR)");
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

std::optional<std::string> run_decoder(const FileData& file, bool facts_only) {
    const TextureInfo info = read_image_info(file);
    if (!info.is_source || !info.undecoded.empty()) return std::nullopt;
    const std::uint64_t texels = std::uint64_t{info.layout.width} * info.layout.height;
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
    const std::optional<std::string> bytes = run_decoder(file, true);
    if (!bytes) return std::nullopt;
    return MessageReader(*bytes).get<PixelFacts>();
}

std::optional<Pixels> decode_image(const FileData& file) {
    const std::optional<std::string> bytes = run_decoder(file, false);
    if (!bytes) return std::nullopt;
    MessageReader reply(*bytes);
    return Pixels{reply.get<std::uint32_t>(), reply.get<std::uint32_t>(), reply.get_list<std::uint8_t>()};
}

}  // namespace drawcost::inline importers
