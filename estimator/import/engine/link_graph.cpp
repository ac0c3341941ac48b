#include "estimator/import/engine/link_graph.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "base/files/path.h"
#include "base/input_error.h"
#include "base/process/parallel.h"
#include "base/text/names.h"

namespace drawcost::inline engines {
namespace {

bool is_image(const std::string& path) {
    return has_extension(path, " .png .jpg .jpeg .webp .tga .bmp .exr .hdr .dds .ktx .svg .psd .tif .tiff ");
}

}  // namespace

LinkGraph::LinkGraph(const EngineAdapter& adapter, std::string folder, const FileSource& files)
    : adapter_(&adapter), folder_(std::move(folder)) {
    list("", files);
    std::ranges::sort(paths_);
    nodes_.resize(paths_.size());
    for (std::size_t i = 0; i < paths_.size(); ++i) by_lower_path_.emplace(lower_case(paths_[i]), i);
    isolated([&] { scan(files); });
    connect();
    find_what_ships();
    find_roles();
}

void LinkGraph::list(const std::string& own, const FileSource& files) {
    std::vector<FolderEntry> entries;
    try {
        entries = files.entries_in(own.empty() ? folder_ : in_folder(folder_, own));
    } catch (const InputError&) {
        return;  // A check of that folder reports it.
    }
    if (!own.empty() && adapter_->skips(own, entries)) return;
    for (const auto& [name, kind] : entries) {
        if (name.starts_with('.')) continue;
        std::string path = own.empty() ? name : in_folder(own, name);
        if (kind == FolderEntry::Kind::folder) list(path, files);
        if (kind == FolderEntry::Kind::file) paths_.push_back(std::move(path));
    }
}

void LinkGraph::scan(const FileSource& files) {
    std::vector<std::size_t> scanned;
    for (std::size_t i = 0; i < paths_.size(); ++i)
        if (adapter_->is_scanned(paths_[i])) scanned.push_back(i);

    std::vector<FileLinks> found(scanned.size());
    constexpr std::size_t batch = 32;  // Few texts are held at once.
    parallel_for((scanned.size() + batch - 1) / batch, [&](std::size_t number) {
        const std::size_t first = number * batch;
        std::vector<std::string> wanted;
        for (std::size_t i = first; i < std::min(first + batch, scanned.size()); ++i)
            wanted.push_back(in_folder(folder_, paths_[scanned[i]]));
        const std::vector<std::string> texts = files.texts_or_nothing(wanted);
        for (std::size_t i = 0; i < texts.size(); ++i)
            found[first + i] = adapter_->scan(paths_[scanned[first + i]], texts[i]);
    });

    for (std::size_t i = 0; i < scanned.size(); ++i) {
        FileLinks& links = found[i];
        const std::string& owner = links.owner.empty() ? paths_[scanned[i]] : links.owner;
        if (!links.id.empty()) by_id_.emplace(links.id, owner);
        const std::optional<std::size_t> index = find(owner);
        // A folder has settings too, which can make all that it holds ship.
        if (!index && links.is_loaded)
            for (const std::size_t inner : starting_with(owner + '/')) nodes_[inner].own.is_loaded = true;
        if (!index) continue;
        FileLinks& own = nodes_[*index].own;
        std::ranges::move(links.links, std::back_inserter(own.links));
        std::ranges::move(links.left_out, std::back_inserter(own.left_out));
        if (!links.id.empty()) own.id = links.id;
        own.is_loaded |= links.is_loaded;
        own.names_start |= links.names_start;
        own.is_lit_scene |= links.is_lit_scene;
    }
}

std::optional<std::size_t> LinkGraph::find(const std::string& path) const {
    if (const auto exact = std::ranges::lower_bound(paths_, path); exact != paths_.end() && *exact == path)
        return static_cast<std::size_t>(exact - paths_.begin());
    const auto alike = by_lower_path_.find(lower_case(path));
    return alike == by_lower_path_.end() ? std::nullopt : std::optional(alike->second);
}

std::vector<std::size_t> LinkGraph::starting_with(const std::string& prefix) const {
    std::vector<std::size_t> found;
    for (auto at = std::ranges::lower_bound(paths_, prefix); at != paths_.end() && at->starts_with(prefix); ++at)
        found.push_back(static_cast<std::size_t>(at - paths_.begin()));
    return found;
}

std::vector<std::size_t> LinkGraph::targets_of(const Link& link) const {
    if (link.kind == Link::Kind::prefix || link.kind == Link::Kind::image_prefix) {
        std::vector<std::size_t> found = starting_with(link.target);
        if (link.kind == Link::Kind::image_prefix)
            std::erase_if(found, [&](std::size_t i) { return !is_image(paths_[i]); });
        return found;
    }
    const std::string path = link.kind == Link::Kind::path ? link.target : file_with_id(link.target);
    if (const std::optional<std::size_t> index = find(path.empty() ? link.fallback : path)) return {*index};
    return link.kind == Link::Kind::id_or_folder && !path.empty() ? starting_with(path + '/')
                                                                  : std::vector<std::size_t>();
}

void LinkGraph::connect() {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        for (const Link& link : nodes_[i].own.links) {
            for (const std::size_t target : targets_of(link)) {
                if (target == i) continue;
                if (link.packs) {
                    nodes_[target].use.is_packed = true;
                    nodes_[target].used.push_back(i);
                    continue;
                }
                nodes_[i].used.push_back(target);
                if (link.kind != Link::Kind::prefix) nodes_[target].users.push_back(i);
                if (link.instances) nodes_[i].parts.push_back(target);
            }
        }
    }
}

std::vector<bool> LinkGraph::reach(std::vector<std::size_t> waiting, std::vector<std::size_t> Node::* way) const {
    std::vector<bool> reached(nodes_.size());
    while (!waiting.empty()) {
        const std::size_t next = waiting.back();
        waiting.pop_back();
        if (reached[next]) continue;
        reached[next] = true;
        waiting.insert(waiting.end(), (nodes_[next].*way).begin(), (nodes_[next].*way).end());
    }
    return reached;
}

void LinkGraph::find_what_ships() {
    const bool has_start =
        std::ranges::any_of(nodes_, [](const Node& node) { return node.own.names_start && !node.parts.empty(); });
    std::vector<std::size_t> loaded;
    std::vector<std::string> left_out;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const bool is_unknown =
            adapter_->needs_id != nullptr && nodes_[i].own.id.empty() && adapter_->needs_id(paths_[i]);
        if (!has_start || is_unknown || nodes_[i].own.is_loaded || adapter_->loads_by_place(paths_[i]))
            loaded.push_back(i);
        left_out.insert(left_out.end(), nodes_[i].own.left_out.begin(), nodes_[i].own.left_out.end());
    }
    const std::vector<bool> reached = reach(std::move(loaded), &Node::used);
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (reached[i]) nodes_[i].use.shipping = Shipping::ships;
        if (std::ranges::any_of(left_out,
                                [&](const std::string& pattern) { return matches_wildcards(pattern, paths_[i]); }))
            nodes_[i].use.shipping = Shipping::left_out;
    }
}

void LinkGraph::find_roles() {
    std::vector<std::size_t> starts;
    for (Node& node : nodes_) {
        if (node.use.shipping != Shipping::ships) continue;
        for (const Link& link : node.own.links)
            for (const std::size_t target :
                 link.drawn == Drawn::unknown ? std::vector<std::size_t>() : targets_of(link))
                nodes_[target].use.drawn = std::max(nodes_[target].use.drawn, link.drawn);
        for (const std::size_t part : node.parts) {
            if (node.own.names_start)
                starts.push_back(part);
            else
                nodes_[part].is_part = true;
        }
    }
    for (bool spreads = true; std::exchange(spreads, false);)
        for (Node& node : nodes_)
            if (!node.own.is_lit_scene && !node.own.names_start &&
                std::ranges::any_of(node.parts, [&](std::size_t part) { return nodes_[part].own.is_lit_scene; }))
                spreads = node.own.is_lit_scene = true;
    for (Node& node : nodes_)
        node.use.is_level = node.own.is_lit_scene && !node.is_part && node.use.shipping == Shipping::ships;
    for (const std::size_t start : starts) nodes_[start].use.is_level = true;
}

AssetUse LinkGraph::use_of(const std::string& path) const {
    const std::optional<std::size_t> index = find(path);
    return index ? nodes_[*index].use : AssetUse{.shipping = Shipping::left_out};
}

std::string LinkGraph::file_with_id(const std::string& id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? "" : found->second;
}

std::vector<std::string> LinkGraph::related(const std::string& path, Relation relation) const {
    const std::optional<std::size_t> index = find(path);
    if (!index) return {};
    std::set<std::string> found;
    if (relation == Relation::users) {
        for (const std::size_t user : nodes_[*index].users)
            if (nodes_[user].use.shipping == Shipping::ships) found.insert(paths_[user]);
    } else {
        const std::vector<bool> reached = reach({*index}, relation == Relation::all_users ? &Node::users : &Node::used);
        for (std::size_t i = 0; i < reached.size(); ++i)
            if (reached[i] && i != *index) found.insert(paths_[i]);
    }
    return {found.begin(), found.end()};
}

}  // namespace drawcost::inline engines
