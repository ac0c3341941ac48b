#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/files/file_source.h"
#include "base/input_error.h"

namespace drawcost::inline importers {

/// Walks a binary file. Going past its end is an InputError that says the file is cut off.
class ByteReader {
public:
    explicit ByteReader(const FileData& file) : path_(&file.path), bytes_(file.text()) {}

    bool big_endian = false;

    [[nodiscard]] std::uint64_t position() const { return position_; }
    [[nodiscard]] std::uint64_t left() const { return bytes_.size() - position_; }
    [[nodiscard]] std::string_view rest() const { return bytes_.substr(position_); }

    ByteReader& seek(std::uint64_t position) {
        position_ = 0;
        return skip(position);
    }
    ByteReader& skip(std::uint64_t count) {
        if (count > left()) cut_off();
        position_ += count;
        return *this;
    }
    std::string_view take(std::uint64_t count) {
        skip(count);
        return bytes_.substr(position_ - count, count);
    }
    /// Up to the next `end`, which is passed over.
    std::string_view take_until(char end) {
        const std::string_view taken = take(rest().find(end));
        skip(1);
        return taken;
    }
    /// An unsigned number of up to eight bytes.
    std::uint64_t number(std::size_t size) {
        const std::string_view digits = take(size);
        std::uint64_t value = 0;
        for (std::size_t digit = 0; digit < size; ++digit)
            value = value << 8 | static_cast<std::uint8_t>(digits[big_endian ? digit : size - 1 - digit]);
        return value;
    }
    std::uint32_t u8() { return static_cast<std::uint32_t>(number(1)); }
    std::uint32_t u16() { return static_cast<std::uint32_t>(number(2)); }
    std::uint32_t u24() { return static_cast<std::uint32_t>(number(3)); }
    std::uint32_t u32() { return static_cast<std::uint32_t>(number(4)); }
    std::uint64_t u64() { return number(8); }

    [[noreturn]] void fail(std::string reason, ErrorKind kind = ErrorKind::fault) const {
        throw InputError({*path_}, std::move(reason), kind);
    }
    [[noreturn]] void cut_off() const {
        fail("is cut off: its headers need more than its " + std::to_string(bytes_.size()) + " bytes");
    }

private:
    const std::string* path_;
    std::string_view bytes_;
    std::uint64_t position_ = 0;
};

}  // namespace drawcost::inline importers
