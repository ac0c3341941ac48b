// Catch2's packaged main cannot call serve_if_worker, so the linker puts this one in front of it.

#include "estimator/platform/worker.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage): --wrap's names
extern "C" int __real_main(int argc, char** argv);

extern "C" int __wrap_main(int argc, char** argv) {
    drawcost::serve_if_worker(argc, argv);
    return __real_main(argc, argv);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage)
