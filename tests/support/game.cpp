#include "tests/support/game.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "project/files/git.h"

namespace drawcost::test {

namespace fs = std::filesystem;

std::string blur(const std::string& preamble) {
    return "#version 310 es\nprecision mediump float;\n" + preamble +
           "\nlayout(binding = 0) uniform sampler2D image;\nlayout(location = 0) in vec2 uv;\n"
           "layout(location = 0) out vec4 color;\nvoid main() {\n    vec4 at = uv.xyxy;\n"
           "    for (int i = 0; i < TAPS; ++i) at = texture(image, at.xy);\n    color = at;\n}\n";
}

std::string taps(int count) { return fmt::format("#define TAPS {}\n", count); }

std::string git_in(const std::string& folder, Strings words) {
    for (const char* setting : {"user.name=test", "user.email=test@example.com", "commit.gpgsign=false",
                                "protocol.file.allow=always", "init.defaultBranch=main"})
        words.insert(words.begin(), {"-c", setting});
    return run_git(folder, words);
}

void commit_in(const std::string& folder) {
    if (!fs::exists(folder + "/.git")) git_in(folder, {"init", "-q"});
    git_in(folder, {"add", "-A"});
    git_in(folder, {"commit", "--allow-empty", "-qnm", "Work"});
}

void Game::configure(const std::string& more) const {
    write("drawcost.toml",
          more + "\n[tiers.phone]\ndevices = 'honor-v20'\nbudgets = { pixel_cycles = 3, texture_samples = 99 }\n");
}

void Game::copy_case(const std::string& name) const {
    fs::copy(source_path("tests/cases/gate/" + name), path(),
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

void Game::move(const std::string& from, const std::string& to) const {
    fs::create_directories(fs::path(path(to)).parent_path());
    fs::rename(path(from), path(to));
}

RunResult Game::run(Strings words) const {
    words.insert(words.end(), {"--cache-dir", cache.path()});
    return test::run(words);
}

RunResult Game::check(Strings words) const {
    words.insert(words.begin(), {"check", path()});
    return run(words);
}

void Game::record() const {
    if (const RunResult result = check({"--update-baseline"}); result.exit_code != 0)
        throw std::runtime_error(result.out + result.err);
}

}  // namespace drawcost::test
