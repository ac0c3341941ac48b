#include "estimator/import/engine/unity/bundle.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <lz4.h>
#include <lzma.h>

#include "base/files/path.h"
#include "base/process/parallel.h"

namespace drawcost::unity {
namespace {

enum Flags : std::uint16_t { method_mask = 0x3F, directory_at_end = 0x80, pads_blocks = 0x200, encrypted = 0x1400 };
constexpr std::uint32_t stored = 0;
constexpr std::uint32_t lzma = 1;
constexpr std::uint32_t max_directory_bytes = 64U << 20;
constexpr const char* damaged = "is damaged or encrypted: a block does not unpack";

bool unpack_lzma(std::string_view packed, std::span<char> out) {
    constexpr std::size_t header_size = 5;
    if (packed.size() < header_size) return false;
    // One byte holds three settings. No match reaches further back than the output does.
    const unsigned settings = static_cast<unsigned char>(packed[0]);
    lzma_options_lzma options{.mode = LZMA_MODE_FAST, .mf = LZMA_MF_HC3};
    options.dict_size =
        static_cast<std::uint32_t>(std::clamp<std::size_t>(out.size(), LZMA_DICT_SIZE_MIN, std::size_t{1} << 26));
    options.lc = settings % 9;
    options.lp = settings / 9 % 5;
    options.pb = settings / 45;
    const std::array<lzma_filter, 2> filters{{{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, nullptr}}};
    lzma_stream stream{};
    if (lzma_raw_decoder(&stream, filters.data()) != LZMA_OK) return false;
    // NOLINTBEGIN(*-reinterpret-cast): the library takes unsigned bytes.
    stream.next_in = reinterpret_cast<const std::uint8_t*>(packed.data() + header_size);
    stream.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    // NOLINTEND(*-reinterpret-cast)
    stream.avail_in = packed.size() - header_size;
    stream.avail_out = out.size();
    // Unity writes no end mark, so only the count of bytes tells.
    [[maybe_unused]] const lzma_ret status = lzma_code(&stream, LZMA_RUN);
    const bool is_whole = stream.avail_out == 0;
    lzma_end(&stream);
    return is_whole;
}

bool unpack(std::uint32_t method, std::string_view packed, std::span<char> out) {
    if (method != stored) return method == lzma ? unpack_lzma(packed, out) : unpack_lz4(packed, out);
    if (packed.size() != out.size()) return false;
    std::ranges::copy(packed, out.begin());
    return true;
}

std::uint64_t padding(const ByteReader& in) { return (16 - in.position() % 16) % 16; }

}  // namespace

bool may_be_bundle(const std::string& path) { return has_extension(path, "  .bundle .unity3d .ab .assetbundle "); }

bool is_bundle(std::string_view bytes) { return bytes.starts_with(std::string_view("UnityFS\0", 8)); }

bool unpack_lz4(std::string_view packed, std::span<char> out) {
    if (std::max(packed.size(), out.size()) > LZ4_MAX_INPUT_SIZE) return false;
    const auto size = static_cast<int>(out.size());
    return LZ4_decompress_safe(packed.data(), out.data(), static_cast<int>(packed.size()), size) == size;
}

Bundle::Bundle(FileData file) : file_(std::move(file)) {
    ByteReader in(file_);
    in.big_endian = true;
    in.take_until('\0');
    const std::uint32_t version = in.u32();
    in.take_until('\0');
    const std::string_view editor = in.take_until('\0');
    const std::uint32_t packed_size = in.skip(8).u32();
    const std::uint32_t size = in.u32();
    const std::uint32_t flags = in.u32();
    if ((flags & encrypted) != 0)
        in.fail("is an encrypted bundle; price one that is built without a key", ErrorKind::unsupported);
    // Late releases of 2019.4 pad the header without saying so.
    const bool is_padded = editor.starts_with("2019.4") &&
                           in.rest().substr(0, padding(in)).find_first_not_of('\0') == std::string_view::npos;
    if (version >= 7 || is_padded) in.skip(padding(in));
    if (size > max_directory_bytes || packed_size > in.left()) in.cut_off();
    const std::string_view packed =
        (flags & directory_at_end) != 0 ? in.rest().substr(in.left() - packed_size) : in.take(packed_size);
    std::string directory(size, '\0');
    if (!unpack(flags & method_mask, packed, directory)) in.fail(damaged);
    if ((flags & pads_blocks) != 0) in.skip(padding(in));
    read_directory(directory, in);
}

void Bundle::read_directory(const std::string& directory, ByteReader& blocks) {
    const FileData data{file_.path, std::as_bytes(std::span(directory))};
    ByteReader in(data);
    in.big_endian = true;
    for (std::uint32_t left = in.skip(16).u32(); left > 0; --left) {
        Block block{.start = size_, .size = in.u32()};
        block.packed = blocks.take(in.u32());
        block.method = in.u16() & method_mask;
        constexpr std::uint64_t best_ratio = 8192;
        if (block.size > (block.packed.size() + 1) * best_ratio) in.fail(damaged);
        size_ += block.size;
        blocks_.push_back(block);
    }
    if (size_ > max_bundle_bytes)
        in.fail(fmt::format("unpacks to more than the limit of {} GB", max_bundle_bytes >> 30));
    bytes_ = std::make_unique_for_overwrite<char[]>(size_);  // NOLINT(*-avoid-c-arrays)
    std::uint64_t held = 0;
    for (std::uint32_t left = in.u32(); left > 0; --left) {
        const Part part{in.u64(), in.u64()};
        constexpr std::uint32_t holds_objects = 4;
        const bool is_serialized = (in.u32() & holds_objects) != 0;
        parts_.emplace(in.take_until('\0'), part);
        held += part.size;
        if (part.start > size_ || part.size > size_ - part.start || held > size_) in.fail("has a damaged directory");
        if (is_serialized)
            files_.emplace_back(FileData{file_.path, std::as_bytes(std::span(unpacked(part.start, part.size)))});
    }
}

std::string_view Bundle::unpacked(std::uint64_t start, std::uint64_t size) {
    std::vector<Block*> needed;
    auto block = std::ranges::partition_point(blocks_, [&](const Block& one) { return one.start + one.size <= start; });
    for (; block != blocks_.end() && block->start < start + size; ++block)
        if (!std::exchange(block->is_unpacked, true)) needed.push_back(&*block);
    parallel_for(needed.size(), [&](std::size_t i) {
        if (!unpack(needed[i]->method, needed[i]->packed, {bytes_.get() + needed[i]->start, needed[i]->size}))
            throw InputError({file_.path}, damaged);
    });
    return {bytes_.get() + start, size};
}

std::string_view Bundle::streamed(const Value& stream) {
    const auto part = parts_.find(last_part(stream["path"].text));
    const double offset = stream["offset"].number();
    const double size = stream["size"].number();
    if (part == parts_.end() || offset < 0 || size < 0 || offset + size > static_cast<double>(part->second.size))
        throw InputError({file_.path}, "lacks the data that one of its meshes names");
    return unpacked(part->second.start + static_cast<std::uint64_t>(offset), static_cast<std::uint64_t>(size));
}

}  // namespace drawcost::unity
