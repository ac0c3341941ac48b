#include <memory>

#include "base/files/find_files.h"
#include "base/text/names.h"
#include "estimator/estimate/art/mesh_files.h"
#include "jobs/price/asset_job.h"
#include "tools/cli/command.h"
#include "tools/cli/workspace.h"
#include "tools/report/art/asset_report.h"

namespace drawcost::inline cli {
namespace {

struct MeshArguments {
    std::vector<std::string> paths;
    std::vector<std::string> tiers;
    MeshChoices choices;
    bool details = false;
};

ExitCode run(const MeshArguments& arguments, Session& session) {
    const std::vector<std::string> paths = find_inputs(arguments.paths, is_model_file, "models");
    Workspaces workspaces(session);
    const Workspace& workspace = workspaces.shared_by(paths);
    const MeshJob job = mesh_job(workspace, workspace.tiers(arguments.tiers), arguments.choices);
    const PricedMeshes priced = price_mesh_files(paths, job, FileSource(), session.counting("files"));
    ExitCode code = ExitCode::ok;
    for (const PricedMesh& mesh : priced.meshes) {
        for (const InputError& error : mesh.errors()) {
            session.report(error);
            code = ExitCode::bad_input;
        }
    }
    if (session.format == "json")
        write_meshes_json(session.out.stream(), priced);
    else
        print_meshes(session.out, priced, arguments.details);
    return code;
}

Action declare(Options& options) {
    const auto arguments = std::make_shared<MeshArguments>();
    MeshChoices& choices = arguments->choices;
    options.arguments("FILE", arguments->paths, 1, -1, "Models, or folders of them");
    options.list("--device", "DEVICE", choices.devices, "Price for this device; by default, for those of the tiers");
    options.list("--tier", "TIER", arguments->tiers, "Only this tier's devices and texture settings");
    options.text("--scene", "NAME", choices.scene, "Draw this scene of a glTF file, by name or number");
    options.each(
        "--packing", "full|compact",
        [&choices](const std::string& name) {
            choices.packing = parse_name<VertexPacking>("packing", name, vertex_packing_names);
        },
        "How the engine ships the vertices of FBX, OBJ and other source formats");
    options.flag("--advise", choices.advise, "What reordering, quantising and splitting positions would save");
    options.flag("--details", arguments->details, "Show every model in full, with all its primitives");
    return [arguments](Session& session) { return run(*arguments, session); };
}

}  // namespace

extern const Command mesh_command{
    .name = "mesh",
    .summary = "Triangles, vertices, bytes and vertex cycles of models",
    .description =
        "Reads glTF and GLB, and FBX, OBJ, Collada, PLY, STL and other source formats. Counts what is stored and what "
        "is drawn, with the textures that the materials use.",
    .examples =
        {
            {"One model in full, on one phone", "drawcost mesh scenes/courtyard.gltf --device pixel-6"},
            {"Every model in a folder, for a script", "drawcost mesh scenes --format json"},
            {"What a mesh optimiser would save", "drawcost mesh scenes/courtyard.gltf --advise"},
        },
    .keeps_freed_memory = false,
    .declare = declare};

}  // namespace drawcost::inline cli
