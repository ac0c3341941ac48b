#pragma once

#include <functional>
#include <string>
#include <vector>

namespace drawcost::inline base {

struct FoundFile {
    std::string path;
    bool named = false;  ///< Given by the user, as opposed to met in a folder.
};

/// Replaces each folder by the files below it that are `wanted`, sorted, leaving out hidden files and folders.
/// Any other path is kept as given, even one that does not exist, so that reading it reports the fault.
/// So is a folder that cannot be listed.
[[nodiscard]] std::vector<FoundFile> find_files(const std::vector<std::string>& paths,
                                                const std::function<bool(const std::string&)>& wanted);

/// The paths that `find_files` gives. Throws InputError when there are none; `kind` is a plural, such as "models".
[[nodiscard]] std::vector<std::string> find_inputs(const std::vector<std::string>& paths,
                                                   const std::function<bool(const std::string&)>& wanted,
                                                   const std::string& kind);

}  // namespace drawcost::inline base
