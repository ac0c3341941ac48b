#pragma once

// Values as bytes, for passing between a process and its worker.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace drawcost::inline base {

class MessageWriter {
public:
    template <class Plain>
        requires std::is_trivially_copyable_v<Plain>
    void put(const Plain& value) {
        bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void put_text(std::string_view text) {
        put(std::uint64_t{text.size()});
        bytes_.append(text);
    }
    template <class Plain>
        requires std::is_trivially_copyable_v<Plain>
    void put_list(const std::vector<Plain>& list) {
        put_text({reinterpret_cast<const char*>(list.data()), list.size() * sizeof(Plain)});
    }

    [[nodiscard]] std::string take() { return std::move(bytes_); }

private:
    std::string bytes_;
};

/// Reads in the order of writing, and throws std::out_of_range past the end.
class MessageReader {
public:
    explicit MessageReader(std::string_view bytes) : rest_(bytes) {}

    template <class Plain>
        requires std::is_trivially_copyable_v<Plain>
    [[nodiscard]] Plain get() {
        Plain value{};
        next(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }
    /// A view of the message's own bytes.
    [[nodiscard]] std::string_view get_text() { return next(get<std::uint64_t>()); }
    template <class Plain>
        requires std::is_trivially_copyable_v<Plain>
    [[nodiscard]] std::vector<Plain> get_list() {
        const std::string_view bytes = get_text();
        std::vector<Plain> list(bytes.size() / sizeof(Plain));
        bytes.copy(reinterpret_cast<char*>(list.data()), list.size() * sizeof(Plain));
        return list;
    }

private:
    std::string_view next(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_ = rest_.substr(size);
        return taken;
    }

    std::string_view rest_;
};

}  // namespace drawcost::inline base
