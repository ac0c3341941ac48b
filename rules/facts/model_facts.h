#pragma once

#include <functional>

#include "estimator/asset/model/scene.h"
#include "estimator/mesh/mesh_figures.h"
#include "rules/rule.h"

namespace drawcost::inline rules {

/// A material that is drawn blended or alpha-tested.
struct SeeThroughMaterial {
    std::string name;
    bool blended = false;
    /// Whether its alpha is 1 everywhere. It decodes the texture the first time.
    std::function<bool()> is_opaque;
};

struct ModelFacts {
    std::string_view file;
    const MeshFigures& figures;
    std::size_t reuse = 0;  ///< The target's, in each `vertices_shaded`.
    /// The file's buffers are the GPU's, as in glTF. An engine lays out and orders a source format itself.
    bool ships_as_stored = false;
    bool engine_makes_lods = false;
    Bytes file_bytes;     ///< With its buffers and images.
    Bytes texture_bytes;  ///< As the tier ships them.
    std::span<const SeeThroughMaterial> see_through;
    std::span<const BadLink> missing_links;
    std::span<const BadLink> miscased_links;

    /// A model of many draws is a level, whose parts are seen from near and far at once.
    [[nodiscard]] bool is_one_object() const { return figures.draws <= 20; }

    struct Sum {
        double total = 0;
        const PrimitiveFigures* worst = nullptr;  ///< The one that adds most.
        int count = 0;

        /// "'hull'" or "'hull' and 3 more".
        [[nodiscard]] std::string names() const {
            return fmt::format("'{}'", worst->name) + (count > 1 ? fmt::format(" and {} more", count - 1) : "");
        }
    };
    /// Adds up the waste of one copy of each primitive, over all the copies that are drawn.
    template <class Waste>
    [[nodiscard]] Sum sum(const Waste& waste_of) const {
        Sum result;
        double most = 0;
        for (const PrimitiveFigures& primitive : figures.primitives) {
            const double waste = waste_of(primitive) * static_cast<double>(primitive.copies);
            if (waste <= 0) continue;
            result.total += waste;
            ++result.count;
            if (waste > most) result.worst = &primitive;
            most = std::max(most, waste);
        }
        return result;
    }
};

/// What `model-over-budget` holds a model to.
[[nodiscard]] double triangle_budget(const Target& target);

}  // namespace drawcost::inline rules
