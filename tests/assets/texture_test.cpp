#include <stb/stb_image_write.h>

#include <catch2/catch.hpp>
#include <random>

#include "estimator/estimate/art/texture_files.h"
#include "estimator/import/image/read_image.h"
#include "tests/assets/fixtures.h"

namespace drawcost {
namespace {

using namespace test;
using namespace std::string_literals;

std::string zeros(std::size_t count) { return std::string(count, '\0'); }  // NOLINT(modernize-return-braced-init-list)

/// 5x3 texels.
std::string written(const std::string& kind, int channels) {
    std::string file;
    const auto append = [](void* to, void* bytes, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    };
    const std::vector<std::uint8_t> texels(60, 9);
    if (kind == "jpg") stbi_write_jpg_to_func(append, &file, 5, 3, channels, texels.data(), 90);
    if (kind == "bmp") stbi_write_bmp_to_func(append, &file, 5, 3, channels, texels.data());
    if (kind == "tga") stbi_write_tga_to_func(append, &file, 5, 3, channels, texels.data());
    if (kind == "hdr") stbi_write_hdr_to_func(append, &file, 10, 2, channels, std::vector<float>(60, 4).data());
    return file;
}

std::string keyed_png() {
    std::string file = png(5, 3, 3);
    return file.insert(33, "\0\0\0\6tRNS\0\310\0\310\0\310CRC!"s);
}

std::string psd() { return "8BPS\0\1\0\0\0\0\0\0\0\3\0\0\0\3\0\0\0\5\0\10\0\3"s + zeros(14 + 45); }

/// One row of two texels, with one channel of halves.
std::string exr() {
    const auto attribute = [](const std::string& name, const std::string& type, const std::string& value) {
        return name + '\0' + type + '\0' + words({static_cast<std::uint32_t>(value.size())}) + value;
    };
    const std::string header =
        "\x76\x2F\x31\x01" + words({2}) + attribute("channels", "chlist", "Y\0"s + words({1, 0, 1, 1}) + '\0') +
        attribute("compression", "compression", zeros(1)) + attribute("dataWindow", "box2i", words({0, 0, 1, 0})) +
        attribute("displayWindow", "box2i", words({0, 0, 1, 0})) + attribute("lineOrder", "lineOrder", zeros(1)) +
        attribute("pixelAspectRatio", "float", floats({1})) + attribute("screenWindowCenter", "v2f", zeros(8)) +
        attribute("screenWindowWidth", "float", floats({1})) + '\0';
    return header + words({static_cast<std::uint32_t>(header.size() + 8), 0, 0, 4}) + shorts({0x3C00, 0x3C00});
}

/// `fields` run from glType to the number of levels.
std::string ktx(const std::vector<std::uint32_t>& fields, std::size_t rest) {
    return "\xABKTX 11\xBB\r\n\x1A\n" + words({0x04030201}) + words(fields) + zeros(4 + rest);
}

/// One level of 8x8 texels in `depth` slices and `layers` layers.
std::string ktx2(std::uint32_t format, std::uint32_t depth, std::uint32_t layers, std::uint32_t scheme,
                 std::uint32_t stored, const std::string& descriptor = "") {
    const auto start = static_cast<std::uint32_t>(104 + descriptor.size());
    return "\xABKTX 20\xBB\r\n\x1A\n" + words({format, 1, 8, 8, depth, layers, 1, 1, scheme, 104}) + zeros(28) +
           words({start, 0, stored, 0, 0, 0}) + descriptor + zeros(stored);
}

std::string descriptor(std::uint32_t color_model, const std::vector<std::uint32_t>& channels) {
    std::string bytes =
        words({0, 0, static_cast<std::uint32_t>(24 + 16 * channels.size()) << 16, color_model, 0x0303, 0, 0});
    for (const std::uint32_t channel : channels) bytes += words({channel << 24, 0, 0, 0});
    return bytes;
}

/// 8x8 texels. `pixel_format` runs from its flags to its alpha mask.
std::string dds(std::uint32_t levels, const std::string& pixel_format, std::uint32_t shape, const std::string& rest) {
    return "DDS " + words({124, 0, 8, 8, 0, 4, levels}) + zeros(44) + words({32}) + pixel_format +
           words({0, shape, 0, 0, 0}) + rest;
}

std::string four_letters(const char* code) { return words({4}) + code + zeros(20); }

struct Sample {
    std::string name;
    std::string bytes;
    std::string format;
    std::uint64_t gpu_bytes;
    bool has_alpha;
};

std::vector<Sample> samples() {
    return {
        {"rgb.png", png(5, 3, 3), "rgb8", 60, false},
        {"grey.png", png(5, 3, 1), "r8", 15, false},
        {"grey-alpha.png", png(5, 3, 2), "la8", 30, true},
        {"colour-key.png", keyed_png(), "rgba8", 60, true},
        {"really-a-png.jpg", png(5, 3, 4), "rgba8", 60, true},
        {"a.jpg", written("jpg", 3), "rgb8", 60, false},
        {"a.bmp", written("bmp", 3), "rgb8", 60, false},
        {"a.TGA", written("tga", 4), "rgba8", 60, true},
        {"a.hdr", written("hdr", 3), "rgb16f", 160, false},
        {"a.psd", psd(), "rgb8", 60, false},
        {"a.exr", exr(), "r16f", 4, false},
        {"a.webp", read_file(source_path("tests/cases/webp-texture/pic.webp")), "rgb8", 1024, false},
        // 9x5 is 3x2 blocks, and the three levels below it are one block each.
        {"mips.ktx", ktx({0, 1, 0, 0x9274, 0, 9, 5, 0, 0, 1, 4}, 16 + 72), "etc2-rgb", 72, false},
        {"cube.ktx", ktx({0, 1, 0, 0x93D7, 0, 8, 8, 0, 0, 6, 1}, 4 + 96), "astc-8x8", 96, true},
        {"rgb.ktx", ktx({0x1401, 1, 0x1907, 0x8051, 0, 4, 4, 0, 0, 1, 1}, 4 + 48), "rgb8", 64, false},
        {"untyped.ktx", ktx({0, 1, 0, 0x8229, 0, 4, 4, 0, 0, 1, 1}, 4 + 16), "r8", 16, false},
        {"array.ktx2", ktx2(145, 0, 3, 0, 192), "bc7", 192, true},
        {"volume.ktx2", ktx2(97, 2, 0, 0, 1024), "rgba16f", 1024, true},
        {"etc1s.ktx2", ktx2(0, 0, 0, 1, 9, descriptor(163, {0})), "basis-etc1s", 32, false},
        {"etc1s-alpha.ktx2", ktx2(0, 0, 0, 1, 9, descriptor(163, {0, 15})), "basis-etc1s-alpha", 64, true},
        {"uastc.ktx2", ktx2(0, 0, 0, 0, 64, descriptor(166, {0})), "basis-uastc", 64, false},
        {"mips.dds", dds(4, four_letters("DXT1"), 0, zeros(56)), "bc1", 56, false},
        {"cube.dds", dds(1, four_letters("DXT5"), 0xFE00, zeros(384)), "bc3", 384, true},
        {"volume.dds", dds(2, four_letters("ATI1"), 0x200000, zeros(144)), "bc4", 4 * 32 + 2 * 8, false},
        {"cubes.dds", dds(1, four_letters("DX10"), 0, words({95, 3, 4, 2, 0}) + zeros(768)), "bc6h", 768, false},
        {"astc.dds", dds(1, four_letters("AS:6"), 0, zeros(32)), "astc-10x6", 32, true},
        {"bgr.dds", dds(1, words({0x40, 0, 24, 0xFF0000, 0xFF00, 0xFF, 0}), 0, zeros(192)), "rgb8", 256, false},
        {"solid.astc", "\x13\xAB\xA1\x5C\4\4\4\11\0\0\4\0\0\5\0\0"s + zeros(96), "astc-4x4x4", 96, true},
        // No level of PVRTC is under 2x2 blocks.
        {"mips.pvr", "PVR\3" + words({0, 2, 0, 0, 0, 16, 16, 1, 1, 1, 5, 0}) + zeros(256), "pvrtc-rgb-4bpp", 256,
         false},
        {"565.pvr", "PVR\3" + words({0}) + "rgb\0\5\6\5\0"s + words({0, 0, 2, 2, 1, 1, 1, 1, 0}) + zeros(8), "rgb565",
         8, false},
    };
}

TextureInfo info_of(const std::string& name, std::string bytes) {
    return read_image_info(FileData::from_text(name, std::move(bytes)));
}

/// Such as "astc-6x6 512x256 10".
std::string shipped(const TextureFile& file, const TextureSettings& settings = {}) {
    const TextureLayout layout = shipped_texture(file.info, file.use, settings);
    return std::string(layout.format.name) + " " + std::to_string(layout.width) + "x" + std::to_string(layout.height) +
           " " + std::to_string(layout.levels);
}

}  // namespace

TEST_CASE("every container gives its format and exact size") {
    for (const Sample& sample : samples()) {
        INFO(sample.name);
        const TextureInfo info = info_of(sample.name, sample.bytes);
        CHECK(info.layout.format.name == sample.format);
        CHECK(info.layout.gpu_bytes().value == sample.gpu_bytes);
        CHECK(info.has_alpha == sample.has_alpha);
        const std::optional<Pixels> pixels = read_pixels(FileData::from_text(sample.name, sample.bytes));
        REQUIRE(pixels.has_value() == info.is_source);
        if (pixels) CHECK(pixels->rgba.size() == std::size_t{4} * info.layout.width * info.layout.height);
    }
}

TEST_CASE("an image that is cut anywhere is an error") {
    for (const Sample& sample : samples()) {
        for (std::size_t kept = 1; kept <= sample.bytes.size(); kept += 1 + kept / 8) {
            INFO(sample.name << " less " << kept << " bytes");
            CHECK_THROWS_AS(info_of(sample.name, sample.bytes.substr(0, sample.bytes.size() - kept)), InputError);
        }
    }
}

TEST_CASE("a changed header is refused, or describes a texture within the limits") {
    std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat
    int refused = 0;
    for (const Sample& sample : samples()) {
        for (int round = 0; round < 60; ++round) {
            std::string changed = sample.bytes;
            changed[random() % std::min<std::size_t>(changed.size(), 150)] =
                static_cast<char>(round % 2 == 0 ? 255 : random());
            try {
                const TextureInfo info = info_of(sample.name, changed);
                CHECK(info.layout.longest_side() <= 65'536);
            } catch (const InputError&) {
                ++refused;
            }
        }
    }
    CHECK(refused > 300);
}

TEST_CASE("a source image ships by its use, within the tier's size") {
    const TempFolder folder;
    TextureSettings settings;
    settings[TextureUse::color].set_format(texture_format("etc2-rgb"));
    settings[TextureUse::color].max_size = 32;
    const auto ship = [&](const std::string& name, const std::string& bytes) {
        return shipped(read_texture(folder.write("a/b/c/" + name, bytes), FileSource()), settings);
    };
    CHECK(ship("wall.png", png(128, 40, 3)) == "etc2-rgb 32x10 6");
    CHECK(ship("leaf.png", png(16, 16, 4)) == "etc2-rgba 16x16 5");
    CHECK(ship("wall_N.png", png(128, 40, 3)) == "astc-5x5 128x40 8");
    CHECK(ship("wallRoughness.png", png(16, 16, 1)) == "astc-6x6 16x16 5");
    CHECK(ship("UI/button.png", png(16, 16, 4)) == "astc-4x4 16x16 1");
    CHECK(ship("fruit_basket.png", png(16, 16, 3)) == "etc2-rgb 16x16 5");
    CHECK(ship("sky.hdr", written("hdr", 3)) == "rgb9e5 10x2 4");
    CHECK(ship("ready.dds", dds(1, four_letters("DXT1"), 0, zeros(32))) == "bc1 8x8 1");
}

TEST_CASE("Unity's .meta comes before the tier") {
    const TempFolder folder;
    const std::string path = folder.write("wall.png", png(100, 60, 4));
    const std::string meta = R"(fileFormatVersion: 2
TextureImporter:
  mipmaps:
    enableMipMap: 0
  isReadable: 1
  textureSettings:
    aniso: 4
  nPOTScale: 1
  textureType: 1
  platformSettings:
  - buildTarget: DefaultTexturePlatform
    maxTextureSize: 2048
    textureFormat: -1
    textureCompression: 0
  - buildTarget: Standalone
    maxTextureSize: 32
    overridden: 0
  - buildTarget: Android
    maxTextureSize: 64
    textureFormat: 51
    overridden: 1
)";
    folder.write("wall.png.meta", meta);
    const TextureFile file = read_texture(path, FileSource());
    CHECK(file.use == TextureUse::normal);
    CHECK(file.info.import->cpu_copy);
    CHECK(file.info.import->anisotropy == 4);
    CHECK(shipped(file) == "astc-8x8 64x32 1");
    TextureSettings desktop;
    desktop.platform = "standalone";
    CHECK(shipped(file, desktop) == "rgb8 128x64 1");

    folder.write("wall.png.meta", "TextureImporter:\n  isReadable: 0\n  textureType: [\n");
    CHECK_THROWS_WITH(read_texture(path, FileSource()), Catch::Contains("wall.png.meta:3: "));
    folder.write("wall.png.meta", "");
    CHECK_THROWS_WITH(read_texture(path, FileSource()), Catch::Contains("wall.png.meta: is empty"));
}

TEST_CASE("Godot's .import comes before the tier") {
    const auto [params, expected] = GENERATE(table<std::string, std::string>({
        {"compress/mode=0\r\nmipmaps/generate=false\r\n", "rgba8 64x64 1"},
        {"compress/mode=2\nmipmaps/generate=true\nprocess/size_limit=16\n", "etc2-rgba 16x16 5"},
        {"compress/mode=2\rcompress/high_quality=true\r", "astc-4x4 64x64 1"},
        {"compress/mode=2\ncompress/normal_map=1\nflags/mipmaps=true\n", "eac-rg11 64x64 7"},
    }));
    const TempFolder folder;
    folder.write("a.png.import", "[remap]\nimporter=\"texture\"\nmetadata={\n\"a\": false\n}\n[params]\n" + params);
    CHECK(shipped(read_texture(folder.write("a.png", png(64, 64, 4)), FileSource())) == expected);
}

TEST_CASE("pixels tell what headers cannot") {
    const auto facts_of = [](const std::vector<std::uint8_t>& first_texel, std::uint8_t alpha) {
        std::vector<std::uint8_t> texels = first_texel;
        while (texels.size() < std::size_t{8} * 8 * 4) texels.insert(texels.end(), {7, 7, 7, alpha});
        return *read_pixel_facts(FileData::from_text("a.png", png(8, 8, 4, texels)));
    };
    CHECK(facts_of({7, 7, 7, 255}, 255).one_color);
    CHECK(facts_of({7, 7, 7, 255}, 255).alpha == AlphaContent::opaque);
    CHECK(facts_of({7, 7, 7, 254}, 255).alpha == AlphaContent::graded);
    CHECK_FALSE(facts_of({7, 7, 8, 255}, 255).grey);
    const PixelFacts sparse = facts_of({9, 9, 9, 255}, 0);
    CHECK(sparse.alpha == AlphaContent::one_bit);
    CHECK(sparse.grey);
    CHECK_FALSE(sparse.one_color);
    CHECK(sparse.empty_share == 0.75);
}

TEST_CASE("blocks at the right and bottom edges count, however little of them the image covers") {
    Pixels pixels{37, 6, std::vector<std::uint8_t>(std::size_t{37} * 6 * 4)};
    pixels.rgba[36 * 4 + 3] = 255;
    pixels.rgba[5 * 37 * 4 + 3] = 255;
    pixels.rgba.back() = 255;
    CHECK(examine_pixels(pixels).empty_share == 17.0 / 20);
}

}  // namespace drawcost
