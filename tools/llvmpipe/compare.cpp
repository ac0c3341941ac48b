// compare_llvmpipe counts WxH SAMPLES MODEL...   Fails when samples passed differ by over 0.1% in any view.
// compare_llvmpipe speed WxH COPIES MODEL...     Times both on a wall of copies of each model.

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <ctime>
#include <glm/geometric.hpp>

#include "estimator/estimate_frame.h"
#include "estimator/frame/count_frame.h"
#include "estimator/frame/views.h"
#include "estimator/frame_files.h"
#include "estimator/frame_programs.h"
#include "models/catalog.h"
#include "models/device.h"
#include "models/gpu.h"
#include "tools/llvmpipe/gl_frame.h"

namespace drawcost {
namespace {

constexpr double tolerance = 0.001;

/// A model in one forward pass, drawn in the file's order.
struct Subject {
    Subject(const std::string& path, Resolution size, int samples, std::uint32_t copies)
        : name(path.substr(path.rfind('/') + 1)),
          frame(read_frame(path, FileSource())),
          options(count_options(device.gpu->pipeline, size)) {
        frame.resolution = size;
        for (Attachment& attachment : frame.attachments) attachment.samples = samples;
        Draw& draw = frame.passes.front().draws.front();
        draw.order = DrawOrder::as_stored;
        draw.scene.instances = copies;
        const auto across = static_cast<std::uint32_t>(std::ceil(std::sqrt(copies)));
        draw.scene.grid = {across, (copies + across - 1) / across, 1};
        if (copies > 1) frame.cameras.clear();
        plan = plan_frame(frame);
        std::ignore = price_programs(plan, {&device.gpu, 1});
    }

    [[nodiscard]] DrawCounts count(const Camera& view) const {
        DrawCounts total;
        const FrameCounts counts = count_frame(plan, view, options);
        for (const DrawCounts& draw : counts.passes.front().draws) total += draw;
        return total;
    }

    Catalog catalog;
    const Device& device = catalog.device("honor-v20");
    std::string name;
    Frame frame;
    CountOptions options;
    FramePlan plan;
};

bool compare_counts(const std::string& path, Resolution size, int samples) {
    Subject subject(path, size, samples, 1);
    const double aspect = aspect_of(size);
    std::vector<Camera> views{frame_views(subject.plan, aspect).front()};
    // Then from two sides, so close that the near plane goes through the middle of the model.
    subject.frame.cameras.clear();
    subject.frame.orbit = Orbit{.views = 3, .distance = 0.6};
    const std::vector<Camera> around = frame_views(subject.plan, aspect);
    const glm::vec3 middle = (subject.plan.bounds.min + subject.plan.bounds.max) / 2.0F;
    for (Camera view : std::span(around).subspan(1)) {
        view.near_plane = 0.95F * glm::distance(glm::vec3(view.world[3]), middle);
        views.push_back(view);
    }

    GlFrame reference(subject.plan, size, samples);
    std::uint64_t passed = 0;
    std::uint64_t crossings = 0;
    std::uint64_t triangles = 0;
    double worst = 0;
    for (const Camera& view : views) {
        const DrawCounts ours = subject.count(view);
        const std::uint64_t theirs = reference.samples_passed(view);
        const double error = (real(ours.samples_passed) - real(theirs)) / std::max(real(theirs), 1.0);
        if (std::abs(error) > std::abs(worst)) worst = error;
        passed += theirs;
        crossings += reference.triangles_across_near_plane(view);
        triangles = ours.triangles;
    }
    fmt::print("| {} | {} | {} | {} | {} | {:+.4f}% |\n", subject.name, samples, with_commas(triangles),
               with_commas(crossings), with_commas(passed), 100 * worst);
    return passed > 0 && std::abs(worst) <= tolerance;
}

/// The best of several runs, in milliseconds.
struct Timing {
    double wall = 1e9;
    double cpu = 1e9;

    template <class Work>
    void add(const Work& work) {
        const auto start = std::chrono::steady_clock::now();
        const std::clock_t cpu_start = std::clock();
        work();
        cpu = std::min(cpu, 1e3 * real(std::clock() - cpu_start) / CLOCKS_PER_SEC);
        wall =
            std::min(wall, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    [[nodiscard]] std::string text(const Timing& reference) const {
        return fmt::format("{:.1f} ({:.1f}), {:.1f}x ({:.1f}x)", wall, cpu, reference.wall / wall, reference.cpu / cpu);
    }
};

void compare_speed(const std::string& path, Resolution size, std::uint32_t copies) {
    Subject subject(path, size, 1, copies);
    // Counting alone follows no texture, as llvmpipe samples none.
    for (Shading& shading : subject.plan.shadings) shading.textures.clear();
    const Camera view = frame_views(subject.plan, aspect_of(size)).front();
    GlFrame reference(subject.plan, size, 1);
    const FrameTarget target{&subject.device};
    Timing drawing;
    Timing counting;
    Timing estimating;
    DrawCounts counts;
    for (int run = 0; run < 9; ++run) {
        drawing.add([&] { reference.draw(view); });
        counting.add([&] { counts = subject.count(view); });
        estimating.add([&] { std::ignore = estimate_frame(subject.frame, {&target, 1}); });
    }
    fmt::print("| {} x {} | {} | {} | {:.1f} ({:.1f}) | {} | {} |\n", subject.name, copies,
               with_commas(counts.triangles), with_commas(counts.rasterized.fragments), drawing.wall, drawing.cpu,
               counting.text(drawing), estimating.text(drawing));
}

int run(std::span<char*> words) {
    const std::string mode = words.size() > 4 ? words[1] : "";
    if (mode != "counts" && mode != "speed")
        throw InputError({}, "usage: compare_llvmpipe counts WxH SAMPLES MODEL... | speed WxH COPIES MODEL...");
    const Resolution size = Resolution::parse(words[2]);
    const int number = std::max(std::stoi(words[3]), 1);
    bool agree = true;
    for (const char* path : words.subspan(4)) {
        if (mode == "speed")
            compare_speed(path, size, static_cast<std::uint32_t>(number));
        else
            agree = compare_counts(path, size, number > 1 ? 4 : 1) && agree;
    }
    return agree ? 0 : 1;
}

}  // namespace
}  // namespace drawcost

int main(int count, char** words) {
    try {
        return drawcost::run({words, static_cast<std::size_t>(count)});
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        std::fputs("\n", stderr);
        return 2;
    }
}
