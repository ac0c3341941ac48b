#pragma once

// Results as bytes, for the cache. Only the build that packed them reads them.

#include <string>
#include <tuple>

#include "base/process/message.h"
#include "estimator/advice/advice.h"
#include "estimator/frame/picture/picture.h"
#include "jobs/check/report.h"
#include "jobs/price/listing.h"
#include "project/files/recorder.h"

namespace drawcost::inline jobs {
namespace packing {

template <class T, class Type>
concept Is = std::same_as<std::remove_const_t<T>, Type>;

auto fields(Is<SourceLocation> auto& v) { return std::tie(v.file, v.line); }
auto fields(Is<Assumption> auto& v) { return std::tie(v.kind, v.message, v.where, v.is_omission); }
auto fields(Is<Figure> auto& v) { return std::tie(v.measure, v.value, v.budget); }
auto fields(Is<CostRow> auto& v) { return std::tie(v.item, v.tier, v.device, v.note, v.figures); }
auto fields(Is<Provenance> auto& v) { return std::tie(v.content, v.settings, v.model); }
auto fields(Is<Dependency> auto& v) { return std::tie(v.path, v.question, v.answer, v.stamp, v.subject); }
auto fields(Is<AssetReport> auto& v) {
    return std::tie(v.file, v.kind, v.provenance, v.unpriced, v.costs, v.findings, v.silenced_rules, v.assumptions);
}
auto fields(Is<Finding> auto& v) {
    return std::tie(v.rule, v.severity, v.where, v.subject, v.tier, v.device, v.value, v.limit, v.message, v.fix);
}
auto fields(Is<PricedFix> auto& v) {
    return std::tie(v.kind, v.subject, v.action, v.caution, v.where, v.lossless, v.saving, v.steps);
}
auto fields(Is<FixSet> auto& v) { return std::tie(v.fixes, v.saving, v.verdict); }
auto fields(Is<FrameAdvice> auto& v) {
    return std::tie(v.outcome, v.summary, v.fixes, v.lossless, v.combined, v.short_list, v.headroom);
}
auto fields(Is<Pixels> auto& v) { return std::tie(v.width, v.height, v.rgba); }
auto fields(Is<LegendEntry> auto& v) { return std::tie(v.label, v.color, v.share); }
auto fields(Is<Picture> auto& v) { return std::tie(v.name, v.title, v.caption, v.pixels, v.legend); }
auto fields(Is<LineCost> auto& v) { return std::tie(v.where, v.own, v.called); }
auto fields(Is<ShaderListing::Column> auto& v) { return std::tie(v.item, v.gpu, v.lines); }
auto fields(Is<ShaderListing> auto& v) { return std::tie(v.file, v.tiers, v.columns, v.sources); }

template <class T>
void put(MessageWriter& out, const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        out.put_text(value);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        out.put(value);
    } else if constexpr (requires { value.size(); }) {
        out.put(std::uint64_t{value.size()});
        for (const auto& item : value) put(out, item);
    } else {
        std::apply([&](const auto&... field) { (put(out, field), ...); }, fields(value));
    }
}

template <class T>
void get(MessageReader& in, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        value = in.get_text();
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        value = in.get<T>();
    } else if constexpr (requires { value.size(); }) {
        value.resize(in.get<std::uint64_t>());
        for (auto& item : value) get(in, item);
    } else {
        std::apply([&](auto&... field) { (get(in, field), ...); }, fields(value));
    }
}

}  // namespace packing

template <class T>
[[nodiscard]] std::string packed(const T& value) {
    MessageWriter out;
    packing::put(out, value);
    return out.take();
}

template <class T>
[[nodiscard]] T unpacked(std::string_view bytes) {
    MessageReader in(bytes);
    T value;
    packing::get(in, value);
    return value;
}

}  // namespace drawcost::inline jobs
