// AVIF, whose boxes are those of the ISO base media file format. Its primary item is the texture.

#include <algorithm>
#include <map>
#include <vector>

#include "estimator/import/image/image_format.h"

namespace drawcost::inline importers {
namespace {

struct Box {
    std::string_view type;
    ByteReader body;
    std::uint64_t end = 0;
};

/// From the reader's position to `end`.
std::vector<Box> boxes_in(ByteReader file, std::uint64_t end) {
    constexpr std::size_t max_boxes = 65'536;
    std::vector<Box> boxes;
    while (file.position() < end) {
        const std::uint64_t start = file.position();
        std::uint64_t size = file.u32();
        const std::string_view type = file.take(4);
        if (size == 1) size = file.u64();
        if (size == 0) size = end - start;
        if (size < 8 || boxes.size() == max_boxes) file.fail("is damaged: its boxes cannot be followed");
        boxes.push_back({type, file, start + size});
        file.seek(start).skip(size);
    }
    return boxes;
}

Box box_of(const std::vector<Box>& boxes, std::string_view type, const ByteReader& file) {
    const auto found = std::ranges::find(boxes, type, &Box::type);
    if (found == boxes.end()) file.fail("is damaged or cut off: it has no '" + std::string(type) + "' box");
    return *found;
}

/// The boxes of `properties` that the 'ipma' box gives to `item`, by their type.
std::map<std::string_view, ByteReader> properties_of(std::uint64_t item, ByteReader associations,
                                                     const std::vector<Box>& properties) {
    const std::size_t id_size = associations.u8() == 0 ? 2 : 4;
    const bool is_wide = (associations.u24() & 1) != 0;
    std::map<std::string_view, ByteReader> found;
    for (std::uint32_t entries = associations.u32(); entries > 0; --entries) {
        const bool is_wanted = associations.number(id_size) == item;
        for (std::uint32_t count = associations.u8(); count > 0; --count) {
            const std::size_t place = is_wide ? associations.u16() & 0x7FFF : associations.u8() & 0x7F;
            if (is_wanted && place > 0 && place <= properties.size())
                found.emplace(properties[place - 1].type, properties[place - 1].body);
        }
    }
    return found;
}

bool is_alpha_plane(const Box& property) {
    return property.type == "auxC" && ByteReader(property.body).skip(4).take_until('\0').ends_with(":alpha");
}

TextureInfo read(const FileData& data) {
    ByteReader file(data);
    file.big_endian = true;
    const std::vector<Box> top = boxes_in(file, file.left());
    if (std::ranges::count(top, "meta", &Box::type) == 0 && std::ranges::count(top, "moov", &Box::type) > 0)
        file.fail("is an AVIF sequence without a still image", ErrorKind::unsupported);
    Box meta = box_of(top, "meta", file);
    const std::vector<Box> parts = boxes_in(meta.body.skip(4), meta.end);
    if (std::ranges::count(parts, "idat", &Box::type) == 0) box_of(top, "mdat", file);

    ByteReader primary = box_of(parts, "pitm", file).body;
    const std::size_t id_size = primary.u32() >> 24 == 0 ? 2 : 4;
    const Box holder = box_of(parts, "iprp", file);
    const std::vector<Box> lists = boxes_in(holder.body, holder.end);
    const Box container = box_of(lists, "ipco", file);
    const std::vector<Box> properties = boxes_in(container.body, container.end);
    std::map own = properties_of(primary.number(id_size), box_of(lists, "ipma", file).body, properties);

    if (!own.contains("ispe")) file.fail("is damaged: its image has no size");
    ByteReader& extents = own.at("ispe").skip(4);
    TextureLayout layout{.width = extents.u32(), .height = extents.u32()};
    if (own.contains("irot") && own.at("irot").u8() % 2 == 1) std::swap(layout.width, layout.height);
    const bool is_grey = own.contains("pixi") && own.at("pixi").skip(4).u8() == 1;
    const bool is_deep = own.contains("pixi") && own.at("pixi").u8() > 8;
    layout.format = source_format(!is_grey, std::ranges::any_of(properties, is_alpha_plane), is_deep ? "16" : "8");
    return source_image(file, "avif", layout, "AVIF");
}

bool recognises(const FileData& data) {
    if (data.bytes.size() < 12 || data.text().substr(4, 4) != "ftyp") return false;
    const std::string_view brands = data.text().substr(0, static_cast<std::uint8_t>(data.text()[3]));
    return brands.find("avif") != std::string_view::npos || brands.find("avis") != std::string_view::npos;
}

}  // namespace

extern const ImageFormat avif_format{.extensions = ".avif ", .recognises = recognises, .read = read};

}  // namespace drawcost::inline importers
