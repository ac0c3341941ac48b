// The format is that of aras-p/smol-v, in its version 1 and in the version 0 of August 2016, which Unity used until
// 2020.
#include "estimator/import/shader/unity/smolv.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "estimator/import/shader/spirv/words.h"

namespace drawcost::unity {
namespace {

/// How the instructions from `first_op` on are packed, up to the next entry.
struct Shape {
    std::uint16_t first_op;
    /// Four digits: whether it has a result; whether it has a type; how many operands are stored as a distance from
    /// the last result; and whether the rest are of varying length.
    std::string_view digits;
};

// clang-format off
constexpr std::array shapes = std::to_array<Shape>({
    {0, "0000"}, {1, "1100"}, {2, "0000"}, {3, "0001"}, {4, "0000"}, {8, "0001"}, {9, "1100"},
    {10, "0000"}, {11, "1000"}, {12, "1101"}, {13, "1121"}, {14, "0001"}, {18, "1100"}, {19, "1001"},
    {39, "0001"}, {40, "1100"}, {44, "1190"}, {45, "1101"}, {46, "1100"}, {51, "1190"}, {52, "1100"},
    {54, "1101"}, {55, "1100"}, {56, "0000"}, {57, "1190"}, {58, "1100"}, {59, "1101"}, {60, "1100"},
    {61, "1111"}, {62, "0021"}, {63, "0000"}, {65, "1101"}, {66, "1100"}, {71, "0001"}, {73, "1000"},
    {74, "0000"}, {76, "1100"}, {77, "1111"}, {78, "1121"}, {80, "1190"}, {81, "1111"}, {82, "1121"},
    {83, "1110"}, {84, "1100"}, {87, "1121"}, {89, "1131"}, {91, "1121"}, {93, "1131"}, {95, "1121"},
    {96, "1131"}, {98, "1121"}, {99, "0031"}, {100, "1110"}, {103, "1120"}, {104, "1110"}, {105, "1120"},
    {106, "1110"}, {108, "1100"}, {109, "1110"}, {123, "1111"}, {124, "1110"}, {125, "1100"}, {126, "1110"},
    {128, "1120"}, {153, "1100"}, {154, "1110"}, {161, "1120"}, {168, "1110"}, {169, "1130"}, {170, "1120"},
    {192, "1100"}, {194, "1120"}, {200, "1110"}, {201, "1140"}, {202, "1130"}, {204, "1110"}, {206, "1100"},
    {218, "0000"}, {222, "1100"}, {224, "0030"}, {225, "0020"}, {226, "1100"}, {228, "0000"}, {229, "1100"},
    {246, "0021"}, {247, "0011"}, {248, "1000"}, {249, "0010"}, {250, "0031"}, {251, "0000"}, {258, "1100"},
    {260, "0000"}, {261, "1100"}, {280, "0000"}, {282, "1100"}, {287, "0000"}, {289, "1100"}, {297, "0000"},
    {299, "1100"}, {301, "0000"}, {303, "1100"}, {305, "1121"}, {307, "1131"}, {309, "1121"}, {311, "1131"},
    {313, "1121"}, {314, "1131"}, {316, "1110"}, {317, "0000"}, {318, "1100"}, {319, "0000"}, {320, "1100"},
    {328, "1101"}, {329, "0021"}, {330, "1100"}, {331, "0001"}, {333, "1111"},
});
// clang-format on

/// The commonest instructions trade numbers with rare ones, so that they fit four bits.
constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 12> traded{{{SpvOpDecorate, 0},
                                                                          {SpvOpLoad, 1},
                                                                          {SpvOpStore, 2},
                                                                          {SpvOpAccessChain, 3},
                                                                          {SpvOpVectorShuffle, 4},
                                                                          {SpvOpMemberDecorate, 7},
                                                                          {SpvOpLabel, 8},
                                                                          {SpvOpVariable, 9},
                                                                          {SpvOpFMul, 10},
                                                                          {SpvOpFAdd, 11},
                                                                          {SpvOpTypePointer, 14},
                                                                          {SpvOpFNegate, 15}}};
constexpr std::uint32_t short_shuffle = 13;

class Decoder {
public:
    explicit Decoder(const FileData& stream) : in_(stream) {}

    std::vector<std::uint32_t> run() {
        if (in_.take(4) != "LOMS") fail();
        const std::uint32_t version = in_.u32();
        is_old_ = version >> 24U == 0;
        words_ = {SpvMagicNumber, version & 0xFF'FFFFU, in_.u32(), in_.u32(), in_.u32()};
        const std::uint32_t size = in_.u32() / 4;
        while (words_.size() < size) instruction();
        if (words_.size() != size) fail();
        return std::move(words_);
    }

private:
    [[noreturn]] void fail() const { in_.fail("holds a Vulkan program that is damaged"); }

    std::uint32_t varying() {
        std::uint32_t value = 0;
        for (unsigned shift = 0; shift < 32; shift += 7) {
            const std::uint32_t byte = in_.u8();
            value |= (byte & 0x7FU) << shift;
            if (byte < 0x80) break;
        }
        return value;
    }

    std::uint32_t distance() {
        const std::uint32_t folded = varying();
        return (folded >> 1U) ^ (0U - (folded & 1U));
    }

    /// One instruction stands for all that decorate a struct's members.
    void member_decorations() {
        decorated_ += distance();
        std::uint32_t member = 0;
        std::uint32_t offset = 0;
        for (std::uint32_t left = in_.u8(); left > 0; --left) {
            member += varying();
            const std::uint32_t kind = varying();
            const bool has_none = kind <= SpvDecorationColMajor && kind != SpvDecorationSpecId;
            const bool has_one = kind >= SpvDecorationStream && kind <= SpvDecorationXfbStride;
            const std::uint32_t count = has_none || has_one ? static_cast<std::uint32_t>(has_one) : varying();
            words_.insert(words_.end(), {(count + 4) << 16U | SpvOpMemberDecorate, decorated_, member, kind});
            for (std::uint32_t i = 0; i < count; ++i) {
                const std::uint32_t value = varying();
                if (kind == SpvDecorationOffset) offset += value;
                words_.push_back(kind == SpvDecorationOffset ? offset : value);
            }
        }
    }

    static std::uint32_t least_length(std::uint32_t op) {
        switch (op) {
            case SpvOpVectorShuffle: return 5;
            case SpvOpLoad:
            case SpvOpAccessChain: return 4;
            case SpvOpDecorate: return 3;
            default: return 1;
        }
    }

    static std::uint32_t op_in(std::uint32_t head) {
        const std::uint32_t op = (head >> 4U & 0xFFF0U) | (head & 15U);
        for (const auto& [common, rare] : traded)
            if (op == common || op == rare) return common + rare - op;
        return op;
    }

    void instruction() {
        const std::uint32_t head = varying();
        const bool is_short_shuffle = op_in(head) == short_shuffle;
        const std::uint32_t op = is_short_shuffle ? std::uint32_t{SpvOpVectorShuffle} : op_in(head);
        if (op == SpvOpMemberDecorate && !is_old_) {
            member_decorations();
            return;
        }
        const std::uint32_t length = (head >> 20U << 4U | (head >> 4U & 15U)) + least_length(op);
        const std::size_t end = words_.size() + length;
        const std::string_view shape =
            op < (is_old_ ? 331U : 367U) ? std::prev(std::ranges::upper_bound(shapes, op, {}, &Shape::first_op))->digits
                                         : "0000";
        words_.push_back(length << 16U | op);
        if (shape[1] == '1') words_.push_back(varying());
        if (shape[0] == '1') words_.push_back(result_ += distance());
        if (op == SpvOpDecorate || op == SpvOpMemberDecorate)
            words_.push_back(decorated_ += is_old_ ? varying() : distance());
        // The old version has signs only where control flow looks ahead.
        const bool is_signed = !is_old_ || op == SpvOpControlBarrier || op == SpvOpMemoryBarrier ||
                               (op >= SpvOpLoopMerge && op <= SpvOpBranchConditional);
        for (char left = shape[2]; left > '0' && words_.size() < end; --left)
            words_.push_back(result_ - (is_signed ? distance() : varying()));
        if (is_short_shuffle && length <= 9) {
            for (std::uint32_t lanes = in_.u8(); words_.size() < end; lanes <<= 2U) words_.push_back(lanes >> 6U & 3U);
        }
        while (words_.size() < end) words_.push_back(shape[3] == '1' ? varying() : in_.u32());
    }

    ByteReader in_;
    std::vector<std::uint32_t> words_;
    bool is_old_ = false;
    std::uint32_t result_ = 0;
    std::uint32_t decorated_ = 0;
};

}  // namespace

std::vector<std::uint32_t> decode_smolv(const FileData& stream) { return Decoder(stream).run(); }

}  // namespace drawcost::unity
