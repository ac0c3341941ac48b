#include "estimator/import/byte_reader.h"
#include "estimator/import/model/fbx/records.h"

namespace drawcost::fbx {
namespace {

Value read_value(ByteReader& file) {
    Value value{.type = static_cast<char>(file.u8()), .big_endian = file.big_endian};
    const std::size_t size = size_of_type(value.type);
    if (value.type == 'S' || value.type == 'R') {
        value.bytes = file.take(file.u32());
    } else if (size == 0) {
        file.fail("is damaged: a value has an unknown type");
    } else if (value.type < 'a') {
        value.bytes = file.take(size);
    } else {
        value.count = file.u32();
        value.deflated = file.u32() != 0;
        value.bytes = file.take(file.u32());
        if (!value.deflated && value.bytes.size() != value.count * size)
            file.fail("is damaged: an array's length does not match its size");
    }
    return value;
}

/// Up to `end`, or to the record of zeros that closes a list. `width` is that of the counts and offsets.
void read_records(ByteReader& file, std::size_t width, std::uint64_t end, int depth, Record& parent) {
    if (depth > max_record_depth) file.fail("is damaged: its records nest too deeply");
    while (file.position() < end) {
        const std::uint64_t record_end = file.number(width);
        const std::uint64_t count = file.number(width);
        const std::uint64_t values_size = file.number(width);
        const std::string_view name = file.take(file.u8());
        if (record_end == 0) return;
        const std::uint64_t start = file.position();
        if (record_end > start + file.left()) file.cut_off();
        if (record_end < start || record_end > end || values_size > record_end - start || count > values_size)
            file.fail("is damaged: a record does not fit in its place");
        Record& record = parent.children.emplace_back(Record{name});
        record.values.reserve(count);
        for (std::uint64_t index = 0; index < count; ++index) record.values.push_back(read_value(file));
        if (file.position() > start + values_size) file.fail("is damaged: a record's values overrun it");
        file.seek(start + values_size);
        if (name != "Takes") read_records(file, width, record_end, depth + 1, record);  // Those are animation.
        file.seek(record_end);
    }
}

}  // namespace

int parse_binary(const FileData& file, Record& root) {
    ByteReader reader(file);
    reader.big_endian = reader.seek(22).u8() != 0;
    const std::uint32_t version = reader.u32();
    read_records(reader, version >= 7500 ? 8 : 4, UINT64_MAX, 0, root);
    return static_cast<int>(version & 0xFFFF);
}

}  // namespace drawcost::fbx
