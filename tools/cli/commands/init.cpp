#include <fmt/core.h>

#include <memory>

#include "base/embedded_file.h"
#include "base/files/disk.h"
#include "base/files/path.h"
#include "base/process/os.h"
#include "base/process/process.h"
#include "jobs/init/starter.h"
#include "tools/cli/command.h"

namespace drawcost::inline cli {

std::span<const EmbeddedFile> built_in_hooks();

namespace {

struct Arguments {
    std::vector<std::string> folder;
    std::vector<std::string> presets;
    bool hook = false;
};

void write_config(const std::string& folder, const std::string& path, const Arguments& given, const Session& session) {
    const Snapshot files;
    ProjectTree tree(files, session.model_folders);
    ProjectSurvey survey = survey_project(folder, tree);
    const std::string text = starter_config(survey, given.presets);
    std::string tiers;
    try {
        const Project project({path, TomlValue::parse(text, path)}, session.model_folders);
        for (const Tier& tier : project.tiers()) tiers += (tiers.empty() ? "" : ", ") + tier.name;
    } catch (const InputError& error) {
        throw InputError({}, error.reason());  // The fault is in --preset, since no file was written.
    }
    replace_file(path, text);
    session.out.line({fmt::format("Wrote {} (tiers: {}; shaders: {}, models: {}, textures: {}, frames: {}).", path,
                                  tiers, survey.counts[AssetKind::shader], survey.counts[AssetKind::model],
                                  survey.counts[AssetKind::texture], survey.counts[AssetKind::frame])});
    if (!survey.engine.note.empty()) session.out.line({survey.engine.note});
    if (const auto unread = survey.counts[AssetKind::other]; unread > 0)
        session.out.line({fmt::format("{} more may be GPU assets, in formats that drawcost does not price.", unread)});
    session.out.line({"Next: `drawcost check`. To accept what it finds today: `drawcost check --update-baseline`."});
}

/// Git says where, since a worktree or core.hooksPath moves it.
std::string git_path(const std::string& folder, const char* name) {
    std::string path = run_git(folder, {"rev-parse", "--git-path", name});
    path.pop_back();
    return path_under(folder, path);
}

void install_hook(const std::string& path, const Session& session) {
    const std::string_view script = built_in_hooks().front().content;
    if (!is_present(path) && !is_link(path)) {
        make_folder(folder_of(path));
        replace_file(path, script, Durability::power_loss, FileUse::program);
    } else if (FileSource().read(path).text().find("drawcost check") == std::string_view::npos) {
        throw InputError({path},
                         "is another hook, and was left alone; add the line 'drawcost check --staged || exit' to it");
    }
    session.out.line({fmt::format("{} checks each commit.", path)});
}

/// Git's own merge of lines stops where two branches each add an entry at the same place.
void install_merge_driver(const std::string& folder) {
    run_git(folder, {"config", "merge.drawcost.driver",
                     R"(noted=$(git config drawcost.program); [ -x "$noted" ] || noted=drawcost; )"
                     R"("$noted" merge --baselines %O %A %B || git merge-file %A %O %B)"});
    const std::string path = git_path(folder, "info/attributes");
    const std::string line = fmt::format("\n{} merge=drawcost\n", baseline_file_name);
    const std::string text = is_present(path) ? std::string(FileSource().read(path).text()) : "";
    if (text.find(line) != std::string::npos) return;
    make_folder(folder_of(path));
    replace_file(path, text + line);
}

ExitCode run(const Arguments& given, const Session& session) {
    const std::string folder = given.folder.empty() ? "." : given.folder.front();
    if (!is_folder(folder)) throw InputError({folder}, "no such folder");
    const std::string path = path_under(folder, config_file_name);
    const std::string hook = given.hook ? git_path(folder, "hooks/pre-commit") : "";
    if (!is_present(path))
        write_config(folder, path, given, session);
    else if (!given.hook || !given.presets.empty())
        throw InputError({path}, "exists already, and was left alone");
    if (given.hook) {
        install_hook(hook, session);
        run_git(folder, {"config", "drawcost.program", own_binary()});  // For a git that has a bare PATH.
        install_merge_driver(folder);
    }
    return ExitCode::ok;
}

Action declare(Options& options) {
    const auto given = std::make_shared<Arguments>();
    options.arguments("FOLDER", given->folder, 0, 1, "The project; the working folder by default");
    options.list("--preset", "PRESET", given->presets,
                 "Make a tier of this preset; low, mid and high phones by default");
    options.flag("--hook", given->hook,
                 "Also install a git hook that checks each commit, and a driver that merges baselines");
    return [given](const Session& session) { return run(*given, session); };
}

}  // namespace

extern const Command init_command{
    .name = "init",
    .summary = "Look at a project and write a drawcost.toml for it",
    .description =
        "Writes tiers for low, mid and high phones, or for the presets that you name. It never replaces a "
        "drawcost.toml or a hook that exists.",
    .examples =
        {
            {"Set up this folder, and check each commit", "drawcost init --hook"},
            {"Hold avatars to a platform's published limits", "drawcost init --preset vrchat-mobile-good"},
        },
    .formats = "",
    .declare = declare};

}  // namespace drawcost::inline cli
