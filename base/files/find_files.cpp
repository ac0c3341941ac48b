#include "base/files/find_files.h"

#include <algorithm>
#include <filesystem>

#include "base/input_error.h"

namespace drawcost::inline base {
namespace {

namespace fs = std::filesystem;

void add_folder(const fs::path& folder, const std::function<bool(const std::string&)>& wanted,
                std::vector<FoundFile>& found) {
    std::error_code error;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
    if (error) found.push_back({folder.string(), true});
    std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) -> auto& { return entry.path().native(); });
    for (const fs::directory_entry& entry : entries) {
        if (entry.path().filename().string().starts_with('.')) continue;
        if (!entry.is_directory(error)) {
            if (wanted(entry.path().string())) found.push_back({entry.path().string(), false});
        } else if (!entry.is_symlink(error)) {  // A link can lead back up the tree.
            add_folder(entry.path(), wanted, found);
        }
    }
}

}  // namespace

std::vector<FoundFile> find_files(const std::vector<std::string>& paths,
                                  const std::function<bool(const std::string&)>& wanted) {
    std::vector<FoundFile> found;
    for (const std::string& path : paths) {
        std::error_code ignored;
        if (fs::is_directory(path, ignored))
            add_folder(path, wanted, found);
        else
            found.push_back({path, true});
    }
    return found;
}

std::vector<std::string> find_inputs(const std::vector<std::string>& paths,
                                     const std::function<bool(const std::string&)>& wanted, const std::string& kind) {
    std::vector<std::string> inputs;
    for (FoundFile& found : find_files(paths, wanted)) inputs.push_back(std::move(found.path));
    if (inputs.empty()) throw InputError({paths.front()}, "holds no " + kind);
    return inputs;
}

}  // namespace drawcost::inline base
