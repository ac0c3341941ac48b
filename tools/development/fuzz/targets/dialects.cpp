// Shader text: the tokenizer, the preprocessor, every dialect's adapter and the plan of variants.
// Form feeds split the input into the shader, a file that it may include and a set of variants.

#include <fmt/core.h>

#include <array>

#include "estimator/estimate/shader/shader_files.h"
#include "estimator/import/shader/glslang.h"
#include "estimator/import/shader/spirv/words.h"
#include "tools/development/fuzz/fuzz.h"

namespace drawcost {
namespace {

std::string_view take_part(std::string_view& input) {
    const std::string_view part = input.substr(0, input.find('\f'));
    input.remove_prefix(std::min(part.size() + 1, input.size()));
    return part;
}

}  // namespace

// Linked in place of glslang, which is not ours. It refuses half of all texts, so that other versions are tried too.
GlslangResult shader_import::run_glslang(const GlslangRequest& request, const std::string& /*file*/) {
    if (request.text.size() % 2 == 0)
        return {.log = fmt::format("ERROR: 0:{}: '' : syntax error\n", request.text.size() / 2 % 32)};
    return {.spirv = {SpvMagicNumber, SpvVersion, 0, 1, 0}};
}

void fuzz(std::string_view input) {
    constexpr std::array names{"a.glsl",     "a.frag",  "a.vert",     "a.hlsl",
                               "a.gdshader", "a.slang", "Image.glsl", "a.shader"};
    const std::string_view text = take_part(input);
    const std::string path = names.at(text.size() % names.size());
    FuzzedFiles files;
    files.add(path, text);
    const std::string_view included = take_part(input);
    for (const char* name : {"b.h", "Common.glsl", "common.glsl.js"}) files.add(name, included);

    ShaderImportOptions options;
    constexpr std::size_t longest_set = 24;
    if (!input.empty()) options.variants.add(input.substr(0, longest_set));
    (void)read_shader(path, options, files);
}

}  // namespace drawcost
