#pragma once

// What the calls of an Estimator share.

#include <functional>

#include "estimator/asset/assumption.h"
#include "estimator/platform/file_source.h"
#include "library/include/drawcost/drawcost.h"
#include "rules/project.h"

namespace drawcost {

struct Estimator::State {
    explicit State(const EstimatorSetup& setup);

    /// For no name, a tier with no name and no devices.
    [[nodiscard]] Tier tier(const std::string& name) const;
    /// Runs `work` on the threads allowed, with the files of `source`. Its faults leave as Errors.
    void run(const Source& source, const std::function<void(const FileSource&)>& work) const;

    Project project;
    int threads;
};

[[nodiscard]] std::vector<Guess> guesses_of(const std::vector<Assumption>& assumptions);

}  // namespace drawcost
