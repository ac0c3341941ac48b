#include "estimator/frame/price/calibration.h"

#include <cmath>

namespace drawcost::inline frame_model {
namespace {

double fit(std::vector<Calibration::Check>& checks, std::optional<double> FrameFigures::* figure) {
    double logarithms = 0;
    int count = 0;
    for (Calibration::Check& check : checks) {
        const double measured = (check.measured.*figure).value_or(0);
        const double estimated = (check.estimated.*figure).value_or(0);
        if (measured <= 0 || estimated <= 0) continue;
        check.error.*figure = estimated / measured - 1;
        logarithms += std::log(measured / estimated);
        ++count;
    }
    const double factor = count > 0 ? std::exp(logarithms / count) : 1;
    for (Calibration::Check& check : checks)
        if (const std::optional<double> error = check.error.*figure) check.residual.*figure = (*error + 1) * factor - 1;
    return factor;
}

}  // namespace

Calibration calibrate(std::vector<Calibration::Check> checks) {
    const Correction correction{fit(checks, &FrameFigures::clocks), fit(checks, &FrameFigures::read_bytes),
                                fit(checks, &FrameFigures::written_bytes)};
    return {std::move(checks), correction};
}

}  // namespace drawcost::inline frame_model
