#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/files/file_source.h"

namespace drawcost {

/// Each file of targets/ defines this. It may throw InputError; any other way out is a finding.
void fuzz(std::string_view input);

/// Files that a target makes up, so that no input reaches the disk.
class FuzzedFiles final : public FileSource {
public:
    void add(const std::string& path, std::string_view content);

    [[nodiscard]] bool exists(const std::string& path) const override { return files_.contains(path); }
    [[nodiscard]] FileData load(const std::string& path) const override;

private:
    std::map<std::string, FileData> files_;
};

}  // namespace drawcost
