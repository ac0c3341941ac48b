#include "rules/check/snapshot.h"

#include <fmt/core.h>

#include <filesystem>

#include "estimator/platform/os.h"
#include "models/base/input_error.h"
#include "models/base/names.h"

namespace drawcost {

namespace fs = std::filesystem;

std::string run_git(const std::string& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"git", "--no-optional-locks", "-C", folder});
    ProgramResult result = run_program(arguments);
    if (result.succeeded) return std::move(result.out);
    const std::vector<std::string_view> lines = split(result.err, '\n');
    throw InputError({}, fmt::format("git failed: {}", lines.empty() ? "it gave no reason" : lines.front()));
}

void Snapshot::find_root(const std::string& start) {
    fs::path folder = fs::absolute(start.empty() ? "." : start);
    while (!fs::is_directory(folder)) folder = folder.parent_path();
    real_root_ = run_git(folder.string(), {"rev-parse", "--show-toplevel"});
    real_root_.pop_back();
    root_ = fs::path(start).is_absolute() ? real_root_
                                          : fs::path(real_root_).lexically_proximate(fs::current_path()).string();
}

std::string Snapshot::from_root(std::string_view name) const {
    const fs::path whole = fs::path(real_root_) / name;
    return (fs::path(root_).is_absolute() ? whole : whole.lexically_proximate(fs::current_path())).string();
}

void Snapshot::differs(std::string_view name, const std::string& object) {
    differences_.try_emplace(std::string(name), object);
    names_.insert(fs::path(name).filename().string());
}

Snapshot Snapshot::staged(const std::string& start, Boundary boundary) {
    Snapshot snapshot(std::move(boundary));
    snapshot.find_root(start);
    const std::string status = run_git(snapshot.root_, {"status", "--porcelain", "-z", "--no-renames",
                                                        "--untracked-files=all", "--ignore-submodules=all"});
    for (const std::string_view entry : split(status, '\0')) {
        const char in_index = entry.at(0);
        const char on_disk = entry.at(1);
        const std::string_view name = entry.substr(3);
        if (in_index == 'U' || on_disk == 'U' || entry.starts_with("AA"))
            throw InputError({snapshot.from_root(name)}, "has a merge conflict, so nothing of it is staged");
        if (in_index != ' ' && in_index != '?') snapshot.changed_.push_back(snapshot.from_root(name));
        if (in_index == '?' || in_index == 'D' || on_disk == 'A')
            snapshot.differs(name, "");
        else if (on_disk != ' ')
            snapshot.differs(name, fmt::format(":0:{}", name));
    }
    return snapshot;
}

Snapshot Snapshot::revision(const std::string& start, const std::string& name, Boundary boundary) {
    Snapshot snapshot(std::move(boundary));
    snapshot.find_root(start);
    std::string& tree = snapshot.tree_;
    try {
        tree = run_git(snapshot.root_, {"rev-parse", "--verify", "--end-of-options", name + "^{tree}"});
    } catch (const InputError&) {
        throw InputError({}, fmt::format("'{}' is neither a baseline file nor a git revision", name));
    }
    tree.pop_back();
    const std::string listing = run_git(snapshot.root_, {"diff", "--name-status", "-z", "--no-renames", "--no-relative",
                                                         "--ignore-submodules=all", tree, "--"});
    const std::vector<std::string_view> words = split(listing, '\0');
    for (std::size_t i = 0; i + 1 < words.size(); i += 2)
        snapshot.differs(words[i + 1], words[i] == "A" ? "" : fmt::format("{}:{}", tree, words[i + 1]));
    const std::string untracked = run_git(snapshot.root_, {"ls-files", "-z", "--others", "--exclude-standard"});
    for (const std::string_view file : split(untracked, '\0')) snapshot.differs(file, "");
    for (const auto& [file, object] : snapshot.differences_) snapshot.changed_.push_back(snapshot.from_root(file));
    return snapshot;
}

const std::string* Snapshot::difference(const std::string& path) const {
    if (names_.empty() || !names_.contains(fs::path(path).filename().string())) return nullptr;
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), ignored);
    const auto found = differences_.find(real.lexically_relative(real_root_).generic_string());
    return found == differences_.end() ? nullptr : &found->second;
}

bool Snapshot::exists(const std::string& path) const {
    const std::string* object = difference(path);
    return object ? !object->empty() : FileSource::exists(path);
}

FileData Snapshot::load(const std::string& path) const {
    boundary_.require(path);
    const std::string* object = difference(path);
    if (!object) return FileSource::load(path);
    if (object->empty()) throw InputError({path}, "no such file in git; was it added?");
    // The filters give what a checkout would: the content of a Git LFS file, and not its pointer.
    return FileData::from_text(path, run_git(root_, {"cat-file", "--filters", *object}));
}

std::string Snapshot::text_or_nothing(const std::string& path) const {
    constexpr std::size_t largest = 256'000'000;
    if (std::error_code ignored; is_on_disk(path) && !fs::is_symlink(path, ignored))
        return read_small_file(path, largest);
    try {
        return std::string(load(path).text());
    } catch (const InputError&) {
        return "";
    }
}

std::vector<std::string> Snapshot::stored_files() const {
    std::vector<std::string> files;
    for (const auto& [name, object] : differences_)
        if (!object.empty()) files.push_back(from_root(name));
    return files;
}

}  // namespace drawcost
