// Texture containers and the engines' import files, through to what ships. Pixel decoders run in workers.

#include "estimator/asset/image/texture_settings.h"
#include "estimator/estimate/art/texture_files.h"
#include "tools/development/fuzz/fuzz.h"

namespace drawcost {
namespace {

void ship(const FuzzedFiles& files) {
    const TextureFile file = read_texture("a.tga", files);  // Every other format is told by its content.
    (void)file.info.layout.gpu_bytes();
    (void)shipped_texture(file.info, file.use, {}).gpu_bytes();
}

}  // namespace

void fuzz(std::string_view input) {
    using namespace std::string_view_literals;
    constexpr std::string_view two_texels = "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\40\10rgbargba"sv;
    const bool is_unity = input.starts_with("fileFormatVersion");
    const bool is_godot = input.starts_with("[remap]");
    FuzzedFiles files;
    files.add("a.tga", is_unity || is_godot ? two_texels : input);
    if (is_unity) files.add("a.tga.meta", input);
    if (is_godot) files.add("a.tga.import", input);
    ship(files);
}

}  // namespace drawcost
