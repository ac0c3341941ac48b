#include <algorithm>
#include <memory>
#include <set>

#include "base/files/find_files.h"
#include "base/files/path.h"
#include "base/process/os.h"
#include "base/text/names.h"
#include "estimator/estimate/art/mesh_files.h"
#include "jobs/price/frame_job.h"
#include "models/catalog/gpu.h"
#include "tools/cli/command.h"
#include "tools/cli/options/device_options.h"
#include "tools/cli/options/shader_options.h"
#include "tools/cli/output/picture_files.h"
#include "tools/cli/workspace.h"
#include "tools/report/frame/frame_report.h"
#include "tools/report/output/png.h"

namespace drawcost::inline cli {
namespace {

constexpr int usual_draws = 10;

struct FrameArguments {
    std::vector<std::string> paths;
    std::vector<std::string> tiers;
    std::vector<std::string> gpus;
    DeviceOverrides overrides;
    TargetSettings targets;
    std::optional<double> gigabytes_per_second;
    std::optional<int> orbit;
    std::optional<int> draws;
    bool details = false;
    bool lines = false;
    bool advise = false;
    std::optional<std::string> pictures;
    std::optional<std::string> image;
    bool exact = false;
    FrameOptions options;
    FrameRange frames;
};

/// The tiers to estimate a file at. One with no name stands for none, and one with no devices is the file's own.
std::vector<Tier> tiers_for(const FrameArguments& arguments, const Workspace& workspace, const FrameOutline& outline) {
    if (arguments.tiers.empty())
        return arguments.targets.devices.empty() && outline.devices.empty() ? workspace.tiers() : std::vector<Tier>(1);
    std::vector<Tier> known = workspace.tiers();
    for (const auto& [name, where] : outline.tiers)
        if (std::ranges::count(known, name, &Tier::name) == 0) known.push_back({name});
    std::vector<std::string_view> names(known.size());
    std::ranges::transform(known, names.begin(), &Tier::name);
    std::vector<Tier> chosen(arguments.tiers.size());
    std::ranges::transform(arguments.tiers, chosen.begin(),
                           [&](const std::string& name) { return known[index_of_name("tier", name, names)]; });
    return chosen;
}

FrameJob job_for(const std::string& path, const Tier& tier, const FrameArguments& arguments,
                 const Workspace& workspace) {
    FrameJob job{.path = path,
                 .tier = tier,
                 .settings = workspace.config().settings(path, tier.devices.empty() ? Tier() : tier),
                 .catalog = workspace.catalog(),
                 .options = arguments.options,
                 .overrides = arguments.targets,
                 .orbit = arguments.orbit,
                 .usual_devices = workspace.devices({}),
                 .exact = arguments.exact,
                 .frames = arguments.frames};
    if (arguments.gigabytes_per_second) job.overrides.bandwidth = {*arguments.gigabytes_per_second * 1e9};
    // A file may have tiers of its own for --tier to name.
    if (!tier.devices.empty() || (tier.name.empty() && !workspace.file().path.empty()))
        job.known_tiers = workspace.tiers();
    return job;
}

/// Of the first tier and device. A capture is drawn as it was captured, unless the user asks for a tier or a size.
WrittenImage write_image(const FrameArguments& arguments, const FrameResult& result) {
    const auto* captured = std::get_if<CapturedFrames>(&result.content);
    const bool is_as_captured = captured != nullptr && arguments.tiers.empty() && !arguments.targets.resolution;
    DrawnImage image = is_as_captured ? captured->own_image(result.costs.front().worst_view) : image_of(result, 0);
    replace_file(*arguments.image, png_of(image.pixels), Durability::none);
    return {*arguments.image,
            {static_cast<int>(image.pixels.width), static_cast<int>(image.pixels.height)},
            std::move(image.assumptions)};
}

void add_entries(const FrameJob& job, const FrameArguments& arguments, const FrameResult& result,
                 std::vector<FrameEntry>& entries) {
    for (std::size_t i = 0; i < result.costs.size(); ++i) {
        entries.push_back({job.path, job.tier.name, result.targets[i].device, result.costs[i]});
        if (arguments.advise) entries.back().advice = result.advice[i];
        if (arguments.pictures) write_pictures(*arguments.pictures, pictures_of(result, i).pictures, entries);
        if (arguments.image && entries.size() == 1) entries.back().image = write_image(arguments, result);
    }
}

ExitCode run(FrameArguments arguments, Session& session) {
    Workspaces workspaces(session, arguments.overrides);
    const std::vector<FoundFile> files = find_files(arguments.paths, [](const std::string& path) {
        return is_model_file(path) || (is_frame_file(path) && !is_other_than_capture(path, FileSource()));
    });
    if (files.empty())
        throw InputError({arguments.paths.front()}, "holds no scenes, no captures and no .frame.toml files");
    if (arguments.image && extension_of(*arguments.image) != ".png")
        throw InputError({}, "--image writes a PNG, so give it a name that ends in .png");
    if (arguments.image && files.size() > 1) throw InputError({}, "--image draws one frame, so name one file");
    for (const std::string& gpu : arguments.gpus)
        arguments.targets.devices.push_back(workspaces.of(files.front().path).catalog().gpu(gpu).name);
    if (!arguments.targets.devices.empty())
        std::ignore = workspaces.of(files.front().path).devices(arguments.targets.devices);

    std::vector<FrameEntry> entries;
    ExitCode code = ExitCode::ok;
    const Progress progress = session.counting("files");
    std::size_t done = 0;
    for (const FoundFile& file : files) {
        std::set<std::string> reported;
        const auto fail = [&](std::size_t /*job*/, const InputError& error) {
            code = ExitCode::bad_input;
            if (!reported.insert(error.what()).second) return;
            session.report(error);
            entries.push_back({.file = file.path, .error = error});
        };
        try {
            const Workspace& workspace = workspaces.of(file.path);
            const auto tiers = tiers_for(arguments, workspace, outline_frame(file.path, FileSource()));
            std::vector<FrameJob> jobs;
            jobs.reserve(tiers.size());
            for (const Tier& tier : tiers) jobs.push_back(job_for(file.path, tier, arguments, workspace));
            const auto use = [&](std::size_t job, const FrameResult& result) {
                add_entries(jobs[job], arguments, result, entries);
            };
            const auto advise = [&](std::span<const FrameJob> alike, std::span<const FrameResult> results) {
                return advise_on(alike.front(), results, workspace.config(), FileSource(),
                                 session.counting("fixes priced"));
            };
            run_frame_jobs(jobs, FileSource(), use, fail, arguments.advise ? advise : FrameAdviser());
        } catch (const InputError& error) {
            fail(0, error);
        }
        if (progress && files.size() > 1) progress(++done, files.size());
    }
    if (session.format == "json")
        write_frames_json(session.out.stream(), entries);
    else
        print_frames(session.out, entries,
                     {arguments.details, arguments.draws.value_or(arguments.details ? usual_draws : 0),
                      arguments.lines ? source_on_disk : SourceText()});
    return code;
}

Action declare(Options& options) {
    const auto arguments = std::make_shared<FrameArguments>();
    FrameArguments& to = *arguments;
    const auto word = [&](const char* name, const char* value, std::string& target, const char* help) {
        options.each(name, value, [&target](const std::string& text) { target = text; }, help);
    };
    options.arguments("CAPTURE|SCENE|FRAME.toml|SHADER", to.paths, 1, -1,
                      "Captures, scenes, frame files or folders of them, or full-screen shaders");
    options.each(
        "--frame", "N|FIRST-LAST|all", [&to](const std::string& text) { to.frames = FrameRange::parse(text); },
        "Estimate these frames of a trace, counted from 0, and name the worst; by default, the last whole one");
    options.list(
        "--device", "DEVICE", to.targets.devices,
        "Estimate for this device, by its name, market name, model number or chip; by default, for the tiers'");
    options.list("--gpu", "GPU", to.gpus, "Estimate for this GPU, with what the next three options give it");
    declare_device_options(options, to.overrides);
    options.list("--tier", "TIER", to.tiers, "Use this tier's devices, settings and overrides");
    options.each(
        "--resolution", "WxH", [&to](const std::string& text) { to.targets.resolution = Resolution::parse(text); },
        "Render at this size");
    options.number("--fps", to.targets.fps, 1, 1000, "The frame rate to budget for");
    options.number("--clock-share", to.targets.clock_share, 0.01, 1,
                   "The share of the top clock that a frame may use (0.8)");
    options.number("--bandwidth", to.gigabytes_per_second, 0.001, 1e5, "The GB/s that frames may move (4)");
    word("--preset", "mobile-forward|mobile-deferred|vr|FILE", to.options.preset,
         "Draw a bare scene with the passes of this preset or frame file");
    word("--camera", "NAME", to.options.camera, "Use this camera alone");
    options.integer("--orbit", to.orbit, 1, max_frame_views, "Look from so many sides, in place of the cameras");
    word("--measured", "FILE", to.options.measured, "Calibrate by the profiled frames in this file");
    options.list("-I", "FOLDER", to.options.include_folders, "Look for shader includes here");
    options.list("-D", "NAME[=VALUE]", to.options.defines, "Define a macro in the frame's shaders");
    declare_source_options(options, to.options.shader);
    options.list("--assume", "UNIFORM=VALUE[,VALUE...]", to.options.uniforms, "Run the shaders with this value");
    options.list("--texture", "[SAMPLER=]IMAGE[,KEY=VALUE...]", to.options.samplers,
                 "Bind an image file to this sampler, or to each that has none");
    options.flag("--exact", to.exact, "Run the shaders on every pixel, and not on a sample");
    options.text("--image", "FILE", to.image, "Run every shader in full, and write the frame's picture as a PNG");
    options.text("--pictures", "FOLDER", to.pictures, "Write the shaded view, overdraw and other maps here, as PNG");
    options.flag("--details", to.details,
                 "Show every counter for the frame and each pass, and the most expensive draws");
    options.flag("--lines", to.lines, "Show the lines of the shaders that take most of the frame");
    options.flag("--advise", to.advise, "Try each fix in memory, and rank the fixes by what they save");
    options.integer("--draws", to.draws, 0, 1 << 30, "List so many of the most expensive draws");
    return [arguments](Session& session) { return run(*arguments, session); };
}

}  // namespace

extern const Command frame_command{
    .name = "frame",
    .summary = "Clocks, bandwidth and a verdict for a whole frame on a device",
    .description =
        "Draws the scene and runs its shaders on the processor, to count primitives, fragments, branches and bytes, "
        "and prices the counts for each "
        "device. A RenderDoc or apitrace capture holds all that it needs. A bare scene is drawn in one pass with "
        "built-in shaders, and a lone shader over the whole screen; a "
        "frame file names your own passes, shaders, "
        "values and cameras. Each guess is listed as an assumption.",
    .examples =
        {
            {"A scene on each tier of the project", "drawcost frame scenes/courtyard.gltf"},
            {"On one phone, at a size and rate of your choice",
             "drawcost frame scenes/courtyard.gltf --device honor-v20 --resolution 1280x720 --fps 60"},
            {"With shadows and post-processing, from four sides",
             "drawcost frame scenes/courtyard.gltf --tier low --preset mobile-forward --orbit 4"},
            {"Every counter of your own passes", "drawcost frame frames/courtyard.frame.toml --tier low --details"},
            {"What each fix would save", "drawcost frame frames/courtyard.frame.toml --tier low --advise"},
            {"A post effect on its own, with a value and an image of yours",
             "drawcost frame shaders/post/bloom_extract.frag --tier low --assume threshold=0.3 --texture "
             "scene=textures/brick.png"},
        },
    .declare = declare};

}  // namespace drawcost::inline cli
