#include "estimator/shader/ir/print.h"

#include <fmt/format.h>

#include "estimator/shader/ir/flow.h"
#include "estimator/shader/ir/nodes_by_block.h"

namespace drawcost::ir {
namespace {

constexpr std::array<std::string_view, 7> type_names{"bool", "i32", "i64", "f16", "f32", "f64", "handle"};
constexpr std::array<std::string_view, 6> access_names{"sample",     "gather", "fetch",
                                                       "image_load", "query",  "color_buffer"};
constexpr std::array<std::string_view, 4> level_names{"", ".bias", ".lod", ".gradient"};

class Printer {
public:
    Printer(const Graph& graph, const Declarations& declarations, const Flags* live)
        : graph_(graph), declarations_(declarations), live_(live), flow_(graph.blocks) {}

    std::string run() && {
        const NodesByBlock nodes_in(graph_.size(), flow_.size(), [&](NodeId id) {
            const Op op = graph_[id].op;
            return is_shown(id) && op != Op::phi && op != Op::constant && op != Op::undefined ? graph_[id].block : none;
        });
        for (BlockId block = 0; block < flow_.size(); ++block) {
            if (!flow_[block].reachable) continue;
            add_label(block);
            for (const NodeId id : nodes_in[block]) add_node(id);
            add_terminator(graph_.blocks[block]);
        }
        return std::move(text_);
    }

private:
    [[nodiscard]] bool is_shown(NodeId id) const { return live_ == nullptr || (*live_)[id]; }

    [[nodiscard]] std::string value(NodeId id) const {
        const Node& node = graph_[id];
        if (node.op == Op::undefined) return "undefined";
        if (node.op != Op::constant) return fmt::format("%{}", id);
        if (node.type == Type::boolean) return node.imm != 0 ? "true" : "false";
        if (node.type == Type::f64) return fmt::format("{:#}", node.real());
        if (is_float(node.type)) return fmt::format("{:#}", static_cast<float>(node.real()));
        return std::to_string(node.type == Type::i64 ? static_cast<std::int64_t>(node.imm)
                                                     : static_cast<std::int32_t>(node.imm));
    }

    [[nodiscard]] std::string typed(NodeId id) const {
        return fmt::format("%{}: {}", id, type_names.at(static_cast<std::size_t>(graph_[id].type)));
    }

    /// What the node's resource and immediate say.
    [[nodiscard]] std::string subject(const Node& node) const {
        std::string name = node.resource == none ? "" : declarations_.resources[node.resource].name;
        if (name.empty() && node.resource != none) name = fmt::format("resource{}", node.resource);
        switch (node.op) {
            case Op::uniform:
                if (const auto found = declarations_.uniform_names.find({node.resource, node.imm});
                    found != declarations_.uniform_names.end())
                    return found->second;
                [[fallthrough]];
            case Op::input:
            case Op::system_value:
            case Op::output:
            case Op::result:
            case Op::unpack: return fmt::format("{}[{}]", name, node.imm);
            case Op::load:
            case Op::store:
            case Op::atomic:
                return fmt::format("{}[{} + {} * index]", name, node.address().offset, node.address().stride);
            case Op::texture:
                return fmt::format("{}{} {}", access_names.at(static_cast<std::size_t>(node.texture().access)),
                                   level_names.at(static_cast<std::size_t>(node.texture().level)), name);
            default: return name;
        }
    }

    void add_line(const std::string& code, SiteId site, std::vector<std::string> notes = {}) {
        if (const SourceLocation where = declarations_.locate(site); where.line > 0) notes.push_back(where.text());
        text_ += notes.empty() ? code + '\n' : fmt::format("{:<56} ; {}\n", code, fmt::join(notes, ", "));
    }

    void add_label(BlockId block) {
        std::vector<std::string> phis;
        for (const NodeId phi : graph_.blocks[block].parameters)
            if (is_shown(phi)) phis.push_back(typed(phi));
        const std::string label =
            phis.empty() ? fmt::format("block{}:", block) : fmt::format("block{}({}):", block, fmt::join(phis, ", "));
        if (flow_.is_header(block))
            add_line(label, graph_.blocks[block].loop_site, {"loop header"});
        else
            add_line(label, 0);
    }

    void add_node(NodeId id) {
        const Node& node = graph_[id];
        std::string code = is_effect(node.op) && node.op != Op::atomic ? "  " : "  " + typed(id) + " = ";
        code += info_of(node.op).name;
        if (const std::string text = subject(node); !text.empty()) code += ' ' + text;
        for (const char* separator = " "; const NodeId operand : graph_.operands(id))
            code += std::exchange(separator, ", ") + value(operand);
        std::vector<std::string> notes;
        if (node.per_draw) notes.emplace_back("per draw");
        if (node.precise) notes.emplace_back("precise");
        add_line(code, node.site, std::move(notes));
    }

    void add_terminator(const Block& block) {
        const auto [first, second] = block.successors;
        std::vector<std::string> arguments;
        for (std::size_t i = 0; i < block.arguments.size(); ++i)
            if (is_shown(graph_.blocks[first].parameters[i])) arguments.push_back(value(block.arguments[i]));
        if (block.branches())
            add_line(fmt::format("  branch {}, block{}, block{}", value(block.condition), first, second), block.site);
        else if (!arguments.empty())
            add_line(fmt::format("  jump block{}({})", first, fmt::join(arguments, ", ")), 0);
        else
            add_line(first == none ? "  return" : fmt::format("  jump block{}", first), 0);
    }

    const Graph& graph_;
    const Declarations& declarations_;
    const Flags* live_;
    Flow flow_;
    std::string text_;
};

}  // namespace

std::string print(const Graph& graph, const Declarations& declarations, const Flags* live) {
    return Printer(graph, declarations, live).run();
}

}  // namespace drawcost::ir
