#pragma once

#include <cerrno>
#include <cstdio>
#include <streambuf>
#include <system_error>

namespace drawcost::inline cli {

/// Unlike std::cout, it keeps the reason why a write failed. `pubsync` throws that as a std::system_error.
class StandardOutput final : public std::streambuf {
protected:
    std::streamsize xsputn(const char* text, std::streamsize count) override {
        const auto size = static_cast<std::size_t>(count);
        if (error_ == 0 && (std::fwrite(text, 1, size, stdout) != size || std::ferror(stdout) != 0)) error_ = errno;
        return error_ == 0 ? count : 0;
    }
    int_type overflow(int_type code) override {
        const char letter = traits_type::to_char_type(code);
        return xsputn(&letter, 1) == 1 ? code : traits_type::eof();
    }
    int sync() override {
        if (error_ == 0 && std::fflush(stdout) != 0) error_ = errno;
        if (error_ != 0) throw std::system_error(error_, std::generic_category(), "the results could not be written");
        return 0;
    }

private:
    int error_ = 0;
};

}  // namespace drawcost::inline cli
