#include "estimator/frame/compose/built_in_shaders.h"

#include <cstring>

#include "base/embedded_file.h"
#include "base/text/names.h"

namespace drawcost::inline frame_model {

std::span<const EmbeddedFile> built_in_spirv();

std::shared_ptr<const ShaderModule> built_in_shader(std::string_view name, const SourceLocation& where) {
    static const auto library = [] {
        std::pair<std::vector<std::string_view>, std::vector<std::shared_ptr<const ShaderModule>>> named;
        for (const EmbeddedFile& file : built_in_spirv()) {
            const std::string_view stem = named.first.emplace_back(file.path.substr(0, file.path.find('.')));
            ShaderModule module{.file = std::string(built_in_prefix).append(stem),
                                .stage = file.path.ends_with(".vert") ? Stage::vertex : Stage::fragment,
                                .spirv = std::vector<std::uint32_t>(file.content.size() / sizeof(std::uint32_t))};
            std::memcpy(module.spirv.data(), file.content.data(), file.content.size());
            named.second.push_back(std::make_shared<const ShaderModule>(std::move(module)));
        }
        return named;
    }();
    return library.second[index_of_name("built-in shader", name, library.first, where)];
}

}  // namespace drawcost::inline frame_model
