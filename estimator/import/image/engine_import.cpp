#include "estimator/import/image/engine_import.h"

#include <string>

#include "estimator/import/engine/project.h"
#include "estimator/import/image/engines/godot_texture.h"
#include "estimator/import/image/engines/unity_texture.h"

namespace drawcost::inline importers {

void read_engine_import(const FileData& image, TextureInfo& info, const FileSource& files) {
    const EngineProject project = project_around(image.path, files);
    if (const std::string path = image.path + ".meta"; files.exists(path))
        info.import = read_unity_texture(files.read(path), image, info, project, files);
    if (info.import) return;
    if (project.engine == Engine::godot || files.exists(image.path + ".import"))
        info.import = read_godot_texture(image, info, files);
    if (!info.import && project.engine == Engine::web) info.import = web_texture_import();
}

}  // namespace drawcost::inline importers
