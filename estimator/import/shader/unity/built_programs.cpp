#include "estimator/import/shader/unity/built_programs.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>
#include <span>

#include <fmt/format.h>

#include "base/files/path.h"
#include "estimator/import/engine/unity/bundle.h"
#include "estimator/import/shader/limits.h"
#include "estimator/import/shader/unity/smolv.h"

namespace drawcost::unity {
namespace {

/// Unity's numbers for a platform, and for the type of its programs.
struct Platform {
    Api api;
    int number;
    std::uint32_t first_type;
    std::uint32_t last_type;

    [[nodiscard]] bool has(std::uint32_t type) const { return type >= first_type && type <= last_type; }
};
constexpr std::array<Platform, 2> platforms{{{Api::gles, 9, 2, 4}, {Api::vulkan, 18, 25, 25}}};
constexpr std::size_t max_unpacked_bytes = std::size_t{1} << 30;

FileData part_of(const FileData& file, std::string_view bytes) { return {file.path, std::as_bytes(std::span(bytes))}; }

std::string_view padded_bytes(ByteReader& in) {
    const std::string_view bytes = in.take(in.u32());
    in.skip(std::min((4 - in.position() % 4) % 4, in.left()));
    return bytes;
}

void add_stages(const FileData& code, const BuiltProgram& program, std::vector<BuiltProgram>& found) {
    ByteReader in(code);
    constexpr int most_stages = 5;
    std::uint64_t table_end = code.bytes.size();
    in.skip(4);
    for (int stage = 0; stage < most_stages && in.position() < table_end; ++stage) {
        const std::uint32_t offset = in.u32();
        const std::uint32_t size = in.u32();
        if (size == 0) continue;
        table_end = std::min<std::uint64_t>(table_end, offset);
        const std::vector<std::uint32_t> words = decode_smolv(part_of(code, ByteReader(code).seek(offset).take(size)));
        found.emplace_back(program).code = FileData{{}, std::as_bytes(std::span(words))}.text();
    }
}

void add_program(const FileData& entry, BuiltProgram program, std::vector<BuiltProgram>& found) {
    ByteReader in(entry);
    const std::uint32_t version = in.u32();
    program.api = platforms[1].has(in.u32()) ? Api::vulkan : Api::gles;
    in.skip(16);
    // From 2019.1 to 2021.1, local keywords have a list of their own.
    const bool has_two_lists = version >= 201'806'140 && version < 202'012'090;
    for (int list = 0; list < (has_two_lists ? 2 : 1); ++list)
        for (std::uint32_t left = in.u32(); left > 0; --left) program.keywords.emplace_back(padded_bytes(in));
    const std::string_view code = padded_bytes(in);
    if (code.empty()) return;  // Its stage is in the vertex stage's entry.
    if (program.api == Api::vulkan)
        add_stages(part_of(entry, code), program, found);
    else
        found.emplace_back(std::move(program)).code = code;
}

/// One platform's programs, which lie in segments of LZ4.
class ProgramStore {
public:
    ProgramStore(const FileData& file, const Value& shader, std::size_t platform) : file_(&file) {
        const auto numbers = [&](std::string_view key) {
            const Value& list = shader[key];
            // Before 2019.3 a platform has one segment, and its table does not name it.
            has_segments_ = list.kind == Value::Kind::list;
            if (has_segments_) return list.item(platform).numbers;
            return platform < list.numbers.size() ? std::vector{list.numbers[platform]} : std::vector<double>();
        };
        const std::vector<double> offsets = numbers("offsets");
        const std::vector<double> packed = numbers("compressedLengths");
        const std::vector<double> sizes = numbers("decompressedLengths");
        const FileData blob = part_of(file, shader["compressedBlob"].text);
        ByteReader in(blob);
        const auto whole = [](double number) {
            return static_cast<std::size_t>(number >= 0 ? std::min(number, 0x1p32) : 0);
        };
        std::size_t total = 0;
        for (std::size_t i = 0; i < std::min({offsets.size(), packed.size(), sizes.size()}); ++i) {
            const std::string_view bytes = in.seek(whole(offsets[i])).take(whole(packed[i]));
            total += whole(sizes[i]);
            if (total > max_unpacked_bytes || whole(sizes[i]) > bytes.size() * 256 ||
                !unpack_lz4(bytes, segments_.emplace_back(whole(sizes[i]), '\0')))
                in.fail("has a shader whose programs do not unpack");
        }
    }

    [[nodiscard]] FileData entry(int index) const {
        const FileData table = segment(0);
        ByteReader in(table);
        in.seek(4 + (static_cast<std::uint64_t>(std::max(index, 0)) * (has_segments_ ? 12 : 8)));
        const std::uint32_t offset = in.u32();
        const std::uint32_t size = in.u32();
        const FileData bytes = segment(has_segments_ ? in.u32() : 0);
        return part_of(*file_, ByteReader(bytes).seek(offset).take(size));
    }

private:
    [[nodiscard]] FileData segment(std::size_t index) const {
        return part_of(*file_, index < segments_.size() ? std::string_view(segments_[index]) : "");
    }

    const FileData* file_;
    std::vector<std::string> segments_;
    bool has_segments_ = false;
};

/// The numbers of a pass's programs in the platform's store.
std::set<int> entries_of(const Value& pass, const Platform& platform) {
    std::set<int> entries;
    const auto add = [&](const Value& list) {
        for (const Value& program : list.items)
            if (platform.has(static_cast<std::uint32_t>(program["m_GpuProgramType"].integer())))
                entries.insert(program["m_BlobIndex"].integer());
    };
    for (const std::string_view stage : {"progVertex", "progFragment"}) {
        add(pass[stage]["m_SubPrograms"]);
        for (const Value& tier : pass[stage]["m_PlayerSubPrograms"].items) add(tier);
    }
    return entries;
}

void add_platform(const Value& form, const ProgramStore& store, const Platform& platform,
                  std::vector<BuiltProgram>& found) {
    int number = 0;
    for (const Value& sub_shader : form["m_SubShaders"].items) {
        for (const Value& pass : sub_shader["m_Passes"].items) {
            const std::string& name = pass["m_State"]["m_Name"].text;
            const BuiltProgram program{form["m_Name"].text,
                                       fmt::format("{}{}#{}", name, name.empty() ? "" : " ", ++number)};
            for (const int entry : entries_of(pass, platform)) {
                add_program(store.entry(entry), program, found);
                if (found.size() > 4 * max_programs)
                    throw InputError({store.entry(entry).path},
                                     fmt::format("has programs past the limit of {}", max_programs));
            }
        }
    }
}

void add_shader(const FileData& file, const Value& shader, BuiltPrograms& found) {
    const std::vector<double>& numbers = shader["platforms"].numbers;
    bool is_read = numbers.empty();
    for (const Platform& platform : platforms) {
        const auto at = std::ranges::find(numbers, platform.number);
        if (at == numbers.end()) continue;
        is_read = true;
        add_platform(shader["m_ParsedForm"], ProgramStore(file, shader, static_cast<std::size_t>(at - numbers.begin())),
                     platform, found.programs);
    }
    if (!is_read) found.unread.push_back(shader["m_ParsedForm"]["m_Name"].text);
}

}  // namespace

bool is_in_shader_cache(const std::string& path) {
    return path.ends_with(".bin") && absolute_path(path).find("/ShaderCache/") != std::string::npos;
}

bool is_cached_program(std::string_view bytes) {
    constexpr std::size_t least = 36;
    if (bytes.size() < least) return false;
    const FileData file = part_of({}, bytes);
    const std::uint32_t type = ByteReader(file).skip(8).u32();
    return std::ranges::any_of(platforms, [&](const Platform& platform) { return platform.has(type); });
}

BuiltPrograms built_programs(const FileData& file) {
    BuiltPrograms found;
    if (is_bundle(file.text())) {
        const Bundle bundle(file);
        for (const SerializedFile& objects : bundle.files()) {
            for (const SerializedFile::Entry& entry : objects.entries()) {
                if (entry.class_id == ClassId::shader) add_shader(file, objects.read(entry), found);
                if (entry.class_id == ClassId::compute_shader)
                    found.unread.push_back(objects.read(entry)["m_Name"].text);
            }
        }
    } else if (is_cached_program(file.text())) {
        add_program(part_of(file, file.text().substr(4)), {}, found.programs);
    } else {
        found.unread.emplace_back(last_part(file.path));
    }
    // Hardware tiers mostly have the same code.
    std::set<BuiltProgram> seen;
    std::erase_if(found.programs, [&](const BuiltProgram& program) { return !seen.insert(program).second; });
    return found;
}

}  // namespace drawcost::unity
