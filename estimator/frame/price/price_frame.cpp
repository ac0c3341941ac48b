#include "estimator/frame/price/price_frame.h"

#include <cassert>
#include <utility>

#include "estimator/frame/price/draw/engines.h"
#include "estimator/frame/price/draw/price_draw.h"

namespace drawcost::inline frame_model {
namespace {

/// The share of requests that find the bus full, when it is asked for `demand` times what it can move. This is the
/// blocking chance of a queue that holds two requests.
double stall_share(double demand) { return demand * demand / (1 + demand + demand * demand); }

/// One of the two queues, as a part of a PricedDraw.
struct Queue {
    Cycles Counters::* clocks;
    Cycles PricedDraw::* longest_thread;
    bool fragment;

    [[nodiscard]] Bytes bytes(const PricedDraw& draw) const {
        return fragment ? draw.counters.bytes() - draw.non_fragment_bytes : draw.non_fragment_bytes;
    }
    [[nodiscard]] bool has(Limit limit) const {
        return fragment ? limit <= Limit::rasterizer : limit > Limit::rasterizer && limit < Limit::memory;
    }
};
constexpr std::array<Queue, 2> queues{{{&Counters::non_fragment_queue, &PricedDraw::longest_vertex, false},
                                       {&Counters::fragment_queue, &PricedDraw::longest_fragment, true}}};

/// However few threads a queue of a pass has, it lasts as long as the longest of them.
void wait_for_threads(const Queue& queue, std::span<PricedDraw> draws) {
    Cycles work;
    for (const PricedDraw& draw : draws) work += draw.counters.*queue.clocks;
    PricedDraw& slowest = *std::ranges::max_element(draws, {}, queue.longest_thread);
    const Cycles wait = std::max(slowest.*queue.longest_thread - work, Cycles{});
    slowest.counters.*queue.clocks += wait;
    slowest.counters[Limit::latency] += wait;
}

/// A queue of a pass takes as long as its work or its traffic, which also get in each other's way. Draws share the wait
/// by their bytes.
void wait_for_memory(const Machine& machine, const Queue& queue, std::span<PricedDraw> draws) {
    Cycles work;
    Bytes bytes;
    for (const PricedDraw& draw : draws) {
        work += draw.counters.*queue.clocks;
        bytes += queue.bytes(draw);
    }
    if (bytes.value == 0) return;
    const Cycles transfer = machine.transfer_time(bytes);
    const Cycles wait =
        std::max(transfer - work, Cycles{}) + std::min(transfer, work) * machine.guess[Unknown::bus_contention];
    for (PricedDraw& draw : draws) {
        Counters& counters = draw.counters;
        const double share = queue.bytes(draw) / bytes;
        counters.bus += transfer * share;
        counters.stalled_bytes += queue.bytes(draw).real() * stall_share(transfer / std::max(work, Cycles{1}));
        counters.*queue.clocks += wait * share;
        counters[Limit::memory] += wait * share;
        if (transfer <= work) continue;
        // Faster units would gain nothing, so the bus sets the pace of all that the queue does.
        for (std::size_t index = 0; index < limit_names.size(); ++index)
            if (queue.has(static_cast<Limit>(index)))
                counters[Limit::memory] += std::exchange(counters.limited_by.at(index), {});
    }
}

/// A pass's own work: starting and loading its tiles, and writing them back no faster than the pixel rate.
PricedDraw price_attachments(const Machine& machine, const ScheduledPass& pass, const PassCounts& counts,
                             Cycles drawing) {
    PricedDraw priced;
    Counters& out = priced.counters;
    double loads = 0;
    double stores = 0;
    for (const AttachmentCost& attachment : pass.cost.attachments) {
        out.read.attachments += attachment.loaded;
        out.written.attachments += attachment.stored;
        const double words = std::max(attachment.format.block_bytes / 4.0, 1.0);
        if (attachment.loaded.value > 0) loads += words * counts.samples;
        if (attachment.store != StoreOp::discard)
            stores += words * (attachment.store == StoreOp::store ? counts.samples : 1);
    }
    if (pass.source.type == PassType::compute) {
        priced.non_fragment_bytes = out.bytes();
        return priced;
    }
    if (machine.pipeline.engines) {
        out.fragment_queue = out[Limit::rop] = clear_and_resolve_clocks(machine, pass.cost, counts.pixels());
    }
    if (pass.cost.direct) return priced;
    const double pixels = counts.pixels() * pass.visited_share;
    const Cycles one_layer{pixels / (machine.pipeline.pixels_per_clock * machine.device.cores)};
    out.cores = one_layer * loads;
    out.fragment_queue = std::max(out.cores, one_layer * stores - drawing);
    out[Limit::fill_rate] = out.fragment_queue;
    if (machine.pipeline.rendering == Rendering::tiles && !pass.cost.merged) {
        const double tiles = pixels / real(pass.cost.tile.pixels());
        out[Limit::overhead] = {tiles * machine.guess[Unknown::bin_clocks] / machine.device.cores};
        out.fragment_queue += out[Limit::overhead];
        out.cores += out[Limit::overhead];
    }
    return priced;
}

void correct(Counters& counters, const Correction& correction) {
    for (Cycles* clocks : {&counters.non_fragment_queue, &counters.fragment_queue, &counters.cores, &counters.bus})
        *clocks = *clocks * correction.clocks;
    for (Cycles& clocks : counters.limited_by) clocks = clocks * correction.clocks;
    const double stall = share_of(counters.stalled_bytes, counters.bytes().real());
    for (const auto& [traffic, factor] :
         {std::pair(&counters.read, correction.read), std::pair(&counters.written, correction.written)})
        *traffic = {traffic->geometry * factor, traffic->textures * factor, traffic->attachments * factor,
                    traffic->buffers * factor};
    counters.stalled_bytes = stall * counters.bytes().real();
}

DrawCost described(const DrawContext& context) {
    const BoundDraw& draw = context.bound;
    const ShaderProgram& program = draw.program;
    const auto file_of = [&](Stage stage) { return program.has(stage) ? program.module(stage)->file : std::string(); };
    const auto* drawn = draw.call.as<MeshDraw>();
    const MeshBuffers* mesh = drawn ? &(*context.commands.meshes)[drawn->mesh] : nullptr;
    return {.name = draw.call.name,
            .material = draw.call.material,
            .where = draw.call.where,
            .kind = draw.call.kind(),
            .blended = draw.state.blends(),
            .alpha_tested = program.traits.discards,
            .vertex_shader = file_of(Stage::vertex),
            .fragment_shader = file_of(program.has(Stage::compute) ? Stage::compute : Stage::fragment),
            .paths = path_basis(context.program, context.counts),
            .event = draw.call.event,
            .model = mesh ? mesh->model : "",
            .mesh = mesh ? mesh->name : ""};
}

/// The bytes that one view of a pass reads at least once.
struct WorkingSets {
    WorkingSets(const CommandBuffer& commands, std::span<const DrawCall> calls, const PassCounts& counts)
        : first_use(calls.size()) {
        std::vector<bool> seen(commands.meshes->size());
        for (std::size_t i = 0; i < calls.size(); ++i) {
            if (counts.draws[i].calls == 0) continue;
            for (const TextureCounts& texture : counts.draws[i].textures)
                textures += real(texture.pass_lines) * cache_line_bytes / counts.views;
            const auto* draw = calls[i].as<MeshDraw>();
            first_use[i] = draw == nullptr || !seen[draw->mesh];
            if (first_use[i]) meshes += mesh_bytes(commands.bound(calls[i]));
            if (draw) seen[draw->mesh] = true;
        }
    }

    double textures = 0;
    double meshes = 0;
    std::vector<bool> first_use;  ///< For each draw, of its mesh.
};

/// Appends the pass's draws, and then its own work, to those of the subpasses before it.
void price_pass(const Pricing& pricing, const FrameCounts& frame_counts, std::size_t index, ScheduledPass& pass,
                bool with_draws, std::vector<PricedDraw>& draws) {
    const Machine& machine = pricing.machine;
    const std::vector<DrawCall>& calls = pass.source.draws;
    const PassCounts& counts = frame_counts.passes[index];
    const WorkingSets sets(pricing.commands, calls, counts);
    draws.reserve(draws.size() + calls.size() + 1);
    for (std::size_t i = 0; i < calls.size(); ++i) {
        if (counts.draws[i].calls == 0) continue;
        const BoundDraw bound = pricing.commands.bound(calls[i]);
        const DrawContext context{pricing.commands,
                                  machine,
                                  pass,
                                  bound,
                                  pricing.programs[bound.state.program],
                                  counts.draws[i],
                                  sets.textures,
                                  sets.first_use[i] ? 1 : machine.miss_chance(sets.meshes)};
        PricedDraw& priced = draws.emplace_back();
        priced.lines = pricing.lines;
        if (with_draws) priced.textures = &pass.cost.draws.emplace_back(described(context)).textures;
        if (calls[i].kind() == DrawKind::dispatch) {
            price_dispatch(context, priced);
        } else {
            price_geometry(context, priced);
            price_fragments(context, priced);
        }
    }
    Cycles drawing;
    for (const PricedDraw& draw : draws) drawing += draw.counters.fragment_queue;
    draws.push_back(price_attachments(machine, pass, counts, drawing));
    if (with_draws) pass.cost.draws.push_back({.name = "(attachments)", .where = pass.cost.where});
}

/// What a pass takes whatever it draws.
Cycles fixed_clocks(const Pricing& pricing, const ScheduledPass& pass, bool is_first) {
    const Machine& machine = pricing.machine;
    Cycles clocks{machine.guess[Unknown::pass_clocks] + pass.replays * machine.guess[Unknown::bin_clocks]};
    if (is_first) clocks += machine.idle_for(Unknown::frame_wait);
    if (pass.dependence != Dependence::none)
        clocks += machine.idle_for(pricing.commands.api == Api::vulkan ? Unknown::barrier_wait : Unknown::pass_wait);
    if (pass.source.has_views_apart)
        clocks += (Cycles{machine.guess[Unknown::pass_clocks]} + machine.idle_for(Unknown::barrier_wait)) *
                  (pass.source.views - 1);
    return clocks;
}

/// Merged subpasses run tile by tile as one, so the traffic of each overlaps the work of all. Fills in their
/// counters, and their draws too if `with_draws`.
void price_subpasses(const Pricing& pricing, const FrameCounts& counts, std::size_t first,
                     std::span<ScheduledPass> subpasses, bool with_draws) {
    std::vector<PricedDraw> draws;
    std::vector<std::size_t> starts{0};
    for (std::size_t i = 0; i < subpasses.size(); ++i) {
        price_pass(pricing, counts, first + i, subpasses[i], with_draws, draws);
        starts.push_back(draws.size());
    }
    for (const Queue& queue : queues) {
        wait_for_threads(queue, draws);
        wait_for_memory(pricing.machine, queue, draws);
    }
    const Cycles starting = fixed_clocks(pricing, subpasses.front(), first == 0);
    Counters& own = draws[starts[1] - 1].counters;
    (subpasses.front().source.type == PassType::compute ? own.non_fragment_queue : own.fragment_queue) += starting;
    own[Limit::overhead] += starting;

    for (std::size_t i = 0; i < subpasses.size(); ++i) {
        PassCost& pass = subpasses[i].cost;
        for (std::size_t draw = starts[i]; draw < starts[i + 1]; ++draw) {
            Counters& counters = draws[draw].counters;
            const double missed = counters.read.total().real() / cache_line_bytes;
            counters.l2 = {missed + draws[draw].cached_lines, missed};
            correct(counters, pricing.correction);
            if (subpasses.front().dependence == Dependence::whole) counters.exposed = counters.non_fragment_queue;
            pass.cost.counters += counters;
            if (with_draws) pass.draws[draw - starts[i]].cost.counters = counters;
        }
    }
}

}  // namespace

Counters price_frame(const Pricing& pricing, const FrameCounts& counts, std::vector<PassCost>* passes) {
    assert(counts.passes.size() == pricing.commands.passes.size());
    assert(pricing.programs.size() == pricing.commands.programs.size());
    std::vector<ScheduledPass> scheduled = schedule_passes(pricing.commands, counts, pricing.machine);
    for (std::size_t first = 0, end = 1; first < scheduled.size(); first = end++) {
        while (end < scheduled.size() && scheduled[end].cost.merged) ++end;
        price_subpasses(pricing, counts, first, std::span(scheduled).subspan(first, end - first), passes != nullptr);
    }
    Counters total;
    for (ScheduledPass& pass : scheduled) {
        total += pass.cost.cost.counters;
        if (passes) passes->push_back(std::move(pass.cost));
    }
    return total;
}

Cycles clocks_of(const Counters& counters, const Pricing& pricing) {
    // The queues share the cores and the bus, so no overlap can beat either of those.
    const Cycles sum = counters.non_fragment_queue + counters.fragment_queue;
    const Cycles least = std::max(
        {counters.non_fragment_queue, counters.fragment_queue + counters.exposed, counters.cores, counters.bus});
    // No barrier parts the stages of one draw on an immediate-mode GPU.
    const bool overlaps = pricing.commands.passes_overlap || pricing.machine.pipeline.rendering == Rendering::immediate;
    const double overlap = overlaps ? pricing.machine.guess[Unknown::queue_overlap] : 0;
    return sum - std::max(sum - least, Cycles{}) * overlap;
}

}  // namespace drawcost::inline frame_model
