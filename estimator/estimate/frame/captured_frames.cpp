#include "estimator/estimate/frame/captured_frames.h"

#include <fmt/core.h>

#include <mutex>

#include "base/equal_groups.h"
#include "estimator/advice/precision.h"
#include "estimator/advice/texture_memory.h"
#include "estimator/estimate/frame/assess_views.h"
#include "estimator/estimate/frame/frame_programs.h"
#include "estimator/frame/count/count_frame.h"
#include "estimator/import/capture/capture.h"
#include "models/catalog/device.h"

namespace drawcost::inline estimates {
namespace {

/// Keeps the value that was made last, for as long as the same one is asked for.
template <class Value>
class Latest {
public:
    std::shared_ptr<const Value> get(std::size_t key, const auto& make) {
        std::unique_lock lock(mutex_);
        if (value_ && key_ == key) return value_;
        lock.unlock();
        auto made = std::make_shared<const Value>(make());
        lock.lock();
        key_ = key;
        return value_ = std::move(made);
    }

private:
    std::mutex mutex_;
    std::size_t key_ = 0;
    std::shared_ptr<const Value> value_;
};

bool lacks_mediump(std::span<const StageShaders> programs) {
    bool has_shaders = false;
    for (const StageShaders& program : programs) {
        const auto& fragment = program.at(static_cast<std::size_t>(Stage::fragment)).module;
        if (fragment && advice::has_16_bit_floats(*fragment)) return false;
        has_shaders = has_shaders || fragment != nullptr;
    }
    return has_shaders;
}

/// A captured draw has one binding for each image, so how a compiler reads those changes only their prices.
bool are_counted_alike(const CountSetup& a, const CountSetup& b) {
    const auto behavior = [](const ShaderTraits& traits) {
        return std::tuple(traits.late_depth_test(), traits.late_depth_update(), traits.reads_color_buffer,
                          traits.has_side_effects);
    };
    return a.resolution == b.resolution && std::ranges::equal(a.traits, b.traits, {}, behavior, behavior);
}

std::vector<std::shared_ptr<const FrameCounts>> count_for_each(
    std::span<const CountSetup> setups, const std::function<DrawList(const CountSetup&)>& list_for) {
    std::vector<std::shared_ptr<const FrameCounts>> all(setups.size());
    const auto alike = [&](std::size_t a, std::size_t b) { return are_counted_alike(setups[a], setups[b]); };
    for (const std::vector<std::size_t>& group : equal_groups(setups.size(), alike)) {
        std::vector<CountOptions> options(group.size());
        std::ranges::transform(group, options.begin(), [&](std::size_t i) { return setups[i].options; });
        const auto counts = count_frame_for_each(list_for(setups[group.front()]), options);
        for (std::size_t i = 0; i < group.size(); ++i) all[group[i]] = counts[i];
    }
    return all;
}

/// The frames of a capture on one target, of which it keeps the worst whole.
class Series {
public:
    void add(FrameCost cost) {
        // Frames mostly hold the same textures, so those count only once they are over, and never hide the dearest.
        const Verdict& verdict = cost.verdict;
        const double fullness = std::max(verdict.clocks_used, verdict.bytes_used) + (verdict.memory_used > 1 ? 1 : 0);
        // Any frame might have been the worst with what it lacks.
        for (const Assumption& assumption : cost.assumptions)
            if (assumption.is_omission) note_once(omissions_, assumption);
        views_.push_back(cost.views.front());
        if (ranks_.empty() || fullness > ranks_[worst_.worst_view].first) {
            worst_ = std::move(cost);
            worst_.worst_view = ranks_.size();
        }
        ranks_.emplace_back(fullness, ranks_.size());
    }

    FrameCost finish() && {
        std::ranges::sort(ranks_);
        worst_.median_view = ranks_[(ranks_.size() - 1) / 2].second;
        worst_.views = std::move(views_);
        for (const Assumption& omission : omissions_) note_once(worst_.assumptions, omission);
        worst_.verdict.has_omissions = !omissions_.empty();
        return std::move(worst_);
    }

private:
    FrameCost worst_;
    std::vector<ViewCost> views_;
    std::vector<std::pair<double, std::size_t>> ranks_;
    std::vector<Assumption> omissions_;
};

}  // namespace

class CapturedFrames::Shared {
public:
    explicit Shared(Capture read) : capture(std::move(read)) {}

    std::shared_ptr<const recording::PlayedFrame> play(std::size_t view) {
        return played_.get(view, [&] { return capture.player.play(capture.first_frame + view); });
    }

    Capture capture;
    ProgramPricer pricer;
    Latest<DrawnImage> image;

private:
    Latest<recording::PlayedFrame> played_;
};

CapturedFrames::CapturedFrames(const std::string& path, const FileSource& files, const FrameRange& range,
                               TextureSettings textures)
    : shared_(std::make_shared<Shared>(read_capture(path, files, range))), textures_(std::move(textures)) {}

CapturedFrames CapturedFrames::shipped_as(TextureSettings textures) const {
    CapturedFrames frames = *this;
    frames.textures_ = std::move(textures);
    return frames;
}

std::size_t CapturedFrames::size() const { return shared_->capture.frames; }

std::vector<FrameCost> CapturedFrames::estimate(std::span<const FrameTarget> targets) const {
    std::vector<Series> series(targets.size());
    for (std::size_t view = 0; view < size(); ++view) {
        std::vector<FrameCost> costs = estimate_view(view, targets);
        for (std::size_t i = 0; i < costs.size(); ++i) series[i].add(std::move(costs[i]));
    }
    std::vector<FrameCost> costs;
    costs.reserve(series.size());
    for (Series& one : series) costs.push_back(std::move(one).finish());
    return costs;
}

std::vector<FrameCost> CapturedFrames::estimate_view(std::size_t view, std::span<const FrameTarget> targets) const {
    const auto played = shared_->play(view);
    const CaptureOrigin origin{shared_->capture.first_frame + view, played->resolution()};
    std::vector<FrameTarget> sized(targets.begin(), targets.end());
    for (FrameTarget& target : sized) target.resolution = target.resolution.value_or(origin.resolution);

    const std::vector<std::vector<ProgramCost>> programs = price(played->programs(), gpus_of(sized));
    std::vector<CountSetup> setups;
    setups.reserve(sized.size());
    for (std::size_t i = 0; i < sized.size(); ++i) setups.push_back(count_setup(sized[i], programs[i]));
    const auto list_for = [&](const CountSetup& setup) {
        return played->draw_list(setup.traits, {setup.resolution, textures_});
    };
    const std::vector<std::shared_ptr<const FrameCounts>> counts = count_for_each(setups, list_for);

    std::vector<HeldTexture> textures;
    std::vector<FrameCost> costs =
        assess_views(sized, programs, [&](std::span<const CountSetup> shared, const ViewUse& use) {
            const DrawList list = list_for(shared.front());
            if (shared.front() == setups.front()) textures = held_textures(*list.commands());
            SharedCounts own;
            for (const CountSetup& setup : shared)
                own.push_back(counts[static_cast<std::size_t>(std::ranges::find(setups, setup) - setups.begin())]);
            use(fmt::format("frame {}", origin.frame), list, own);
        });
    const bool is_highp = lacks_mediump(played->programs());
    for (FrameCost& cost : costs) {
        judge_textures(textures, cost);
        cost.capture = origin;
        if (is_highp)
            cost.assumptions.insert(
                cost.assumptions.begin(),
                {"no-mediump",
                 "no fragment shader here has mediump, so all are priced at 32 bits. A phone's build of them would "
                 "likely have it, and be cheaper: capture that build, or see what --advise says mediump saves",
                 {cost.file}});
    }
    return costs;
}

CapturedFrames::PricedList CapturedFrames::priced_list(std::size_t view, const Device& device,
                                                       Resolution resolution) const {
    const auto played = shared_->play(view);
    std::vector<ProgramCost> programs = std::move(price(played->programs(), {&device.gpu, 1}).front());
    DrawList list = played->draw_list(last_stage_traits(programs), {resolution, textures_});
    return {std::move(list), std::move(programs)};
}

std::vector<std::vector<ProgramCost>> CapturedFrames::price(std::span<const StageShaders> programs,
                                                            std::span<const Gpu* const> gpus) const {
    return shared_->pricer.price(programs, gpus);
}

DrawnImage CapturedFrames::image(std::size_t view, Resolution resolution) const {
    return draw_image(shared_->play(view)->draw_list({}, {resolution, textures_}));
}

DrawnImage CapturedFrames::own_image(std::size_t view) const {
    return *shared_->image.get(view, [&] { return draw_image(shared_->play(view)->draw_list({})); });
}

}  // namespace drawcost::inline estimates
