#pragma once

#include <string>
#include <vector>

#include "base/files/find_files.h"
#include "tests/support/files.h"

namespace drawcost::test {

/// The C++ files below these folders of the repository, by their paths in it.
inline std::vector<std::string> sources_in(const std::vector<std::string>& folders) {
    const auto is_code = [](const std::string& path) { return path.ends_with(".h") || path.ends_with(".cpp"); };
    std::vector<std::string> names;
    for (const std::string& folder : folders)
        for (const FoundFile& file : find_files({source_path(folder)}, is_code))
            names.push_back(file.path.substr(source_path("").size()));
    return names;
}

}  // namespace drawcost::test
