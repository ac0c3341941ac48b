#include "estimator/estimate/art/texture_files.h"

#include <algorithm>
#include <cctype>

#include "base/files/path.h"
#include "estimator/import/engine/project.h"
#include "estimator/import/image/engine_import.h"
#include "estimator/import/image/engines/svg.h"
#include "estimator/import/image/read_image.h"

namespace drawcost::inline estimates {
namespace {

/// "UI/stoneWall_N" gives ui, stone, wall and n.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words;
    unsigned char previous = ' ';
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (std::isalpha(code) != 0) {
            if (std::isalpha(previous) == 0 || (std::islower(previous) != 0 && std::isupper(code) != 0))
                words.emplace_back();
            words.back() += static_cast<char>(std::tolower(code));
        }
        previous = code;
    }
    return words;
}

bool is_among(const std::string& word, std::string_view list) {
    return list.find(' ' + word + ' ') != std::string_view::npos;
}

/// Artists end a file's name with what it is for, and keep UI art in a folder that says so.
TextureUse use_by_name(std::string_view path) {
    std::string_view above = folder_prefix(path);
    for (int folder = 0; folder < 3 && above.size() > 1; ++folder)
        above = folder_prefix(above.substr(0, above.size() - 1));
    for (const std::string& word : words_of(path.substr(above.size())))
        if (is_among(word, " ui gui hud icon icons font fonts ")) return TextureUse::ui;

    const std::vector<std::string> words = words_of(without_extension(last_part(path)));
    for (auto word = words.rbegin(); word != words.rend(); ++word) {
        const bool is_suffix = word == words.rbegin() && words.size() > 1;
        if (is_among(*word, " albedo basecolor color colour diffuse emissive emission ")) return TextureUse::color;
        if (is_among(*word, " normal normals normalmap nrm nor norm ddn ") || (is_suffix && is_among(*word, " n nm ")))
            return TextureUse::normal;
        if (is_among(*word,
                     " roughness metallic metalness occlusion ao orm rma gloss glossiness smoothness "
                     "specular height heightmap displacement ") ||
            (is_suffix && is_among(*word, " mask rough metal spec disp depth arm ")))
            return TextureUse::data;
    }
    return TextureUse::color;
}

}  // namespace

bool is_texture_file(const std::string& path) { return has_image_extension(path); }

bool is_imported_svg(const std::string& path, const FileSource& files) {
    return extension_of(path) == ".svg" &&
           (files.exists(path + ".import") || project_around(path, files).engine == Engine::godot);
}

std::optional<Assumption> header_only_assumption(const std::string& name, const TextureInfo& info) {
    if (info.undecoded.empty() || info.container == "svg") return std::nullopt;
    return Assumption{"header-only",
                      "judged by its header, since drawcost does not decode " + info.undecoded +
                          ": flat colour, unused alpha and cut-out texels go unseen",
                      {name}};
}

TextureFile read_texture(const std::string& path, const FileSource& files) {
    TextureFile texture{files.read(path)};
    texture.info = is_imported_svg(path, files) ? read_svg_info(texture.data) : read_image_info(texture.data);
    read_engine_import(texture.data, texture.info, files);
    if (auto assumption = header_only_assumption(path, texture.info)) texture.assumptions.push_back(*assumption);
    if (texture.info.import && texture.info.import->use) {
        texture.use = *texture.info.import->use;
        return texture;
    }
    texture.use = use_by_name(path);
    if (texture.info.is_source)
        texture.assumptions.push_back({"texture-use",
                                       "where no material or import file gives a texture's use, it "
                                       "is guessed from its name and folder"});
    return texture;
}

std::optional<Pixels> read_pixels(const FileData& data) { return decode_image(data); }
std::optional<PixelFacts> read_pixel_facts(const FileData& data) { return examine_image(data); }

}  // namespace drawcost::inline estimates
