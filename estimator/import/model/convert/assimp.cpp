#include "estimator/import/model/convert/assimp.h"

#include <algorithm>

#include "base/files/path.h"
#include "base/text/text.h"
#include "estimator/import/model/convert/cut_off_models.h"
#include "estimator/import/model/read_model.h"

namespace drawcost::inline importers {
namespace {

/// Assimp reads only the old versions of many formats, and other programs use some of their extensions. So its failure
/// is the file's fault only where the format is simple or the damage is plain.
bool may_be_sound(const FileData& model, const std::string& reason) {
    const std::string extension = extension_of(model.path);
    const std::string_view text = model.text();
    if (extension == ".blend")  // Or compressed, with Zstandard or gzip.
        return text.starts_with("BLENDER") || text.starts_with("\x28\xB5\x2F\xFD") || text.starts_with("\x1F\x8B");
    if (extension == ".3mf" || extension == ".zae") return text.starts_with("PK");
    if (extension == ".dae")
        return text.find("</COLLADA>") != std::string_view::npos && reason.find("XML") == std::string::npos;
    constexpr std::array simple{".obj", ".ply", ".stl", ".off", ".3ds", ".gltf", ".glb"};
    return std::ranges::count(simple, extension) == 0 && has_model_extension(model.path);
}

}  // namespace

ConvertedModel convert_with_assimp(const FileData& model, const FileSource& files) {
    const std::string extension = extension_of(model.path);
    if (extension == ".obj" && model.text().substr(0, 20).find('\0') != std::string_view::npos)
        throw InputError({model.path}, "is binary, as a compiler's object file is, and not a Wavefront OBJ model",
                         ErrorKind::unsupported);
    if (extension == ".ac" && !without_byte_order_mark(model.text()).starts_with("AC3D"))
        throw InputError({model.path}, "is not an AC3D model", ErrorKind::unsupported);
    refuse_if_cut_off(model);
    try {
        return convert_in_worker(assimp_job, model, files);
    } catch (const InputError& error) {
        if (error.reason().find("could not be started") != std::string::npos || !may_be_sound(model, error.reason()))
            throw;
        throw InputError(error.where(), error.reason(), ErrorKind::unsupported);
    }
}

}  // namespace drawcost::inline importers
