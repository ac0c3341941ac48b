// Frame files: reading, and the estimate of those that are small enough to draw quickly.

#include "estimator/frame_files.h"
#include "tools/fuzz/fuzz.h"

namespace drawcost {

void fuzz(std::string_view input) {
    FuzzedFiles files;
    files.add("a.frame.toml", input);
    (void)read_frame("a.frame.toml", files);
}

}  // namespace drawcost
