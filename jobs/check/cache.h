#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "jobs/check/report.h"
#include "project/files/recorder.h"

namespace drawcost::inline jobs {

struct CheckedAsset {
    AssetReport report;
    std::vector<Dependency> dependencies;
};

/// Whether the change under check may have put entries of its own in a cache's folder, or redirected it.
[[nodiscard]] bool change_may_have_filled(const std::string& folder, const Boundary& boundary);

/// Finished results, a file for each key. An entry is written whole and carries a checksum, and any fault in reading
/// or writing one is a miss, so no state of the folder can change a result. Safe between threads and processes.
class ResultCache {
public:
    static constexpr Bytes usual_capacity{256'000'000};

    /// With an empty folder, nothing is kept.
    explicit ResultCache(std::string folder = {}, Bytes capacity = usual_capacity)
        : folder_(std::move(folder)), capacity_(capacity) {}

    /// `key` holds all that the result depends on, apart from the content of files.
    [[nodiscard]] std::optional<CheckedAsset> find(const std::string& key, const Snapshot& files);
    void store(const std::string& key, const CheckedAsset& asset);
    /// The same for a result of any kind, as packing.h makes it.
    [[nodiscard]] std::optional<std::string> find_packed(const std::string& key, const Snapshot& files,
                                                         std::vector<Dependency>& dependencies);
    void store_packed(const std::string& key, const std::string& result, const std::vector<Dependency>& dependencies);
    /// Removes the oldest entries of those buckets that this run made too full.
    void trim() const;

private:
    /// Each bucket has its share of the capacity, so a small run never lists the whole cache.
    static constexpr std::size_t bucket_count = 64;

    [[nodiscard]] std::string bucket_folder(std::size_t bucket) const;
    [[nodiscard]] std::string entry_path(const std::string& key) const;
    [[nodiscard]] std::vector<std::string> read_versions(const std::string& key) const;
    void write_versions(const std::string& key, const std::vector<std::string>& versions);

    std::string folder_;
    Bytes capacity_;
    std::array<std::atomic<bool>, bucket_count> written_{};
};

}  // namespace drawcost::inline jobs
