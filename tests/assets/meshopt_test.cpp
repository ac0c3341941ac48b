#include <catch2/catch.hpp>
#include <random>

#include "estimator/import/model/gltf/meshopt.h"
#include "tests/assets/fixtures.h"

namespace drawcost {
namespace {

using namespace test;
using Octets = std::vector<std::uint8_t>;

/// One block of four-byte elements, after the element 0x04030201.
std::optional<Octets> decode(Octets block, std::uint8_t mode, std::size_t count) {
    block.insert(block.begin(), 0xA1);
    block.resize(block.size() + 19);
    block.insert(block.end(), {1, 2, 3, 4, mode});
    Octets elements(count * 4);
    if (!decode_meshopt_attributes(std::as_bytes(std::span(block)), 4, std::as_writable_bytes(std::span(elements))))
        return std::nullopt;
    return elements;
}

}  // namespace

TEST_CASE("what gltfpack compresses with either meshopt extension is read") {
    const std::string name = GENERATE("cc", "cz");
    const MeshFigures figures =
        measure_mesh(read_scene(source_path("tests/cases/meshopt-khr/" + name + ".glb"), FileSource()), {});
    CHECK(figures.triangles_drawn == 200);
    CHECK(figures.degenerate_triangles == 0);
}

TEST_CASE("meshopt's version 1 takes deltas of bytes, of pairs and by exclusive or") {
    // Literal planes: the first element's deltas are 3, 0, 2, 1.
    const Octets literal{0xFF, 3, 0, 2, 1};
    CHECK(decode(literal, 0x00, 1) == Octets{255, 2, 4, 3});      // -2, 0, +1, -1
    CHECK(decode(literal, 0x01, 1) == Octets{0xFF, 1, 0x84, 4});  // 0x0201 - 2, 0x0403 + 129
    CHECK(decode(literal, 0x82, 1) == Octets{1, 0, 2, 7});        // ^ 0x03010200
    // One plane of one-bit deltas, of which the second is the whole byte 6. The other planes are zeros.
    CHECK(decode({0xA8, 0x01, 0x02, 0x00, 6}, 0, 2) == Octets{1, 2, 3, 4, 4, 2, 3, 4});
    CHECK_FALSE(decode(literal, 0x03, 1));
    CHECK_FALSE(decode(literal, 0x00, 2));
    CHECK_FALSE(decode({0xAA, 0}, 0x00, 1));
}

TEST_CASE("random meshopt streams are refused without a read past their end") {
    std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the test must repeat
    int refused = 0;
    for (int round = 0; round < 2000; ++round) {
        Octets block(random() % 200);
        for (std::uint8_t& byte : block) byte = static_cast<std::uint8_t>(random() | 0x11U);
        refused += decode(block, 0, random() % 300 + 1) ? 0 : 1;
    }
    CHECK(refused > 1900);
}

TEST_CASE("meshopt's colour filter gives RGBA") {
    // With 8 bits: Y 100, Co -20, Cg 10. With 4 bits: Y 5 of 15, and alpha 3 of 7, which widens to 7 of 15.
    Octets colors{100, 236, 10, 255, 5, 0, 0, 11};
    apply_meshopt_color_filter(std::as_writable_bytes(std::span(colors)), 4);
    CHECK(colors == Octets{70, 110, 110, 255, 85, 85, 85, 119});
}

TEST_CASE("a required glTF extension that is not known is unsupported, and no fault") {
    try {
        (void)Gltf().read(R"("extensionsRequired": ["ACME_splats"])");
        FAIL("It was read");
    } catch (const InputError& error) {
        CHECK(error.kind() == ErrorKind::unsupported);
    }
}

}  // namespace drawcost
