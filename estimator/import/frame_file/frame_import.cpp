#include <fmt/core.h>

#include <algorithm>

#include "estimator/import/frame_file/frame_reader.h"

namespace drawcost::inline importers {
namespace {

void read_frame_settings(const TomlValue& document, Frame& frame) {
    frame.api = choice_in<Api>(document, "api", api_names).value_or(frame.api);
    frame.stereo = choice_in<Stereo>(document, "stereo", stereo_names).value_or(frame.stereo);
    frame.eye_distance = static_cast<float>(number_in(document, "eye_distance", 0, 1e6).value_or(frame.eye_distance));
    frame.overlap = flag_in(document, "overlap").value_or(frame.overlap);
    frame.astc_decode_mode = flag_in(document, "astc_decode_mode").value_or(frame.astc_decode_mode);
    frame.origin = choice_in<WindowOrigin>(document, "origin", window_origin_names);
}

/// A name with no wildcard that matches nothing is a slip, unless it comes from a file that other levels share.
void check_matches(Frame& frame, const MaterialRule& rule) {
    std::vector<std::string> names;
    for (const FrameScene& scene : frame.scenes)
        for (const Material& material : scene.scene.materials) names.push_back(material.name);
    if (std::ranges::any_of(names, [&](const std::string& name) { return rule.matches(name); })) return;
    if (rule.where.file == frame.file && rule.pattern.find_first_of("*?") == std::string::npos)
        throw InputError(rule.where, unknown_name("material", rule.pattern, names));
    frame.assumptions.push_back(
        {"unmatched-material", fmt::format("no material matches '{}'", rule.pattern), rule.where});
}

void read_materials(FrameReader& reader) {
    std::vector<std::string> pass_names;
    for (const TomlValue& pass : members_of(reader.document, "pass")) pass_names.push_back(pass.key());
    for (const TomlValue& table : members_of(reader.document, "material")) {
        table.allow_keys(joined({settings_keys(), {"enabled", "match", "passes"}}));
        if (!is_enabled(table)) continue;
        MaterialRule rule{.where = table.where(),
                          .settings = read_settings(reader, reader.over_defaults(table, compile_keys()))};
        if (const TomlValue* passes = table.find("passes")) rule.passes = passes->strings();
        for (const std::string& pass : rule.passes)
            if (std::ranges::count(pass_names, pass) == 0)
                table.at("passes").fail(unknown_name("pass", pass, pass_names));
        const TomlValue* match = table.find("match");
        for (const std::string& pattern : match ? match->strings() : std::vector{table.key()}) {
            rule.pattern = pattern;
            check_matches(reader.frame, rule);
            reader.frame.materials.push_back(rule);
        }
    }
}

FrameFigures read_figures(const TomlValue& table) {
    const auto bytes = [&](std::string_view key) {
        const std::optional<double> megabytes = number_in(table, key, 1e-6, 1e6);
        return megabytes ? std::optional(*megabytes * 1e6) : std::nullopt;
    };
    const FrameFigures figures{number_in(table, "clocks", 1000, 1e12), bytes("read_mb"), bytes("write_mb")};
    if (!figures.clocks && !figures.read_bytes && !figures.written_bytes)
        table.fail(fmt::format("'{}' needs 'clocks', 'read_mb' or 'write_mb', each for one frame", table.key()));
    return figures;
}

}  // namespace

void add_bound_reads(Frame& frame) {
    for (Pass& pass : frame.passes) {
        const auto add = [&](const DrawSettings& settings) {
            for (const auto& [name, binding] : settings.textures)
                if (binding.attachment && std::ranges::count(pass.reads, *binding.attachment) == 0)
                    pass.reads.push_back(*binding.attachment);
        };
        for (const Draw& draw : pass.draws) {
            add(draw.settings);
            for (const MaterialRule& rule : frame.materials)
                if (draw.kind() == DrawKind::scene && rule.applies_to(pass)) add(rule.settings);
        }
    }
}

KeyList joined(std::initializer_list<KeyList> lists) {
    KeyList keys;
    for (const KeyList& list : lists) keys.insert(keys.end(), list.begin(), list.end());
    return keys;
}

std::size_t FrameReader::scene(const TomlValue& path) {
    const std::string file = path_in(path);
    const auto known = std::ranges::find(frame.scenes, file, [](const FrameScene& scene) { return scene.scene.file; });
    if (known != frame.scenes.end()) return static_cast<std::size_t>(known - frame.scenes.begin());
    for (const Assumption& assumption : frame.scenes.emplace_back(assets.scene(file)).scene.assumptions)
        note_once(frame.assumptions, assumption);
    return frame.scenes.size() - 1;
}

TomlValue FrameReader::over_defaults(const TomlValue& table, const KeyList& keys) const {
    TomlValue::Table defaults;
    for (const TomlValue& member : members_of(document, "defaults"))
        if (std::ranges::count(keys, member.key()) > 0) defaults.members.push_back(member);
    TomlValue merged(table.key(), table.where(), std::move(defaults));
    merged.merge(table);
    return merged;
}

Frame import_frame(const TomlValue& document, FrameAssets& assets, const FrameAdditions& additions) {
    document.allow_keys({"format",  "preset",   "scene",      "devices",      "resolution", "fps",
                         "budget",  "api",      "stereo",     "eye_distance", "overlap",    "astc_decode_mode",
                         "include", "defaults", "attachment", "pass",         "material",   "camera",
                         "cameras", "orbit",    "tier",       "measured",     "origin",     "buffer"});
    if (const TomlValue* defaults = document.find("defaults"))
        defaults->allow_keys(joined({compile_keys(),
                                     scene_keys(),
                                     {"assume", "attributes", "filter", "anisotropy", "mips", "lights", "order"}}));
    FrameReader reader{document, assets, {.file = document.where().file}};
    read_frame_settings(document, reader.frame);
    if (const TomlValue* scene = document.find("scene")) reader.scene(*scene);
    read_attachments(reader);
    read_buffers(reader);
    read_cameras(reader);
    read_passes(reader);
    read_materials(reader);
    add_bound_reads(reader.frame);
    apply_additions(reader, additions);
    choose_views(reader, additions.camera);
    return std::move(reader.frame);
}

TargetSettings import_targets(const TomlValue& document) {
    TargetSettings targets;
    if (const TomlValue* resolution = document.find("resolution"))
        targets.resolution = Resolution::parse(resolution->string(), resolution->where());
    targets.fps = number_in(document, "fps", 1, 1000);
    if (const TomlValue* devices = document.find("devices")) targets.devices = devices->strings();
    if (const TomlValue* budget = document.find("budget")) {
        budget->allow_keys({"clock_share", "bandwidth_gb_per_s"});
        targets.clock_share = number_in(*budget, "clock_share", 0.01, 1);
        if (const auto rate = number_in(*budget, "bandwidth_gb_per_s", 0.001, 1e5)) targets.bandwidth = {*rate * 1e9};
    }
    return targets;
}

std::vector<MeasurementEntry> import_measurements(const TomlValue& measured, const FileSource& files) {
    const TomlValue holder = measured.is_string() ? read_toml(path_in(measured), files)
                                                  : TomlValue("", measured.where(), TomlValue::Table{{measured}});
    if (!holder.find("measured")) holder.fail("holds no [measured.NAME] table");
    std::vector<MeasurementEntry> entries;
    for (const TomlValue& table : members_of(holder, "measured")) {
        const KeyList figure_keys{"clocks", "read_mb", "write_mb"};
        table.allow_keys(joined({figure_keys, {"device", "estimated", "frame", "tier", "camera", "resolution"}}));
        MeasurementEntry entry{{table.key(), table.where(), table.at("device").string(), read_figures(table)}};
        if (const TomlValue* estimated = table.find("estimated")) {
            estimated->allow_keys(figure_keys);
            entry.measurement.estimated = read_figures(*estimated);
        }
        if (const TomlValue* frame = table.find("frame")) entry.frame = path_in(*frame);
        if (const TomlValue* tier = table.find("tier")) entry.tier = tier->string();
        if (const TomlValue* camera = table.find("camera")) entry.camera = camera->string();
        if (const TomlValue* size = table.find("resolution"))
            entry.resolution = Resolution::parse(size->string(), size->where());
        entries.push_back(std::move(entry));
    }
    return entries;
}

}  // namespace drawcost::inline importers
