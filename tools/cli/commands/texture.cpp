#include <memory>

#include "base/files/find_files.h"
#include "estimator/estimate/art/texture_files.h"
#include "jobs/price/asset_job.h"
#include "tools/cli/command.h"
#include "tools/cli/workspace.h"
#include "tools/report/art/asset_report.h"

namespace drawcost::inline cli {
namespace {

struct TextureArguments {
    std::vector<std::string> paths;
    std::vector<std::string> gpus;
    std::vector<std::string> tiers;
    bool read_pixels = false;
};

ExitCode run(const TextureArguments& arguments, Session& session) {
    const std::vector<std::string> paths = find_inputs(
        arguments.paths,
        [files = FileSource()](const std::string& path) {
            return is_texture_file(path) || is_imported_svg(path, files);
        },
        "textures");
    Workspaces workspaces(session);
    const Workspace& workspace = workspaces.shared_by(paths);
    TextureJob job = texture_job(workspace, workspace.tiers(arguments.tiers), arguments.gpus);
    job.read_pixels = arguments.read_pixels;

    const std::vector<PricedTexture> textures =
        price_texture_files(paths, job, FileSource(), session.counting("files"));
    ExitCode code = ExitCode::ok;
    for (const PricedTexture& texture : textures) {
        if (!texture.error) continue;
        session.report(*texture.error);
        code = ExitCode::bad_input;
    }
    if (session.format == "json")
        write_textures_json(session.out.stream(), textures, total_of(textures, job));
    else
        print_textures(session.out, textures, total_of(textures, job));
    return code;
}

Action declare(Options& options) {
    const auto arguments = std::make_shared<TextureArguments>();
    options.arguments("FILE", arguments->paths, 1, -1, "Textures, folders of them, or models that use them");
    options.list("--tier", "TIER", arguments->tiers, "Only as this tier ships them");
    options.list("--gpu", "GPU", arguments->gpus, "Give sampling costs on this GPU; by default, on those of each tier");
    options.flag("--pixels", arguments->read_pixels,
                 "Decode images, to find unused alpha, flat colour and empty space");
    return [arguments](Session& session) { return run(*arguments, session); };
}

}  // namespace

extern const Command texture_command{
    .name = "texture",
    .summary = "GPU memory and sampling cost of textures, as each tier ships them",
    .description =
        "Reads source images and GPU containers such as KTX2 and DDS. A source image is priced in the format and at "
        "the size that each tier ships it.",
    .examples =
        {
            {"Two textures, on each tier", "drawcost texture textures/brick.png textures/sky.png"},
            {"A folder, looking for unused alpha and flat colour", "drawcost texture textures --tier low --pixels"},
            {"The textures that a model uses", "drawcost texture scenes/courtyard.gltf"},
        },
    .declare = declare};

}  // namespace drawcost::inline cli
