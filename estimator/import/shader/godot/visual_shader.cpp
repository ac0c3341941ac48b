// Every number travels as a vec4. What a node's consumers do not read costs nothing, so the price is that of the
// narrower types that Godot writes.
#include "estimator/import/shader/godot/visual_shader.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "base/input_error.h"
#include "base/text/names.h"
#include "base/text/text.h"
#include "estimator/import/shader/godot/visual_nodes.h"

namespace drawcost::inline shader_import {
namespace {

const char* deep_sampler(std::string_view type) { return type == "Cubemap" ? "samplerCube" : "sampler3D"; }

using godot::Resource;

constexpr std::string_view type_prefix = "VisualShaderNode";
constexpr std::string_view helpers =
    "vec4 drawcost_wide(float x){return vec4(x);} vec4 drawcost_wide(int x){return vec4(float(x));} vec4 "
    "drawcost_wide(uint x){return vec4(float(x));} "
    "vec4 drawcost_wide(bool x){return vec4(float(x));} vec4 drawcost_wide(vec2 x){return vec4(x,0.0,0.0);} vec4 "
    "drawcost_wide(vec3 x){return vec4(x,0.0);} "
    "vec4 drawcost_wide(vec4 x){return x;} ";
constexpr std::string_view depth_helper =
    "uniform sampler2D drawcost_depth : hint_depth_texture; float drawcost_depth_behind(){vec4 "
    "p=INV_PROJECTION_MATRIX*vec4(SCREEN_UV*2.0-1.0,"
    "textureLod(drawcost_depth,SCREEN_UV,0.0).x,1.0);return -p.z/p.w;} ";

/// The ports of each function's output node, each after its width.
struct Function {
    int mode;
    std::string_view name;
    std::string_view ports;
};
constexpr auto functions = std::to_array<Function>({
    {0, "vertex",
     "3VERTEX 3NORMAL 3TANGENT 3BINORMAL 2UV 2UV2 3COLOR.rgb 1COLOR.a 1ROUGHNESS 1POINT_SIZE mMODELVIEW_MATRIX "
     "mPROJECTION_MATRIX"},
    {0, "fragment",
     "3ALBEDO 1ALPHA 1METALLIC 1ROUGHNESS 1SPECULAR 3EMISSION 1AO 1AO_LIGHT_AFFECT 3NORMAL 3NORMAL_MAP "
     "1NORMAL_MAP_DEPTH 1RIM 1RIM_TINT 1CLEARCOAT "
     "1CLEARCOAT_ROUGHNESS 1ANISOTROPY 2ANISOTROPY_FLOW 1SSS_STRENGTH 3BACKLIGHT 1ALPHA_SCISSOR_THRESHOLD "
     "1ALPHA_HASH_SCALE 1ALPHA_ANTIALIASING_EDGE "
     "2ALPHA_TEXTURE_COORDINATE 1DEPTH 3BENT_NORMAL_MAP"},
    {0, "light", "3DIFFUSE_LIGHT 3SPECULAR_LIGHT 1ALPHA"},
    {1, "vertex", "2VERTEX 2UV 3COLOR.rgb 1COLOR.a 1POINT_SIZE"},
    {1, "fragment", "3COLOR.rgb 1COLOR.a 3NORMAL 3NORMAL_MAP 1NORMAL_MAP_DEPTH 3LIGHT_VERTEX 2SHADOW_VERTEX"},
    {1, "light", "3LIGHT.rgb 1LIGHT.a 3SHADOW_MODULATE.rgb"},
    {3, "sky", "3COLOR 1ALPHA 3FOG.rgb 1FOG.a"},
});
/// By VisualShaderNode.PortType, and by VisualShader.VaryingType.
constexpr std::array<std::string_view, 8> port_types{"float", "int", "uint", "vec2", "vec3", "vec4", "bool", "mat4"};

std::string literal(const Value& value) {
    const glm::vec4 v = value.kind == Value::Kind::numbers ? value.vec4() : glm::vec4(value.real());
    return fmt::format("vec4({:#},{:#},{:#},{:#})", v.x, v.y, v.z, v.w);
}

std::string narrowed(const std::string& wide, int width) {
    return wide + std::string(".xyzw", static_cast<std::size_t>(width) + 1);
}

std::string without_comments(std::string_view code) {
    std::string plain;
    for (const std::string_view line : split(code, '\n'))
        plain +=
            line.starts_with('#') ? fmt::format("\n{}\n", line) : fmt::format("{} ", line.substr(0, line.find("//")));
    return plain;
}

class Writer {
public:
    Writer(const godot::ResourceFile& file, const Resource& shader)
        : file_(file), shader_(shader), mode_(shader.properties["mode"].integer()) {}

    std::string code() {
        if (mode_ != 0 && mode_ != 1 && mode_ != 3) refuse("for particles or fog");
        std::string bodies;
        for (const Function& function : functions)
            if (function.mode == mode_) bodies += write_function(function);
        std::string text =
            fmt::format("shader_type {}; {} {}",
                        std::array{"spatial", "canvas_item", "", "sky"}.at(static_cast<std::size_t>(mode_)),
                        render_modes(), helpers);
        if (bodies.find("drawcost_depth_behind") != std::string::npos) text += depth_helper;
        for (const auto& [name, declaration] : globals_) text += declaration;
        return text + global_code_ + bodies;
    }

private:
    struct Output {
        std::string value;
        bool is_whole = false;
    };

    [[noreturn]] void refuse(const std::string& what) const {
        throw InputError(
            {file_.path, shader_.line},
            fmt::format("is a Godot visual shader {}, which is not read; price its generated code as a .gdshader",
                        what),
            ErrorKind::unsupported);
    }

    [[nodiscard]] std::string render_modes() const {
        const Value& set = shader_.properties;
        std::string modes = mode_ == 0 ? "diffuse_lambert" : "blend_mix";
        for (const auto& [key, names] :
             {std::pair("blend", "mix add sub mul premul_alpha disabled"), std::pair("cull", "back front disabled"),
              std::pair("depth_draw", "opaque always never"), std::pair("diffuse", "lambert lambert_wrap burley toon"),
              std::pair("specular", "schlick_ggx toon disabled")})
            if (const auto choice = static_cast<std::size_t>(set[std::string("modes/") + key].integer());
                choice > 0 && choice < split(names, ' ').size())
                modes += fmt::format(", {}_{}", key, split(names, ' ')[choice]);
        for (const std::string& key : set.keys)
            if (key.starts_with("flags/") && set[key].flag()) modes += ", " + key.substr(6);
        return fmt::format("render_mode {};", modes);
    }

    [[nodiscard]] const Resource* resource_of(const Value& reference) const {
        const std::size_t mark = reference.text.rfind("::");
        return mark == std::string::npos ? nullptr : file_.find(reference.text.substr(mark + 2));
    }

    std::string write_function(const Function& function) {
        prefix_ = fmt::format("nodes/{}/", function.name);
        sources_.clear();
        written_.clear();
        body_.clear();
        const std::vector<double>& links = shader_.properties[prefix_ + "connections"].numbers;
        const auto number = [&](std::size_t at) { return Value::of_number(links[at]).integer(); };
        for (std::size_t i = 0; i + 3 < links.size(); i += 4)
            sources_[{number(i + 2), number(i + 3)}] = {number(i), number(i + 1)};
        for (const std::string& key : shader_.properties.keys) {
            const Resource* node =
                key.starts_with(prefix_) && key.ends_with("/node") ? resource_of(shader_.properties[key]) : nullptr;
            if (!node) continue;
            const int id = to_number<int>(split(key, '/')[2]).value_or(-1);
            if (node->type.ends_with("GlobalExpression"))
                global_code_ += without_comments(node->properties["expression"].text);
            if (node->type.ends_with("Parameter")) declare(*node);
            if (node->type.ends_with("VaryingSetter") && sources_.contains({id, 0})) {
                const std::string value = narrowed(input(id, *node, 0).value, varying_width(*node));
                body_ += fmt::format("{}={};", varying(*node), value);
            }
        }
        const std::vector<std::string_view> ports = split(function.ports, ' ');
        std::string results;
        for (std::size_t port = 0; port < ports.size(); ++port) {
            if (!sources_.contains({0, static_cast<int>(port)})) continue;
            const std::string value = input(0, {}, static_cast<int>(port)).value;
            results += fmt::format("{}={};", ports[port].substr(1),
                                   ports[port].front() == 'm' ? value : narrowed(value, ports[port].front() - '0'));
        }
        return body_.empty() && results.empty() ? "" : fmt::format("void {}(){{{}{}}} ", function.name, body_, results);
    }

    static int varying_width(const Resource& node) {
        return std::array{1, 1, 1, 2, 3, 4, 1, 4}.at(
            static_cast<std::size_t>(std::clamp(node.properties["varying_type"].integer(), 0, 7)));
    }

    std::string varying(const Resource& node) {
        const std::string& name = node.properties["varying_name"].text;
        globals_[name] = fmt::format(
            "varying {} {}; ",
            std::array{"float", "vec2", "vec3", "vec4"}.at(static_cast<std::size_t>(varying_width(node) - 1)), name);
        return name;
    }

    static std::string sampler_hints(const Value& set) {
        std::string hints = std::array{"hint_default_white", "source_color", "hint_normal", "hint_anisotropy"}.at(
            static_cast<std::size_t>(std::clamp(set["texture_type"].integer(), 0, 3)));
        if (const int source = set["texture_source"].integer(); source == 1 || source == 2)
            hints = source == 1 ? "hint_screen_texture" : "hint_depth_texture";
        return hints;
    }

    void declare(const Resource& node) {
        constexpr std::array<std::pair<std::string_view, std::string_view>, 13> types{
            {{"Float", "float"},
             {"Int", "int"},
             {"UInt", "uint"},
             {"Boolean", "bool"},
             {"Vec2", "vec2"},
             {"Vec3", "vec3"},
             {"Vec4", "vec4"},
             {"Color", "vec4"},
             {"Transform", "mat4"},
             {"Texture2D", "sampler2D"},
             {"Texture2DArray", "sampler2DArray"},
             {"Texture3D", "sampler3D"},
             {"Cubemap", "samplerCube"}}};
        const auto* type = std::ranges::find_if(
            types, [&](const auto& one) { return node.type == fmt::format("{}{}Parameter", type_prefix, one.first); });
        if (type == types.end()) refuse("with a " + node.type);
        const Value& set = node.properties;
        std::string rest = type->second.starts_with("sampler") ? " : " + sampler_hints(set) : "";
        if (type->first == "Color") rest = " : source_color";
        if (const glm::vec4 v = set["default_value"].vec4(glm::vec4(set["default_value"].real()));
            set["default_value"] && type->second != "mat4") {
            const int width = type->second.starts_with("vec") ? type->second.back() - '0' : 1;
            rest += fmt::format(" = {}({:#}", type->second, v.x);
            for (int i = 1; i < width; ++i) rest += fmt::format(",{:#}", v[i]);
            rest += ')';
        }
        globals_[set["parameter_name"].text] =
            fmt::format("uniform {} {}{}; ", type->second, set["parameter_name"].text, rest);
    }

    Output input(int id, const Resource& node, int port, std::string_view usual = "0.0") {
        if (const auto source = sources_.find({id, port}); source != sources_.end())
            return output(source->second.first, source->second.second);
        const Value& set = node.properties["default_input_values"];
        // Where a built-in is the default, Godot ignores the value that is saved.
        for (std::size_t i = 0; i + 1 < set.items.size() && usual.front() <= '9'; i += 2)
            if (set.items[i].integer(-1) == port && set.items[i + 1].numbers.size() <= 4)
                return {literal(set.items[i + 1])};
        return {fmt::format("drawcost_wide({})", usual)};
    }

    /// A node's wide outputs can be expanded, and each part then has a port of its own.
    Output output(int id, int port) {
        const Resource* node = resource_of(shader_.properties[fmt::format("{}{}/node", prefix_, id)]);
        if (!node) refuse("with a node that is missing or is a script");
        constexpr int most_depth = 256;
        if (!written_.contains(id)) {
            if (++depth_ > most_depth)
                throw InputError({file_.path, shader_.line},
                                 "has nodes that are connected in a circle, or too many in a row");
            std::vector<Output> outputs = write_node(id, *node);
            written_[id] = std::move(outputs);
            --depth_;
        }
        const std::vector<Output>& outputs = written_[id];
        if (port > 0 && port <= 4 && outputs.size() == 1)
            return {fmt::format("vec4({}.{})", outputs.front().value,
                                std::string_view("xyzw")[static_cast<std::size_t>(port - 1)])};
        return port >= 0 && std::cmp_less(port, outputs.size()) ? outputs[static_cast<std::size_t>(port)]
                                                                : Output{"vec4(0.0)"};
    }

    std::vector<Output> keep(int id, const Resource& node, const VisualNode& form) {
        std::vector<Output> outputs;
        for (const std::string& pattern : form.outputs) {
            std::string text;
            for (std::size_t i = 0; i < pattern.size(); ++i) {
                const std::size_t kind = std::string_view("$#@&!%").find(pattern[i]);
                if (kind == std::string_view::npos || i + 1 == pattern.size() || pattern[i + 1] < '0' ||
                    pattern[i + 1] > '9') {
                    text += pattern[i];
                    continue;
                }
                const auto port = static_cast<std::size_t>(pattern[++i] - '0');
                const Output given = input(id, node, static_cast<int>(port),
                                           port < form.usual_inputs.size() ? form.usual_inputs[port] : "0.0");
                if (kind == 5)
                    text += given.is_whole ? given.value : "mat4(1.0)";
                else
                    text += narrowed(given.value, kind == 0 ? form.width : static_cast<int>(kind));
            }
            outputs.push_back({fmt::format("drawcost_n{}_{}", id, outputs.size()), form.is_whole});
            body_ += fmt::format("{} {}={}({});", form.is_whole ? "mat4" : "vec4", outputs.back().value,
                                 form.is_whole ? "" : "drawcost_wide", text);
        }
        return outputs;
    }

    std::vector<Output> write_texture(int id, const Resource& node, std::string_view type) {
        const Value& set = node.properties;
        const bool is_flat = type == "Texture" || type.starts_with("Curve");
        std::string sampler = fmt::format("tex_{}_{}", prefix_.starts_with("nodes/v") ? "vtx" : "frg", id);
        const int source = set["source"].integer();
        if (sources_.contains({id, 2}))
            sampler = input(id, node, 2).value;
        else if (type == "Texture" && source == 2)
            sampler = "TEXTURE";
        else
            globals_[sampler] =
                fmt::format("uniform {} {} : {}; ", is_flat ? "sampler2D" : deep_sampler(type), sampler,
                            source == 1 || source == 4
                                ? std::array{"hint_screen_texture", "hint_depth_texture"}.at(source == 1 ? 0 : 1)
                                : sampler_hints(set));
        if (type.starts_with("Curve"))
            return keep(id, node,
                        {{fmt::format("texture({},vec2(#0)).{}", sampler, type == "CurveTexture" ? "r" : "rgb")}});
        return keep(
            id, node,
            {{fmt::format(fmt::runtime(sources_.contains({id, 1}) ? "textureLod({},{}0,#1)" : "texture({},{}0)"),
                          sampler, is_flat ? '@' : '&')},
             {source == 1 || source == 4 ? "SCREEN_UV" : "UV"}});
    }

    /// Its ports are listed as "number,type,name;".
    std::vector<Output> write_expression(int id, const Resource& node) {
        const std::string key = fmt::format("{}{}/", prefix_, id);
        std::string before;
        std::string after;
        std::vector<Output> outputs;
        for (const bool is_input : {true, false}) {
            for (const std::string_view port :
                 split(shader_.properties[key + (is_input ? "input_ports" : "output_ports")].text, ';')) {
                const std::vector<std::string_view> parts = split(port, ',');
                const std::size_t kind =
                    parts.size() == 3 ? to_number<std::size_t>(parts[1]).value_or(0) : port_types.size();
                if (kind >= port_types.size() - 1) refuse("with an expression that takes a matrix or a sampler");
                const std::string value = is_input ? input(id, node, to_number<int>(parts[0]).value_or(0)).value : "0";
                before += fmt::format("{0} {1}={0}({2});", port_types.at(kind), parts[2], value);
                if (is_input) continue;
                outputs.push_back({fmt::format("drawcost_n{}_{}", id, outputs.size())});
                after += fmt::format("{}=drawcost_wide({});", outputs.back().value, parts[2]);
            }
        }
        for (const Output& output : outputs) body_ += fmt::format("vec4 {};", output.value);
        body_ +=
            fmt::format("{{{}{}{}}}", before, without_comments(shader_.properties[key + "expression"].text), after);
        return outputs;
    }

    [[nodiscard]] static Output named(const std::string& name, bool is_whole) {
        return {is_whole ? name : fmt::format("drawcost_wide({})", name), is_whole};
    }

    std::vector<Output> write_node(int id, const Resource& node) {
        const std::string_view type =
            std::string_view(node.type).substr(std::min(type_prefix.size(), node.type.size()));
        const Value& set = node.properties;
        if (const std::optional<VisualNode> form = visual_node(node)) return keep(id, node, *form);
        if (type.ends_with("Constant"))
            return {{set["constant"] || type != "ColorConstant" ? literal(set["constant"]) : "vec4(1.0)"}};
        if (type.ends_with("Parameter") || type == "ParameterRef") {
            const std::string& name = set["parameter_name"].text;
            return {named(name, type.starts_with("T") || type.starts_with("Cube") || set["param_type"].integer() == 7 ||
                                    set["param_type"].integer() == 9)};
        }
        if (type == "Input") {
            std::string name = absl::AsciiStrToUpper(set["input_name"].text);
            if (name == "DIFFUSE" || name == "SPECULAR") name += "_LIGHT";
            return {named(name, name.ends_with("MATRIX") || name.ends_with("TEXTURE") || name == "TRANSFORM")};
        }
        if (type == "VaryingGetter") return {named(varying(node), false)};
        if (type == "Expression") return write_expression(id, node);
        if (type == "Texture" || type == "Cubemap" || type == "Texture3D" || type == "Texture2DArray" ||
            type.starts_with("Curve"))
            return write_texture(id, node, type);
        refuse("with a " + node.type);
    }

    const godot::ResourceFile& file_;
    const Resource& shader_;
    int mode_;
    std::map<std::string, std::string> globals_;
    std::string global_code_;

    // Of the function in hand.
    std::string prefix_;
    std::map<std::pair<int, int>, std::pair<int, int>>
        sources_;  ///< By node and input, the node and output that feed it.
    std::map<int, std::vector<Output>> written_;
    std::string body_;
    int depth_ = 0;
};

}  // namespace

std::string visual_shader_code(const godot::ResourceFile& file, const Resource& shader) {
    return Writer(file, shader).code();
}

}  // namespace drawcost::inline shader_import
