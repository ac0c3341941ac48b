#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "estimator/estimate/art/texture_files.h"
#include "estimator/import/image/read_image.h"
#include "tests/assets/fixtures.h"
#include "tests/assets/image_files.h"
#include "tests/support/run.h"

namespace drawcost {
namespace {

using namespace test;
using namespace std::string_literals;
using Catch::Contains;

FileData data_of(const std::string& bytes) { return FileData::from_text("image", bytes); }

std::optional<ErrorKind> error_kind(const std::string& bytes) {
    try {
        std::ignore = read_pixel_facts(data_of(bytes));
        return std::nullopt;
    } catch (const InputError& error) {
        return error.kind();
    }
}

std::string with_tag(TiffFile file, std::uint16_t tag, std::uint64_t value) {
    file.tags[tag] = {value};
    return file.bytes();
}

std::string resource(std::uint64_t id, const std::string& body) {
    return "8BIM" + big_endian(2, {id, 0}) + big_endian(4, {body.size()}) + body;
}

std::string box(const char* type, const std::string& body) { return big_endian(4, {body.size() + 8}) + type + body; }

/// Item 1 is 6x4 texels, turned by a quarter. Item 2, a thumbnail, has the first size in the list.
std::string avif(const std::string& more_properties) {
    const std::string properties = box("ispe", big_endian(4, {0, 3, 2})) + box("ispe", big_endian(4, {0, 6, 4})) +
                                   box("irot", "\1") + more_properties;
    const std::string associations = big_endian(4, {0, 2}) + "\0\2\1\1\0\1\2\2\x83"s;
    return box("ftyp", "avif\0\0\0\0mif1"s) +
           box("meta", zero_bytes(4) + box("pitm", big_endian(2, {0, 0, 1})) +
                           box("iprp", box("ipco", properties) + box("ipma", associations))) +
           box("mdat", "texels");
}

/// 2x1 texels.
std::string jpeg(char process, char bits) {
    return "\xFF\xD8\xFF"s + process + "\0\x0B"s + bits + "\0\1\0\2\1\1\x11\0\xFF\xDA\0\x08\1\1\0\0\x3F\0data\xFF\xD9"s;
}

/// One texel, whose colour is transparent.
std::string gif(int frames) {
    std::string file = "GIF89a\1\0\1\0\x80\0\0\0\0\0\xFF\xFF\xFF!\xF9\4\1\0\0\0\0"s;
    for (int frame = 0; frame < frames; ++frame) file += ",\0\0\0\0\1\0\1\0\0\2\2D\1\0"s;
    return file + ';';
}

struct Source {
    std::string why;
    std::string bytes;
    std::string expected;  ///< The format and size, then "header" if the pixels are not decoded.
};

std::vector<Source> sources() {
    TiffFile big = tiff_row(2, 2, 4, 16, zero_bytes(16));
    big.is_bigtiff = big.is_big_endian = true;
    TiffFile palette = tiff_row(2, 3, 1, 1, little_endian(1, {0b0100'0000}));
    palette.tags[320] = {0, 65535, 0, 0, 0, 0};
    const std::string transparent_layers = big_endian(2, {0xFFFF});
    const std::string six_floats = zero_bytes(24);
    const std::string hdr_start = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    return {
        {"TIFF", tiff_row(2, 2, 3, 8, "rgbrgb").bytes(), "rgb8 2x1"},
        {"BigTIFF from a big-endian machine", big.bytes(), "rgba16 2x1"},
        {"TIFF of grey and alpha", with_tag(tiff_row(2, 1, 2, 8, "gaga"), 338, 2), "la8 2x1"},
        {"TIFF of halves", with_tag(tiff_row(2, 1, 1, 16, "abcd"), 339, 3), "r16f 2x1"},
        {"TIFF of 32-bit integers", tiff_row(1, 1, 1, 32, "abcd").bytes(), "r32 1x1"},
        {"TIFF with a palette", palette.bytes(), "rgb8 2x1"},
        {"TIFF of PackBits", with_tag(tiff_row(5, 0, 1, 8, "\xFC\7"), 259, 32773), "r8 5x1"},
        {"TIFF whose fourth ink is not alpha", tiff_row(1, 5, 4, 8, "cmyk").bytes(), "rgb8 1x1"},
        {"TIFF of inks and alpha", tiff_row(1, 5, 5, 8, "cmyka").bytes(), "rgba8 1x1 header"},
        {"TIFF of JPEG 2000", with_tag(tiff_row(9, 2, 3, 8, "j"), 259, 34712), "rgb8 9x1 header"},

        {"PSD bitmap", PsdFile{0, 1, 1}.bytes(), "r8 2x1 header"},
        {"PSD greyscale", PsdFile{1, 1, 16}.bytes(), "r16 2x1"},
        {"PSD with a transparent index", PsdFile{2, 1, 8, 1, resource(1047, "\0\5"s)}.bytes(), "rgba8 2x1 header"},
        {"PSD of floats", PsdFile{3, 3, 32}.bytes(), "rgb32f 2x1"},
        {"PSD of CMYK", PsdFile{4, 4}.bytes(), "rgb8 2x1 header"},
        {"PSD of Lab", PsdFile{9, 3, 16}.bytes(), "rgb16 2x1 header"},
        {"PSD with a spare channel", PsdFile{3, 4, 8, 1, resource(1006, "\7Alpha 1")}.bytes(), "rgb8 2x1"},
        {"PSD whose layers are counted below zero",
         PsdFile{.channels = 4, .layers = big_endian(4, {2}) + transparent_layers}.bytes(), "rgba8 2x1"},
        {"PSB whose layers of 16 bits are",
         PsdFile{1, 2, 16, 2, "", zero_bytes(12) + "8BIMLr16" + big_endian(8, {2}) + transparent_layers}.bytes(),
         "la16 2x1"},
        {"PSD with a block for transparency",
         PsdFile{.channels = 4, .layers = zero_bytes(8) + "8BIMMtrn" + zero_bytes(4)}.bytes(), "rgba8 2x1"},
        {"PSD whose flattened picture is blank", PsdFile{.resources = resource(1057, "\0\0\0\1\0\0"s)}.bytes(),
         "rgb8 2x1 header"},

        {"EXR away from the origin", ExrFile{.chunk = six_floats}.bytes(), "rgb32f 2x1"},
        {"EXR of tiles", ExrFile{.chunk = six_floats, .type = "tiledimage"}.bytes(), "rgb32f 2x1"},
        {"EXR in parts", ExrFile{.chunk = six_floats, .type = "tiledimage", .is_multipart = true}.bytes(),
         "rgb32f 2x1"},
        {"EXR whose depth and other layer are not colour", ExrFile{{"Y", "Z", "far.A"}, six_floats}.bytes(),
         "r32f 2x1"},
        {"EXR of named layers alone", ExrFile{{"depth.Z", "lit.A", "lit.Y"}, six_floats}.bytes(), "rgba32f 2x1"},
        {"EXR of luminance and chroma", ExrFile{{"BY", "RY", "Y"}, "abcd", 0, 2}.bytes(), "rgb32f 2x1 header"},
        {"deep EXR", ExrFile{.chunk = "abcd", .type = "deepscanline"}.bytes(), "rgb32f 2x1 header"},
        {"EXR of a later compression", ExrFile{.chunk = "abcd", .compression = 10}.bytes(), "rgb32f 2x1 header"},

        {"BMP of runs", bmp_file(8, 1, "\2\0\0\1"s, zero_bytes(4)), "rgb8 2x1 header"},
        {"BMP whose fourth byte is padding", bmp_file(32, 0, "bgr\0bgr\0"s), "rgb8 2x1"},
        {"BMP whose fourth byte is used", bmp_file(32, 0, "bgr\0bgr\xFF"s), "rgba8 2x1"},
        {"BMP of 565", bmp_file(16, 3, "abcd", words({0xF800, 0x7E0, 0x1F})), "rgb8 2x1"},
        {"BMP of four masks", bmp_file(16, 3, "abcd", words({0xF00, 0xF0, 0xF, 0xF000}), 56), "rgba8 2x1 header"},
        {"BMP with a needless palette", bmp_file(24, 0, "bgrbgr..", zero_bytes(8)), "rgb8 2x1 header"},

        {"arithmetic JPEG", jpeg('\xC9', 8), "r8 2x1 header"},
        {"JPEG of 12 bits", jpeg('\xC1', 12), "r16 2x1 header"},
        {"HDR in columns", hdr_start + "+X 1 -Y 2\nrgbergbe", "rgb16f 1x2 header"},
        {"HDR of the oldest runs", hdr_start + "-Y 1 +X 9\nrgbe\1\1\1\10", "rgb16f 9x1 header"},
        {"GIF", gif(1), "rgba8 1x1"},
        {"animated GIF", gif(2), "rgba8 1x1 header"},
        {"AVIF", avif(""), "rgb8 4x6 header"},
        {"AVIF with alpha", avif(box("auxC", "\0\0\0\0urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0"s)),
         "rgba8 4x6 header"},
    };
}

/// 8x4 texels in one level, with 4 in the field for depth.
std::string dds(std::uint32_t flags, const std::string& pixel_format, std::size_t bytes, const std::string& more = "") {
    return "DDS " + words({124, flags, 4, 8, 0, 4, 1}) + zero_bytes(48) + pixel_format + zero_bytes(20) + more +
           zero_bytes(bytes);
}

std::string dxgi(std::uint32_t format, std::size_t bytes, std::uint32_t alpha_mode = 0) {
    return dds(0, words({4}) + "DX10" + zero_bytes(20), bytes, words({format, 3, 0, 1, alpha_mode}));
}

/// Such as "opaque grey one-colour".
std::string facts_of(const std::string& bytes) {
    const PixelFacts facts = read_pixel_facts(data_of(bytes)).value();
    return fmt::format("{}{}{}", alpha_content_names.at(static_cast<std::size_t>(facts.alpha)),
                       facts.grey ? " grey" : "", facts.one_color ? " one-colour" : "");
}

}  // namespace

TEST_CASE("each kind of source image is sized, and is decoded or says that it is not") {
    for (const Source& source : sources()) {
        INFO(source.why);
        const TextureInfo info = read_image_info(data_of(source.bytes));
        const bool is_decoded = read_pixels(data_of(source.bytes)).has_value();
        CHECK(fmt::format("{} {}x{}{}", info.layout.format.name, info.layout.width, info.layout.height,
                          is_decoded ? "" : " header") == source.expected);
        CHECK(info.has_alpha == info.layout.format.alpha);
        CHECK(header_only_assumption("image", info).has_value() != is_decoded);
    }
}

TEST_CASE("each kind of source image is at fault when it is cut anywhere") {
    for (const Source& source : sources()) {
        for (std::size_t kept = 12; kept < source.bytes.size(); ++kept) {
            INFO(source.why << " in " << kept << " bytes");
            REQUIRE(error_kind(source.bytes.substr(0, kept)) == ErrorKind::fault);
        }
    }
}

TEST_CASE("a source image with a changed byte is refused, or is within the limits") {
    std::mt19937 random(11);  // NOLINT(bugprone-random-generator-seed): the test must repeat
    for (const Source& source : sources()) {
        for (int round = 0; round < 100; ++round) {
            std::string changed = source.bytes;
            changed[random() % changed.size()] = static_cast<char>(round % 2 == 0 ? -(round % 4 / 2) : random());
            try {
                const TextureLayout layout = read_image_info(data_of(changed)).layout;
                CHECK((layout.width > 0 && layout.height > 0 && layout.longest_side() <= 65'536));
            } catch (const InputError& error) {
                CHECK(error.where().file == "image");
            }
        }
    }
}

TEST_CASE("damaged texels are a fault, and an unknown format is not") {
    CHECK(error_kind(with_tag(tiff_row(9, 2, 3, 8, "not deflate"), 259, 8)) == ErrorKind::fault);
    CHECK(error_kind(ExrFile{.chunk = "not deflate", .compression = 2}.bytes()) == ErrorKind::fault);
    CHECK(error_kind(PsdFile{1, 1, 8, 1, "", "", big_endian(2, {1, 2, 7})}.bytes()) == ErrorKind::fault);
    CHECK(error_kind("words") == ErrorKind::fault);
    CHECK(error_kind(dxgi(999, 32)) == ErrorKind::unsupported);
    CHECK(error_kind(box("ftyp", "heic\0\0\0\0"s)) == ErrorKind::unsupported);
}

TEST_CASE("a DDS holds exactly the bytes of its format") {
    const auto code = [](const char* letters, std::uint32_t flags = 4) {
        return words({flags}) + letters + zero_bytes(20);
    };
    const std::vector<Source> files{
        {"a volume by its flag alone", dds(0x800000, code("DXT1"), 64), "bc1 64"},
        {"a code without its flag", dds(0, code("DXT5", 0), 32), "bc3 32 alpha"},
        {"pairs that share chroma", dds(0, code("UYVY"), 64), "yuy2 64"},
        {"pairs that share red and blue", dxgi(68, 64), "rgbg8 64"},
        {"a level too many", dds(0, code("DXT1"), 16 + 3 * 8).replace(28, 1, "\5"), "bc1 40"},
        {"faces counted as cubes", dds(0, code("DX10"), 96, words({71, 3, 4, 6, 0})), "bc1 96"},
        {"one bit", dxgi(66, 4), "r1 4"},
        {"a quarter of the chroma", dxgi(103, 48), "nv12 48"},
        {"the same in 16 bits", dxgi(104, 96), "p010 96"},
        {"video with alpha", dxgi(102, 256), "y416 256 alpha"},
        {"an alpha mode of opaque", dxgi(98, 32, 3), "bc7 32"},
        {"a palette", dds(0, words({0x20, 0, 8, 0, 0, 0, 0}), 1024 + 32), "rgba8 128"},
        {"four signed bytes", dds(0, words({0x80000, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000}), 128),
         "rgba8 128 alpha"},
        {"four unused bits", dds(0, words({0x40, 0, 16, 0xF00, 0xF0, 0xF, 0}), 64), "rgba4 64"},
    };
    for (const Source& file : files) {
        INFO(file.why);
        const TextureInfo info = read_image_info(data_of(file.bytes));
        CHECK(fmt::format("{} {}{}", info.layout.format.name, info.layout.gpu_bytes().value,
                          info.has_alpha ? " alpha" : "") == file.expected);
        CHECK(error_kind(file.bytes.substr(0, file.bytes.size() - 1)) == ErrorKind::fault);
    }
}

TEST_CASE("every DXGI format is known") {
    for (std::uint32_t format = 1; format <= 191; ++format) {
        INFO(format);
        if (format <= 120 || format >= 130) CHECK_FALSE(error_kind(dxgi(format, 512)).has_value());
    }
}

TEST_CASE("pixel facts are those of the samples, however bright or fine") {
    const std::string hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n";
    CHECK(facts_of(hdr + "\x90\x90\x90\x88\x91\x91\x91\x88") == "opaque grey");
    CHECK(facts_of(hdr + "\x90\x91\x90\x88\x90\x91\x90\x88") == "opaque one-colour");

    CHECK(facts_of(wide_png({7, 7, 7, 65535, 7, 7, 7, 65535})) == "opaque grey one-colour");
    CHECK(facts_of(wide_png({7, 7, 7, 65535, 7, 8, 7, 65534})) == "graded");
    CHECK(facts_of(wide_png({7, 7, 7, 65535, 7, 7, 7, 0})) == "one-bit grey");
    CHECK(read_pixel_facts(data_of(wide_png({0, 0, 0, 0, 0, 0, 0, 1})))->empty_share == 0);

    CHECK(facts_of(ExrFile{{"Y"}, floats({5000, 5001})}.bytes()) == "opaque grey");
    CHECK(facts_of(ExrFile{{"Y"}, floats({-1, -2})}.bytes()) == "opaque grey");
    CHECK(facts_of(ExrFile{{"A", "Y"}, floats({2, 2, 9, 9})}.bytes()) == "graded grey one-colour");

    CHECK(facts_of(with_tag(tiff_row(2, 1, 1, 32, floats({0.5F, 0.50001F})), 339, 3)) == "opaque grey");
    CHECK(facts_of(with_tag(tiff_row(2, 2, 4, 8, "rgb\0bgr\0"s), 338, 2)) == "one-bit");

    CHECK(facts_of(PsdFile{1, 1, 16, 1, "", "", big_endian(2, {0, 300, 301})}.bytes()) == "opaque grey");
    CHECK(facts_of(PsdFile{1, 1, 8, 2, "", "", "\0\1\0\0\0\2\xFF\7"s}.bytes()) == "opaque grey one-colour");
    CHECK(facts_of(PsdFile{1, 2, 8, 1, "", "", "\0\0ggab"s}.bytes()) == "opaque grey");  // A mask is worth keeping.
}

TEST_CASE("a TIFF's tiles and planes are put in their places") {
    // 17x1 texels of grey and alpha. The second tile of each plane holds one texel, and padding.
    const auto tile = [](char first, char rest) { return first + std::string(255, rest); };
    TiffFile file = tiff_row(17, 1, 2, 8, "");
    file.tags.insert({{284, {2}}, {322, {16}}, {323, {16}}, {338, {2}}});
    file.blocks = {tile(1, 2), tile(3, 9), tile(4, 5), tile(6, 9)};
    const std::vector<std::uint8_t> rgba = read_pixels(data_of(file.bytes())).value().rgba;
    CHECK(std::vector(rgba.begin(), rgba.begin() + 8) == std::vector<std::uint8_t>{1, 1, 1, 4, 2, 2, 2, 5});
    CHECK(std::vector(rgba.end() - 8, rgba.end()) == std::vector<std::uint8_t>{2, 2, 2, 5, 3, 3, 3, 6});
}

TEST_CASE("a check prices a TIFF, spares a bright gradient, and says what it judged by the header") {
    const TempFolder folder;
    folder.write("drawcost.toml", "[tiers.mid]\ndevices = [\"honor-v20\"]\n");
    constexpr std::size_t side = 512;
    TiffFile flat = tiff_row(side, 1, 1, 8, "");
    flat.tags[257] = {side};
    flat.tags[259] = {32773};
    for (std::size_t run = 0; run < side * side / 128; ++run) flat.blocks[0] += "\x81\7";
    std::string sky = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 512 +X 512\n";
    for (std::size_t y = 0; y < side; ++y)
        for (std::size_t x = 0; x < side; ++x) sky += "\x90\x90\x90"s + static_cast<char>(130 + y / 64);
    const auto checked = [&](const std::string& name, const std::string& bytes) {
        const RunResult result = run({"check", folder.write(name, bytes), "--no-cache", "--format", "json"});
        CHECK(result.exit_code != 2);
        return result.out;
    };
    CHECK_THAT(checked("flat.TIF", flat.bytes()), Contains("solid-texture") && !Contains("header-only"));
    CHECK_THAT(checked("sky.hdr", sky), Contains("sky.hdr") && !Contains("solid-texture"));
    CHECK_THAT(checked("a.avif", avif("")), Contains("header-only"));
    CHECK_THAT(run({"texture", folder.path("a.avif"), "--pixels"}).out, Contains("judged by its header"));
}

TEST_CASE("import files read alike with any line ending or a byte-order mark") {
    const std::string ending = GENERATE("\n", "\r\n", "\r");
    const std::string mark = GENERATE("", "\xEF\xBB\xBF");
    const auto saved = [&](const std::vector<std::string>& lines) {
        std::string text = mark;
        for (const std::string& line : lines) text += line + ending;
        return text;
    };
    const std::string last = GENERATE("  buildTargetSettings: []", "  nPOTScale: 0");
    const TempFolder folder;
    folder.write("a.png.meta",
                 saved({"TextureImporter:", "  maxTextureSize: 32", last, "  spriteSheet:", "    a: []"}));
    folder.write("b.png.import",
                 saved({"[remap]", "importer=\"texture\"", "[params]", "compress/mode=0", "process/size_limit=32"}));
    for (const char* name : {"a.png", "b.png"}) {
        const TextureFile file = read_texture(folder.write(name, png(64, 64, 3)), FileSource());
        CHECK(shipped_texture(file.info, file.use, {}).width == 32);
    }
}

}  // namespace drawcost
