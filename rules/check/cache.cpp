#include "rules/check/cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "estimator/platform/message.h"
#include "estimator/platform/os.h"
#include "rules/check/digest.h"

namespace drawcost {
namespace {

namespace fs = std::filesystem;

/// Enough for the staged content, the working tree, and another branch or two.
constexpr std::size_t versions_kept = 4;
constexpr std::uint64_t disk_block = 4096;
constexpr std::string_view entry_extension = ".result";

template <class T, class Type>
concept Is = std::same_as<std::remove_const_t<T>, Type>;

auto fields(Is<SourceLocation> auto& v) { return std::tie(v.file, v.line); }
auto fields(Is<Assumption> auto& v) { return std::tie(v.kind, v.message, v.where); }
auto fields(Is<Figure> auto& v) { return std::tie(v.measure, v.value, v.budget); }
auto fields(Is<CostRow> auto& v) { return std::tie(v.item, v.tier, v.device, v.note, v.figures); }
auto fields(Is<Provenance> auto& v) { return std::tie(v.content, v.settings, v.model); }
auto fields(Is<Dependency> auto& v) { return std::tie(v.path, v.exists, v.was_read, v.content, v.stamp); }
auto fields(Is<AssetReport> auto& v) {
    return std::tie(v.file, v.kind, v.provenance, v.costs, v.findings, v.assumptions);
}
auto fields(Is<Finding> auto& v) {
    return std::tie(v.rule, v.severity, v.where, v.subject, v.tier, v.device, v.value, v.limit, v.message, v.fix);
}

template <class T>
void put(MessageWriter& out, const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        out.put_text(value);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        out.put(value);
    } else if constexpr (requires { value.size(); }) {
        out.put(std::uint64_t{value.size()});
        for (const auto& item : value) put(out, item);
    } else {
        std::apply([&](const auto&... field) { (put(out, field), ...); }, fields(value));
    }
}

template <class T>
void get(MessageReader& in, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        value = in.get_text();
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        value = in.get<T>();
    } else if constexpr (requires { value.size(); }) {
        value.resize(in.get<std::uint64_t>());
        for (auto& item : value) get(in, item);
    } else {
        std::apply([&](auto&... field) { (get(in, field), ...); }, fields(value));
    }
}

std::string as_version(const CheckedAsset& asset) {
    MessageWriter out;
    put(out, asset.dependencies);
    put(out, asset.report);
    return out.take();
}

}  // namespace

std::string ResultCache::bucket_folder(std::size_t bucket) const { return fmt::format("{}/{:02x}", folder_, bucket); }

std::string ResultCache::entry_path(const std::string& key) const {
    return fmt::format("{}/{}{}", bucket_folder(digest(key) % bucket_count), digest_text(key), entry_extension);
}

std::vector<std::string> ResultCache::read_versions(const std::string& key) const {
    const std::string stored = read_small_file(entry_path(key), capacity_.value);
    const std::size_t sum_size = digest_text("").size();
    const std::string_view body = std::string_view(stored).substr(std::min(sum_size, stored.size()));
    std::vector<std::string> versions;
    if (!stored.starts_with(digest_text(body))) return versions;
    MessageReader in(body);
    if (in.get_text() == key) get(in, versions);
    return versions;
}

void ResultCache::write_versions(const std::string& key, const std::vector<std::string>& versions) {
    MessageWriter out;
    put(out, key);
    put(out, versions);
    const std::string body = out.take();
    const std::size_t bucket = digest(key) % bucket_count;
    std::error_code ignored;
    if (!written_.at(bucket)) fs::create_directories(bucket_folder(bucket), ignored);
    written_.at(bucket) = true;
    try {
        replace_file(entry_path(key), digest_text(body) + body, Durability::none);
    } catch (const InputError&) {
        return;  // A full or read-only disk costs only time.
    }
}

std::optional<CheckedAsset> ResultCache::find(const std::string& key, const Snapshot& files) {
    if (folder_.empty()) return std::nullopt;
    std::vector<std::string> versions = read_versions(key);
    for (std::string& version : versions) {
        MessageReader in(version);
        CheckedAsset asset;
        get(in, asset.dependencies);
        bool renewed = false;
        const auto holds = [&](Dependency& dependency) {
            const std::uint64_t stamp = dependency.stamp;
            const bool same = dependency.holds_in(files);
            renewed = renewed || dependency.stamp != stamp;
            return same;
        };
        if (!std::ranges::all_of(asset.dependencies, holds)) continue;
        get(in, asset.report);
        if (renewed) {
            version = as_version(asset);
            std::swap(version, versions.front());
            write_versions(key, versions);
        }
        return asset;
    }
    return std::nullopt;
}

void ResultCache::store(const std::string& key, const CheckedAsset& asset) {
    // A fault may pass, as a lack of memory does.
    if (folder_.empty() || !asset.report.faults.empty()) return;
    std::vector<std::string> versions = read_versions(key);
    versions.insert(versions.begin(), as_version(asset));
    versions.resize(std::min(versions.size(), versions_kept));
    write_versions(key, versions);
}

void ResultCache::trim() const {
    for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
        if (!written_.at(bucket)) continue;
        std::vector<std::tuple<fs::file_time_type, std::uint64_t, std::string>> entries;
        std::error_code error;
        for (fs::directory_iterator at(bucket_folder(bucket), error); !error && at != fs::directory_iterator();
             at.increment(error)) {
            // Only our own files, with those that a killed run left half-written.
            if (at->path().filename().string().find(entry_extension) == std::string::npos) continue;
            std::error_code gone;
            const std::uint64_t size = at->file_size(gone);
            if (!gone)
                entries.emplace_back(at->last_write_time(gone), (size / disk_block + 1) * disk_block,
                                     at->path().string());
        }
        std::ranges::sort(entries, std::greater());
        std::uint64_t used = 0;
        for (const auto& [time, size, path] : entries) {
            used += size;
            if (used > capacity_.value / bucket_count) fs::remove(path, error);
        }
    }
}

}  // namespace drawcost
