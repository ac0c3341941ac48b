#include "rules/rule.h"

namespace drawcost::inline rules {

extern const Rule repeated_asset_rule{
    .name = "repeated-asset",
    .group = "textures",
    .summary = "Several bundles hold the same texture, mesh or shader",
    .why =
        "Unity copies an asset that is in no bundle of its own into every bundle that uses it. Each copy is "
        "downloaded, takes memory, and breaks batches.",
    .when =
        "Bundles of one folder hold a shader of the same name, or a texture or a mesh of the same name and size that "
        "is over 16 kB.",
    .fix = "Make the asset addressable, or give it a bundle, so that the others refer to one copy.",
    .source = "Our own"};

}  // namespace drawcost::inline rules
