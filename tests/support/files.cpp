#include "tests/support/files.h"

#include <filesystem>
#include <fstream>
#include <random>

#include "base/process/os.h"

namespace drawcost::test {

namespace fs = std::filesystem;

std::string source_path(std::string_view relative) { return (fs::path(DRAWCOST_SOURCE_DIR) / relative).string(); }

std::string read_file(const std::string& path) { return std::string(MappedFile(path).text()); }

TempFolder::TempFolder() {
    do {
        root_ = (fs::temp_directory_path() / ("drawcost 测试 " + std::to_string(std::random_device()()))).string();
    } while (!fs::create_directory(root_));
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

std::string TempFolder::path(std::string_view relative) const {
    return relative.empty() ? root_ : (fs::path(root_) / relative).string();
}

std::string TempFolder::write(std::string_view relative, std::string_view content) const {
    std::string file = path(relative);
    fs::create_directories(fs::path(file).parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

}  // namespace drawcost::test
