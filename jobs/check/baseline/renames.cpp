#include "jobs/check/baseline/renames.h"

#include <algorithm>
#include <tuple>

#include "base/files/path.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/shader/stages.h"
#include "jobs/check/asset/check_asset.h"
#include "project/files/digest.h"

namespace drawcost::inline jobs {
namespace {

/// Git's own threshold for a rename.
constexpr double least_similarity = 0.5;

std::string path_less_extension(const std::string& file) {
    const std::string path = lower_case(absolute_path(file));
    return path.substr(0, path.find('.', folder_prefix(path).size()));
}

/// Unity and Godot give each asset an id in its import file, which they move along with it.
template <class TextOf>
std::string engine_id(const std::string& file, const TextOf& text_of) {
    for (const auto& [suffix, key] : {std::pair(".meta", "\nguid:"), std::pair(".import", "\nuid=")}) {
        const std::string text = text_of(file + suffix);
        if (const std::size_t at = text.find(key); at != std::string::npos)
            return text.substr(at, text.find_first_of("\r\n", at + 1) - at);
    }
    return {};
}

std::map<std::uint64_t, std::size_t> pieces_of(std::string_view text) {
    std::map<std::uint64_t, std::size_t> pieces;
    for (const std::string_view line : split(text, '\n'))
        for (const std::string_view statement : split(line, ';'))
            if (const std::string_view piece = trimmed(statement, " \t\r"); !piece.empty())
                pieces[digest(piece)] += piece.size();
    return pieces;
}

/// The share of the longer text that the other has too.
double similarity(const std::map<std::uint64_t, std::size_t>& a, const std::map<std::uint64_t, std::size_t>& b) {
    std::size_t shared = 0;
    std::size_t size_a = 0;
    std::size_t size_b = 0;
    for (const auto& [piece, bytes] : a) {
        size_a += bytes;
        if (const auto other = b.find(piece); other != b.end()) shared += std::min(bytes, other->second);
    }
    for (const auto& [piece, bytes] : b) size_b += bytes;
    return static_cast<double>(shared) / static_cast<double>(std::max({size_a, size_b, std::size_t{1}}));
}

bool may_have_been(const AssetReport& asset, const std::string& file, AssetKind kind) {
    const bool is_frame = asset.kind == AssetKind::frame;
    if (kind != (is_frame ? asset.kind : kind_of(asset.file).value_or(AssetKind::other))) return false;
    const std::optional<Stage> before = stage_by_extension(file);
    const std::optional<Stage> after = stage_by_extension(asset.file);
    return !before || !after || before == after;
}

}  // namespace

Renames::Renames(const Baseline& baseline, const Config& config, const Snapshot& files, History& history)
    : files_(&files), history_(&history) {
    for (const Baseline::Entry& entry : baseline.assets) {
        const AssetReport old = asset_of_key(entry.first, config);
        if (!is_gone(old.file, files)) continue;
        by_name_.emplace(file_name(old.file), gone_.size());
        by_path_less_extension_.emplace(path_less_extension(old.file), gone_.size());
        if (!entry.second.provenance.content.empty())
            by_content_.emplace(entry.second.provenance.content, gone_.size());
        gone_.push_back({&entry, old.file, old.kind});
    }
}

const Baseline::Entry* Renames::nearest(const Index& index, const std::string& key, const AssetReport& asset) const {
    const std::string path = absolute_path(asset.file);
    const Baseline::Entry* best = nullptr;
    std::tuple<bool, std::ptrdiff_t, std::ptrdiff_t> best_rank;
    for (auto [at, end] = index.equal_range(key); at != end; ++at) {
        const Gone& old = gone_[at->second];
        if (!may_have_been(asset, old.file, old.kind)) continue;
        const std::string old_path = absolute_path(old.file);
        const std::tuple rank{
            old.entry->second.provenance.content == asset.provenance.content,
            std::ranges::mismatch(path.rbegin(), path.rend(), old_path.rbegin(), old_path.rend()).in1 - path.rbegin(),
            std::ranges::mismatch(path, old_path).in1 - path.begin()};
        if (best != nullptr && rank <= best_rank) continue;
        best = old.entry;
        best_rank = rank;
    }
    return best;
}

const Baseline::Entry* Renames::with_same_engine_id(const AssetReport& asset) {
    const std::string id =
        engine_id(asset.file, [this](const std::string& file) { return files_->text_or_nothing(file); });
    if (id.empty()) return nullptr;
    if (!by_engine_id_) {
        by_engine_id_.emplace();
        for (std::size_t i = 0; i < gone_.size(); ++i)
            by_engine_id_->emplace(
                engine_id(gone_[i].file, [this](const std::string& file) { return history_->former_text(file); }), i);
    }
    return nearest(*by_engine_id_, id, asset);
}

const Baseline::Entry* Renames::with_similar_text(const AssetReport& asset) {
    if (asset.kind == AssetKind::texture || asset.kind == AssetKind::other) return nullptr;
    constexpr std::size_t largest = 4'000'000;
    const auto pieces_if_text = [](const std::string& text) {
        return text.size() > largest || text.find('\0') != std::string::npos ? Pieces() : pieces_of(text);
    };
    const Pieces own = pieces_if_text(files_->text_or_nothing(asset.file));
    const Baseline::Entry* best = nullptr;
    double most = least_similarity;
    for (Gone& old : gone_) {
        if (own.empty() || !may_have_been(asset, old.file, old.kind)) continue;
        if (!old.pieces) old.pieces = pieces_if_text(history_->former_text(old.file));
        const double share = similarity(own, *old.pieces);
        if (share < most) continue;
        best = old.entry;
        most = share;
    }
    return best;
}

const Baseline::Entry* Renames::find(const AssetReport& asset) {
    if (gone_.empty()) return nullptr;
    const Baseline::Entry* entry = nearest(by_name_, file_name(asset.file), asset);
    if (entry == nullptr) entry = nearest(by_content_, asset.provenance.content, asset);
    if (entry == nullptr) entry = nearest(by_path_less_extension_, path_less_extension(asset.file), asset);
    if (entry == nullptr) entry = with_same_engine_id(asset);
    return entry == nullptr ? with_similar_text(asset) : entry;
}

std::vector<const Baseline::Entry*> Renames::gone(AssetKind kind) const {
    std::vector<const Baseline::Entry*> entries;
    for (const Gone& old : gone_)
        if (old.kind == kind) entries.push_back(old.entry);
    return entries;
}

}  // namespace drawcost::inline jobs
