// The order of each node's choices is that of its enumeration in Godot's class reference.
#include "estimator/import/shader/godot/visual_nodes.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text/names.h"

namespace drawcost::inline shader_import {
namespace {

struct Row {
    std::string_view type;
    std::string_view choice;  ///< The property that chooses among the forms.
    std::string_view
        forms;  ///< With "|" between forms, and ";" between outputs. A bare name is a function of the inputs.
    std::string_view widths = "1";  ///< By `op_type`.
    std::string_view usual_inputs;
    int usual_choice = 0;
};

constexpr std::string_view vector = "v234";  // "v" says that the default is the second.
constexpr std::string_view paired = "1223344";

constexpr auto rows = std::to_array<Row>({
    {"FloatOp", "operator",
     "$0+$1|$0-$1|$0*$1|$0/$1|mod($0,$1)|pow($0,$1)|max($0,$1)|min($0,$1)|atan($0,$1)|step($0,$1)"},
    {"IntOp", "operator", "$0+$1|$0-$1|$0*$1|floor($0/$1)|mod($0,$1)|max($0,$1)|min($0,$1)"},
    {"VectorOp", "operator",
     "$0+$1|$0-$1|$0*$1|$0/"
     "$1|mod($0,$1)|pow($0,$1)|max($0,$1)|min($0,$1)|cross(&0,&1)|atan($0,$1)|reflect($0,$1)|step($0,$1)",
     vector},
    {"FloatFunc", "function",
     "sin|cos|tan|asin|acos|atan|sinh|cosh|tanh|log|exp|sqrt|abs|sign|floor|round|ceil|fract|clamp($0,0.0,1.0)|-$0|"
     "acosh|asinh|atanh|degrees|exp2|"
     "inversesqrt|log2|radians|1.0/$0|roundEven|trunc|1.0-$0",
     "1", "", 13},
    {"IntFunc", "function", "abs|-$0|sign", "1", "", 2},
    {"VectorFunc", "function",
     "normalize|clamp($0,0.0,1.0)|-$0|1.0/"
     "$0|abs|acos|acosh|asin|asinh|atan|atanh|ceil|cos|cosh|degrees|exp|exp2|floor|fract|inversesqrt|log|log2|"
     "radians|round|roundEven|sign|sin|sinh|sqrt|tan|tanh|trunc|1.0-$0",
     vector},
    {"DerivativeFunc", "function", "fwidth|dFdx|dFdy", "1234"},
    {"ColorOp", "operator",
     "1.0-(1.0-$0)*(1.0-$1)|abs($0-$1)|min($0,$1)|max($0,$1)|mix(2.0*$0*$1,1.0-2.0*(1.0-$0)*(1.0-$1),step(0.5,$0))|$0/"
     "(1.0-$1)|1.0-(1.0-$0)/$1|"
     "mix($0*($1+0.5),1.0-(1.0-$0)*(1.5-$1),step(0.5,$0))|mix(2.0*$0*$1,1.0-(1.0-$0)*(2.0-2.0*$1),step(0.5,$0))",
     "3"},
    {"ColorFunc", "function",
     "max($0.r,max($0.g,$0.b))|$0.z*mix(vec3(1.0),clamp(abs(fract($0.x+vec3(1.0,0.667,0.333))*6.0-3.0)-1.0,0.0,1.0),$0."
     "y)|"
     "vec3(atan(1.732*($0.g-$0.b),2.0*$0.r-$0.g-$0.b)/TAU,1.0-min($0.r,min($0.g,$0.b))/"
     "max($0.r,max($0.g,$0.b)),max($0.r,max($0.g,$0.b)))|"
     "$0*mat3(0.39,0.77,0.19,0.35,0.69,0.17,0.27,0.53,0.13)|pow($0,vec3(0.4545))|pow($0,vec3(2.2))",
     "3"},
    {"Mix", "", "mix($0,$1,$2)", paired, "0.0 1.0 0.5"},
    {"Step", "", "step($0,$1)", paired},
    {"SmoothStep", "", "smoothstep($0,$1,$2)", paired, "0.0 1.0 0.5"},
    {"Remap", "", "$3+($4-$3)*($0-$1)/($2-$1)", paired, "0.5 0.0 1.0 0.0 1.0"},
    {"Clamp", "", "clamp($0,$1,$2)", "111234", "0.0 0.0 1.0"},
    {"MultiplyAdd", "", "$0*$1+$2", "1234", "0.0 1.0 0.0"},
    {"Switch", "", "#0!=0.0?!1:!2", "1", "0.0 1.0 0.0"},
    {"If", "", "abs(#0-#1)<#2?&3:(#0>#1?&4:&5)", "1", "0.0 0.0 0.00001"},
    {"Compare", "function", "float(#0==#1)|float(#0!=#1)|float(#0>#1)|float(#0>=#1)|float(#0<#1)|float(#0<=#1)"},
    {"Is", "function", "float(isinf(#0))|float(isnan(#0))"},
    {"DotProduct", "", "dot(&0,&1)"},
    {"VectorLen", "", "length", vector},
    {"VectorDistance", "", "distance($0,$1)", vector},
    {"VectorRefract", "", "refract($0,$1,#2)", vector},
    {"FaceForward", "", "faceforward($0,$1,$2)", vector},
    {"VectorCompose", "", "vec4(#0,#1,#2,#3)"},
    {"VectorDecompose", "", "!0.x;!0.y;!0.z;!0.w"},
    {"Reroute", "", "!0"},
    {"Fresnel", "", "pow(abs(1.0-#2-clamp(dot(&0,&1),0.0,1.0)),#3)", "1", "NORMAL VIEW 0.0 1.0"},
    {"UVFunc", "function", "@2*@1+@0|(@0-@2)*@1+@2", "1", "UV 1.0 0.0"},
    {"UVPolarCoord", "", "vec2(length(@0-@1)*2.0*#2,atan(@0.x-@1.x,@0.y-@1.y)/TAU*#3)", "1", "UV 0.5 1.0 1.0"},
    {"RandomRange", "", "mix(#1,#2,fract(sin(dot(&0,vec3(12.99,78.23,37.72)))*43758.5))", "1", "1.0 0.0 1.0"},
    {"DistanceFade", "", "smoothstep(#0,#1,length(VERTEX))", "1", "0.0 10.0"},
    {"LinearSceneDepth", "", "drawcost_depth_behind()"},
    {"ProximityFade", "", "clamp(smoothstep(0.0,#0,drawcost_depth_behind()+VERTEX.z),0.0,1.0)", "1", "1.0"},
    {"RotationByAxis", "",
     "&0*cos(#1)+cross(normalize(&2),&0)*sin(#1)+normalize(&2)*dot(normalize(&2),&0)*(1.0-cos(#1))"},
    {"TransformVecMult", "operator", "(%0*vec4(&1,1.0)).xyz|(vec4(&1,1.0)*%0).xyz|mat3(%0)*&1|&1*mat3(%0)"},
    {"TransformDecompose", "", "%0[0].xyz;%0[1].xyz;%0[2].xyz;%0[3].xyz"},
    {"Determinant", "", "determinant(%0)"},
    {"TransformOp", "operator", "%0*%1|%1*%0|matrixCompMult(%0,%1)|matrixCompMult(%1,%0)|%0+%1|%0-%1|%1-%0", "m"},
    {"TransformFunc", "function", "inverse(%0)|transpose(%0)", "m"},
    {"TransformCompose", "", "mat4(vec4(&0,0.0),vec4(&1,0.0),vec4(&2,0.0),vec4(&3,1.0))", "m"},
    {"TransformConstant", "", "mat4(1.0)", "m"},
    {"Billboard", "",
     "mat4(vec4(length(MODEL_MATRIX[0].xyz),0.0,0.0,0.0),vec4(0.0,length(MODEL_MATRIX[1].xyz),0.0,0.0),vec4(0.0,0.0,1."
     "0,0.0),MODELVIEW_MATRIX[3])",
     "m"},
});

}  // namespace

std::optional<VisualNode> visual_node(const godot::Resource& node) {
    const auto* row = std::ranges::find_if(
        rows, [&](const Row& one) { return node.type == std::string("VisualShaderNode").append(one.type); });
    if (row == rows.end()) return std::nullopt;
    const std::vector<std::string_view> forms = split(row->forms, '|');
    const auto choice = static_cast<std::size_t>(node.properties[row->choice].integer(row->usual_choice));
    if (choice >= forms.size()) return std::nullopt;

    const bool is_vector = row->widths.starts_with('v');
    const std::string_view widths = row->widths.substr(is_vector ? 1 : 0);
    const auto kind = static_cast<std::size_t>(node.properties["op_type"].integer(is_vector ? 1 : 0));
    VisualNode result{.width = widths == "m" ? 4 : widths[std::min(kind, widths.size() - 1)] - '0',
                      .is_whole = widths == "m"};
    for (const std::string_view output : split(forms[choice], ';'))
        result.outputs.push_back(std::string(output) +
                                 (output.find_first_of("$(!%") == std::string_view::npos ? "($0)" : ""));
    for (const std::string_view input : split(row->usual_inputs, ' ')) result.usual_inputs.emplace_back(input);
    return result;
}

}  // namespace drawcost::inline shader_import
