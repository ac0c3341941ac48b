#include "estimator/import/model/convert/triangulate.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

namespace drawcost::inline importers {
namespace {

/// Clipping ears takes more than linear time. A larger polygon becomes a fan, which has as many triangles.
constexpr std::size_t max_clipped = 2000;

class Polygon {
public:
    explicit Polygon(std::span<const glm::vec3> corners) : corners_(corners) {
        for (std::size_t corner = 2; corner < corners.size(); ++corner) normal_ += normal_of(0, corner - 1, corner);
    }

    /// Positive when the three turn the way that the polygon does.
    [[nodiscard]] double turn(std::size_t a, std::size_t b, std::size_t c) const {
        return glm::dot(normal_of(a, b, c), normal_);
    }

    [[nodiscard]] bool is_ear(std::uint32_t a, std::uint32_t b, std::uint32_t c,
                              std::span<const std::uint32_t> reflex) const {
        return turn(a, b, c) >= 0 && std::ranges::none_of(reflex, [&](std::uint32_t other) {
                   const glm::vec3 point = corners_[other];
                   return point != corners_[a] && point != corners_[b] && point != corners_[c] &&
                          turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
               });
    }

private:
    [[nodiscard]] glm::dvec3 normal_of(std::size_t a, std::size_t b, std::size_t c) const {
        return glm::cross(glm::dvec3(corners_[b] - corners_[a]), glm::dvec3(corners_[c] - corners_[a]));
    }

    std::span<const glm::vec3> corners_;
    glm::dvec3 normal_{0};
};

}  // namespace

void triangulate(std::span<const glm::vec3> corners, std::uint32_t first, std::vector<std::uint32_t>& indices) {
    const auto count = static_cast<std::uint32_t>(corners.size());
    const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        for (const std::uint32_t corner : {a, b, c}) indices.push_back(first + corner);
    };
    const Polygon polygon(corners);
    std::vector<std::uint32_t> reflex;
    for (std::uint32_t corner = 0; corner < count && count > 3 && count <= max_clipped; ++corner)
        if (polygon.turn((corner + count - 1) % count, corner, (corner + 1) % count) < 0) reflex.push_back(corner);
    if (reflex.empty()) {
        for (std::uint32_t corner = 2; corner < count; ++corner) add(0, corner - 1, corner);
        return;
    }

    std::vector<std::uint32_t> left(count);
    std::iota(left.begin(), left.end(), 0);
    // One that crosses itself runs out of ears, and the rest of it becomes a fan.
    for (std::size_t at = 0, misses = 0; left.size() > 3 && misses < left.size(); at %= left.size()) {
        const std::uint32_t before = left[(at + left.size() - 1) % left.size()];
        const std::uint32_t after = left[(at + 1) % left.size()];
        if (!polygon.is_ear(before, left[at], after, reflex)) {
            ++misses;
            ++at;
            continue;
        }
        add(before, left[at], after);
        std::erase(reflex, left[at]);
        left.erase(left.begin() + static_cast<std::ptrdiff_t>(at));
        misses = 0;
    }
    for (std::size_t corner = 2; corner < left.size(); ++corner) add(left[0], left[corner - 1], left[corner]);
}

}  // namespace drawcost::inline importers
