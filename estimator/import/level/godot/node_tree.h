#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/level/godot/library.h"

namespace drawcost::godot {

inline constexpr std::size_t max_nodes = 1'000'000;

/// A node of a scene whose instances are expanded.
struct Node {
    std::string name;
    std::string type;
    SourceLocation where;              ///< In the outermost scene that speaks of it.
    std::vector<const Value*> layers;  ///< Its properties. Each scene's come before those of the scenes within it.
    std::vector<std::unique_ptr<Node>> children;
    Node* parent = nullptr;

    const Model* model = nullptr;     ///< For a part of one.
    const ModelNode* part = nullptr;  ///< Null for the model's root.

    [[nodiscard]] const Value& operator[](std::string_view key) const;
    /// From the scene's root, for people.
    [[nodiscard]] std::string path() const;
};

enum class Instances : std::uint8_t { expanded, left_empty };

/// Throws InputError.
[[nodiscard]] std::unique_ptr<Node> instantiate(const std::string& scene, Library& library,
                                                Instances instances = Instances::expanded);

}  // namespace drawcost::godot
