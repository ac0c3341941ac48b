#include "estimator/import/model/undrawn_names.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/text/names.h"

namespace drawcost::inline importers {
namespace {

constexpr std::array unreal_prefixes{"ucx_", "ubx_", "ucp_", "mcdcx_"};
/// Godot draws those that end in "col", "convcol" and "occ". The last two are a custom of Unity projects.
constexpr std::array<std::string_view, 6> mesh_hints{"colonly", "convcolonly", "occonly",
                                                     "navmesh", "collider",    "collision"};

/// A hint ends the name after "-" or "_", before any number of a copy, or stands anywhere after "$".
bool has_hint(std::string_view name, std::string_view hint) {
    for (std::size_t at = name.find(hint, 1); at != std::string_view::npos; at = name.find(hint, at + 1)) {
        const bool is_last = name.find_first_not_of("0123456789._ ", at + hint.size()) == std::string_view::npos;
        if (name[at - 1] == '$' || (is_last && (name[at - 1] == '-' || name[at - 1] == '_'))) return true;
    }
    return false;
}

/// USP is a pistol too, so the name must go on as Unreal asks: with that of the mesh that it wraps, and a number.
bool is_collision_sphere(const std::string& name, const std::function<bool(const std::string&)>& has_node) {
    if (!name.starts_with("usp_")) return false;
    const std::string wrapped = name.substr(4);
    return has_node(wrapped) || has_node(wrapped.substr(0, wrapped.find_last_of("_.")));
}

}  // namespace

Undrawn undrawn_by_name(std::string_view name, const std::function<bool(const std::string&)>& has_node) {
    // Maya puts a namespace before the name.
    const std::string lower = lower_case(name.substr(name.rfind(':') + 1));
    if (has_hint(lower, "noimp")) return Undrawn::subtree;
    const bool is_helper =
        is_collision_sphere(lower, has_node) ||
        std::ranges::any_of(unreal_prefixes, [&](const char* prefix) { return lower.starts_with(prefix); }) ||
        std::ranges::any_of(mesh_hints, [&](std::string_view hint) { return has_hint(lower, hint); });
    return is_helper ? Undrawn::mesh : Undrawn::nothing;
}

}  // namespace drawcost::inline importers
