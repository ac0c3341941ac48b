#pragma once

// The tree of named records that both the binary and the text form of FBX hold.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files/file_source.h"

namespace drawcost::fbx {

/// A view of the file. Numbers are decoded when they are asked for, since most of a file is animation.
struct Value {
    static constexpr char word = 'w';       ///< In text, a number or a bare word.
    static constexpr char word_list = 'a';  ///< In text, an array.
    static constexpr char quoted = 'q';     ///< In text, a string.

    std::string_view bytes;
    std::uint32_t count = 1;
    char type = word;  ///< One of the above, or the binary form's own letter.
    bool deflated = false;
    bool big_endian = false;

    [[nodiscard]] bool is_text() const { return type == quoted || type == 'S' || type == 'R'; }
};

struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    /// The first child of that name, or an empty record.
    [[nodiscard]] const Record& operator[](std::string_view child) const;
    explicit operator bool() const { return !name.empty(); }
    /// Empty when that value is missing or is no string.
    [[nodiscard]] std::string_view text(std::size_t index = 0) const;
};

class Document {
public:
    /// `file` must outlive this. Throws InputError.
    explicit Document(const FileData& file);

    [[nodiscard]] const Record& root() const { return root_; }
    /// Such as 7400. Text files may give none.
    [[nodiscard]] int version() const { return version_; }

    [[nodiscard]] double number(const Record& record, std::size_t index, double fallback) const;
    /// All of a record's numbers, whether they form an array or, as before FBX 7, a long list of values.
    template <class Number>
    [[nodiscard]] std::vector<Number> numbers(const Record& record) const;
    /// What connections call an object: a number, or before FBX 7 its name.
    [[nodiscard]] static std::string identity(const Value& value);

    /// Throws InputError, with the line of `at` in a text file.
    [[noreturn]] void fail(std::string_view at, const std::string& reason) const;

private:
    template <class Number>
    void append(const Value& value, std::vector<Number>& numbers) const;
    [[nodiscard]] std::string inflated(const Value& value, std::size_t size) const;

    const FileData* file_;
    bool is_binary_;
    int version_ = 0;
    Record root_;
};

/// The two forms. Each fills in `root`, and throws InputError.
[[nodiscard]] int parse_binary(const FileData& file, Record& root);
void parse_text(const Document& document, std::string_view text, Record& root);

inline constexpr int max_record_depth = 64;

/// Of one number of a binary type, or 0.
[[nodiscard]] std::size_t size_of_type(char type);

}  // namespace drawcost::fbx
