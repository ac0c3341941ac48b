// A piece of a shader is accounted for only as a part of something that has a cost, or a fault of its own.

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "estimator/import/shader/stages.h"
#include "jobs/check/run.h"

namespace drawcost::inline jobs {
namespace {

/// What became of the files that include one, from the least telling.
enum class Includers : std::uint8_t { none, broken_pieces, unpriced, broken, priced };

/// It may hold entry points, and yet compile only after what its includer brings in, as a pass of Unity's does.
bool may_be_broken_piece(const AssetReport& report) {
    return report.kind == AssetKind::shader && report.costs.empty() && !report.faults.empty() &&
           !stage_by_extension(report.file);
}

Includers as_includer(const AssetReport& report) {
    // A frame keeps the costs of the tiers on which its shaders compile.
    if (report.kind == AssetKind::frame && !report.faults.empty()) return Includers::broken;
    if (!report.costs.empty()) return Includers::priced;
    if (report.faults.empty()) return Includers::unpriced;
    return may_be_broken_piece(report) ? Includers::broken_pieces : Includers::broken;
}

std::unordered_set<std::string_view> read_by_priced_shaders(const auto& jobs) {
    std::unordered_set<std::string_view> paths;
    for (const auto& job : jobs)
        if (job.result->report.kind == AssetKind::shader && job.result->report.is_priced())
            for (const Dependency& dependency : job.result->dependencies)
                if (dependency.was_read()) paths.insert(dependency.path);
    return paths;
}

void judge_header(Includers includers, AssetReport& report) {
    if (includers != Includers::none && includers != Includers::unpriced) return;
    report.kind = AssetKind::shader;
    if (includers == Includers::unpriced)
        report.unpriced = "has no entry point, and is included only by files that are not priced";
    else if (stage_by_extension(report.file))
        report.faults.push_back(
            {{report.file},
             "has no entry point, and no shader includes it; if your engine pastes it in, add it to 'exclude'"});
    else
        report.unpriced = "has no entry point, and no shader includes it";
}

void judge_broken_piece(Includers includers, AssetReport& report) {
    if (includers == Includers::priced)
        report.kind = AssetKind::include;
    else if (includers == Includers::unpriced)
        report.unpriced = "does not compile alone, and is included only by files that are not priced";
    else
        return;
    report.faults.clear();
}

}  // namespace

void Run::account_for_headers() {
    // Most headers are read under the name that they were listed by, which spares resolving any path.
    const std::unordered_set<std::string_view> read_by_priced = read_by_priced_shaders(jobs_);
    const auto is_piece = [&](const Job& job) {
        const AssetReport& report = job.result->report;
        return report.kind == AssetKind::include ? !read_by_priced.contains(job.path()) : may_be_broken_piece(report);
    };
    if (std::ranges::none_of(jobs_, is_piece)) return;

    std::unordered_map<std::string, std::string> real_paths;
    const auto real = [&](const std::string& path) -> const std::string& {
        const auto [known, is_new] = real_paths.try_emplace(path);
        if (is_new) known->second = tree_.files().resolved(path);
        return known->second;
    };
    std::unordered_map<std::string, Includers> includers;
    const auto note_reads = [&](std::span<const Job> readers) {
        for (const Job& job : readers) {
            const AssetReport& report = job.result->report;
            if (report.kind == AssetKind::texture || report.kind == AssetKind::model) continue;
            for (const Dependency& dependency : job.result->dependencies) {
                if (!dependency.was_read() || dependency.path == job.path()) continue;
                Includers& known = includers[real(dependency.path)];
                known = std::max(known, as_includer(report));
            }
        }
    };
    note_reads(jobs_);

    // A link to a header is accounted for with that header.
    std::map<std::string, std::vector<std::string>> open_by_folder;
    for (const Job& job : jobs_)
        if (is_piece(job) && includers[real(job.path())] != Includers::priced)
            for (const std::string& name : {job.path(), real(job.path())})
                open_by_folder[search_folder(job.asset.file)].push_back(name);
    for (const auto& [folder, pieces] : open_by_folder)
        note_reads(dependents_among(assets_in(folder), folder, ChangeSet(pieces, tree_.files())));

    for (Job& job : jobs_) {
        AssetReport& report = job.result->report;
        if (is_piece(job))
            (report.kind == AssetKind::include ? judge_header : judge_broken_piece)(includers[real(job.path())],
                                                                                    report);
    }
}

}  // namespace drawcost::inline jobs
