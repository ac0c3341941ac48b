#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "estimator/import/engine/adapter.h"

namespace drawcost::inline engines {

/// The files of one project and the links between them. Its paths are relative to the project.
class LinkGraph {
public:
    /// Reads every file that can name another.
    LinkGraph(const EngineAdapter& adapter, std::string folder, const FileSource& files);

    [[nodiscard]] AssetUse use_of(const std::string& path) const;
    [[nodiscard]] std::string file_with_id(const std::string& id) const;
    [[nodiscard]] std::vector<std::string> related(const std::string& path, Relation relation) const;

private:
    struct Node {
        FileLinks own;
        std::vector<std::size_t> used;
        std::vector<std::size_t> users;
        std::vector<std::size_t> parts;  ///< The scenes that it instances.
        AssetUse use{.shipping = Shipping::unused};
        bool is_part = false;
    };

    void list(const std::string& own, const FileSource& files);
    void scan(const FileSource& files);
    [[nodiscard]] std::optional<std::size_t> find(const std::string& path) const;
    [[nodiscard]] std::vector<std::size_t> starting_with(const std::string& prefix) const;
    [[nodiscard]] std::vector<std::size_t> targets_of(const Link& link) const;
    [[nodiscard]] std::vector<bool> reach(std::vector<std::size_t> waiting, std::vector<std::size_t> Node::* way) const;
    void connect();
    void find_what_ships();
    void find_roles();

    const EngineAdapter* adapter_;
    std::string folder_;
    std::vector<std::string> paths_;  ///< Sorted.
    std::vector<Node> nodes_;
    std::unordered_map<std::string, std::string> by_id_;
    std::unordered_map<std::string, std::size_t> by_lower_path_;
};

}  // namespace drawcost::inline engines
