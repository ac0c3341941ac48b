// An AssetBundle, of which Addressables are made too.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/engine/unity/serialized_file.h"

namespace drawcost::unity {

/// Once it is unpacked.
inline constexpr std::uint64_t max_bundle_bytes = std::uint64_t{4} << 30;

/// By its name. Many have no extension.
[[nodiscard]] bool may_be_bundle(const std::string& path);
[[nodiscard]] bool is_bundle(std::string_view bytes);

/// Fills `out` from one LZ4 block, and returns whether the block was sound.
[[nodiscard]] bool unpack_lz4(std::string_view packed, std::span<char> out);

class Bundle {
public:
    /// Throws InputError.
    explicit Bundle(FileData file);

    [[nodiscard]] const std::vector<SerializedFile>& files() const { return files_; }
    /// The bytes that an object's m_StreamData names. Throws InputError.
    [[nodiscard]] std::string_view streamed(const Value& stream);

private:
    struct Block {
        std::string_view packed;
        std::uint64_t start = 0;
        std::uint32_t size = 0;
        std::uint32_t method = 0;
        bool is_unpacked = false;
    };
    struct Part {
        std::uint64_t start = 0;
        std::uint64_t size = 0;
    };

    void read_directory(const std::string& directory, ByteReader& blocks);
    /// Blocks are unpacked as they are asked for, since most hold texels, which no figure needs.
    [[nodiscard]] std::string_view unpacked(std::uint64_t start, std::uint64_t size);

    FileData file_;
    std::vector<Block> blocks_;
    std::uint64_t size_ = 0;
    std::unique_ptr<char[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page.
    std::map<std::string, Part, std::less<>> parts_;
    std::vector<SerializedFile> files_;
};

}  // namespace drawcost::unity
