#pragma once

#include <string>
#include <vector>

#include "tests/support/files.h"
#include "tests/support/run.h"

namespace drawcost::test {

using Strings = std::vector<std::string>;

/// A fragment shader of TAPS samples, which `preamble` defines. Mali-G76 filters two a clock, so it takes TAPS / 2
/// cycles.
[[nodiscard]] std::string blur(const std::string& preamble);
[[nodiscard]] std::string taps(int count);

/// Runs git as a user who may add submodules from folders, and returns what it printed.
std::string git_in(const std::string& folder, Strings words);
/// Commits all that the folder holds, and makes it a repository first if need be.
void commit_in(const std::string& folder);

/// A project in which a pixel may take 3 cycles, which is 6 taps.
struct Game : TempFolder {
    TempFolder cache;

    Game() { configure(""); }
    void configure(const std::string& more) const;
    /// Copies a project from tests/cases/gate over this one.
    void copy_case(const std::string& name) const;
    void move(const std::string& from, const std::string& to) const;

    RunResult run(Strings words) const;
    RunResult check(Strings words = {}) const;
    /// Writes the baseline.
    void record() const;
    std::string git(const Strings& words) const { return git_in(path(), words); }
    void commit() const { commit_in(path()); }
};

}  // namespace drawcost::test
