// OpenEXR. The texture is one layer of the first part: its data window, at the largest level.

#include "estimator/import/image/formats/exr.h"

#include <algorithm>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

constexpr std::uint32_t tiled_flag = 0x200;
constexpr std::uint32_t deep_flag = 0x800;
constexpr std::uint32_t multipart_flag = 0x1000;
constexpr std::uint32_t last_decoded_compression = 9;  // DWAB

struct Channel {
    std::string_view name;
    bool is_half = true;
    bool is_subsampled = false;

    /// With its dot; empty for the default layer.
    [[nodiscard]] std::string_view layer() const { return name.substr(0, name.rfind('.') + 1); }
    [[nodiscard]] std::string_view role() const { return name.substr(layer().size()); }
};

struct Part {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t compression = 0;
    bool is_tiled = false;
    bool is_deep = false;
    std::vector<Channel> channels;
};

void read_channels(ByteReader list, Part& part) {
    for (std::string_view name = list.take_until('\0'); !name.empty(); name = list.take_until('\0')) {
        const bool is_half = list.u32() == 1;
        const std::array sampling{list.skip(4).u32(), list.u32()};
        part.channels.push_back({name, is_half, sampling != std::array{1U, 1U}});
    }
}

void read_window(ByteReader box, Part& part) {
    const std::uint32_t left = box.u32();
    const std::uint32_t top = box.u32();
    part.width = box.u32() - left + 1;
    part.height = box.u32() - top + 1;
}

Part read_part(ByteReader& file, std::uint32_t flags) {
    Part part{.is_tiled = (flags & tiled_flag) != 0};
    for (std::string_view name = file.take_until('\0'); !name.empty(); name = file.take_until('\0')) {
        file.take_until('\0');
        const std::uint32_t size = file.u32();
        if (name == "channels") read_channels(file, part);
        if (name == "dataWindow") read_window(file, part);
        if (name == "compression") part.compression = ByteReader(file).u8();
        const std::string_view value = file.take(size);
        if (name == "type" && (flags & (deep_flag | multipart_flag)) != 0) {
            part.is_tiled = value == "tiledimage" || value == "deeptile";
            part.is_deep = value.starts_with("deep");
        }
    }
    if (part.channels.empty()) file.fail("is damaged: it has no channels");
    return part;
}

/// The tables of offsets end where the first chunk starts, and the last chunk must be whole.
void check_chunks(ByteReader& file, const std::vector<Part>& parts, bool is_multipart) {
    std::uint64_t first = file.position() + 8;
    std::uint64_t last = 0;
    for (bool any = false; file.position() < first; any = true) {
        const std::uint64_t offset = file.u64();
        if (offset < file.position()) file.fail("is cut off: its table of chunks was never completed");
        first = any ? std::min(first, offset) : offset;
        last = std::max(last, offset);
    }
    file.seek(last);
    const std::uint32_t index = is_multipart ? file.u32() : 0;
    if (index >= parts.size()) file.fail("is damaged: a chunk belongs to no part");
    file.skip(parts[index].is_tiled ? 16 : 4);
    if (parts[index].is_deep) {
        const std::array sizes{file.u64(), file.u64(), file.u64()};
        file.skip(sizes[0]).skip(sizes[1]);
    } else {
        file.skip(file.u32());
    }
}

struct Layer {
    std::vector<Channel> channels;  ///< Alpha is last.
    bool has_alpha = false;
};

/// The default layer if it has colour, or else the first that has. Depth and other data count only without any.
Layer texture_layer(const std::vector<Channel>& channels) {
    constexpr std::array<std::string_view, 6> roles{"R", "G", "B", "Y", "RY", "BY"};
    const auto rank = [&](const Channel& channel) {
        return std::pair(std::ranges::count(roles, channel.role()) == 0, !channel.layer().empty());
    };
    const std::string_view chosen = std::ranges::min(channels, {}, rank).layer();
    Layer layer;
    const auto add = [&](std::string_view role) {
        const auto found = std::ranges::find(channels, std::string(chosen).append(role), &Channel::name);
        if (found != channels.end()) layer.channels.push_back(*found);
        return found != channels.end();
    };
    for (const std::string_view role : std::span(roles).first(3)) add(role);
    if (layer.channels.empty())
        for (const std::string_view role : std::span(roles).last(3)) add(role);
    if (layer.channels.empty())
        for (const Channel& channel : channels)
            if (channel.layer() == chosen && channel.role() != "A" && layer.channels.size() < 3)
                layer.channels.push_back(channel);
    const bool has_color = !layer.channels.empty();
    layer.has_alpha = add("A") && has_color;
    return layer;
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    const std::uint32_t flags = file.seek(4).u32();
    const bool is_multipart = (flags & multipart_flag) != 0;
    std::vector parts{read_part(file, flags)};
    while (is_multipart && !file.rest().starts_with('\0')) parts.push_back(read_part(file, flags));
    check_chunks(file.skip(is_multipart ? 1 : 0), parts, is_multipart);

    const Part& part = parts.front();
    const Layer layer = texture_layer(part.channels);
    std::string undecoded;
    if (std::ranges::any_of(layer.channels, &Channel::is_subsampled)) undecoded = "an EXR with subsampled channels";
    if (part.is_deep) undecoded = "a deep EXR";
    if (const std::uint32_t newest = std::ranges::max(parts, {}, &Part::compression).compression;
        newest > last_decoded_compression)
        undecoded = "an EXR with compression " + std::to_string(newest);
    const bool is_half = std::ranges::all_of(layer.channels, &Channel::is_half);
    const std::size_t channels = layer.has_alpha ? 4 : layer.channels.size();
    return source_image(file, "exr", {*plain_format(channels, is_half ? "16f" : "32f"), part.width, part.height},
                        undecoded);
}

}  // namespace

std::vector<std::string> exr_texture_channels(const FileData& data) {
    ByteReader file(data);
    const Part part = read_part(file, file.seek(4).u32());
    std::vector<std::string> names;
    for (const Channel& channel : texture_layer(part.channels).channels) names.emplace_back(channel.name);
    return names;
}

extern const ImageFormat exr_format{
    .extensions = ".exr ",
    .recognises = [](const FileData& data) { return data.text().starts_with("\x76\x2F\x31\x01"); },
    .read = read};

}  // namespace drawcost::inline importers
