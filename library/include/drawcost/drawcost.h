#pragma once

// drawcost's library: what shaders, meshes, textures and frames cost on each GPU. It needs C++17.
// Paths and text are UTF-8. Figures have the meaning that they have in the JSON of the command of the same name.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#define DRAWCOST_EXPORT [[gnu::visibility("default")]]

namespace drawcost {

/// Why there is no estimate. `what()` reads "file:line: reason".
class DRAWCOST_EXPORT Error : public std::runtime_error {
public:
    Error(const std::string& message, std::string file, int line);

    /// Empty when the fault is in the request.
    [[nodiscard]] const std::string& file() const { return file_; }
    /// From 1; 0 when there is none.
    [[nodiscard]] int line() const { return line_; }

private:
    std::string file_;
    int line_;
};

/// An assumption that a figure rests on. Show these to whoever sees the figure.
struct Guess {
    std::string kind;  ///< A stable name, such as "loop-trips".
    std::string message;
    std::string file;
    int line = 0;
    bool is_omission = false;  ///< The figure lacks a part that matters, and so is too low.
};

/// What to price. The extension of `path` tells its kind, and what it includes or links to is found beside it.
struct Source {
    Source(const char* file) : path(file) {}
    Source(std::string file) : path(std::move(file)) {}
    /// A file that is in memory, and need not be on the disk.
    Source(std::string file, std::string content) : path(std::move(file)) { memory[path] = std::move(content); }

    std::string path;
    /// Contents by path, which take the place of the disk's: the file itself, its includes, buffers or images.
    std::map<std::string, std::string> memory;
};

struct ShaderRequest {
    std::string tier;                  ///< Compile as this tier of the project does.
    std::vector<std::string> gpus;     ///< Empty for those of the tier.
    std::vector<std::string> defines;  ///< "NAME" or "NAME=VALUE".
    std::vector<std::string> include_folders;
    std::string stage;                       ///< Such as "fragment", when the file does not say.
    std::map<std::string, double> uniforms;  ///< Values that choose branches and loop trips.
};

/// One way through a shader. Cycles are for one thread on one core; the busiest unit sets the pace.
struct PathEstimate {
    double arithmetic_cycles = 0;
    double load_store_cycles = 0;
    double varying_cycles = 0;
    double texture_cycles = 0;
    double instructions = 0;
    double texture_samples = 0;
};

/// One stage of one variant, on one GPU.
struct ShaderEstimate {
    std::string stage;
    std::string entry_point;
    std::string pass;                   ///< Empty for a file that has no passes.
    std::vector<std::string> keywords;  ///< What sets this variant apart.
    std::string gpu;
    std::string part;  ///< "main"; or "position" and "varying", on a GPU that splits a vertex shader.

    PathEstimate total;  ///< Every compiled instruction once.
    PathEstimate shortest;
    PathEstimate longest;
    std::string bound;  ///< The busiest unit of the longest path.
    int registers = 0;
    double occupancy = 0;  ///< From 0 to 1.
    std::vector<Guess> assumptions;
};

struct TextureRequest {
    std::string tier;  ///< Also give the texture as this tier ships it.
};

struct TextureForm {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t levels = 0;
    std::string format;
    std::uint64_t gpu_bytes = 0;
};

struct TextureEstimate {
    std::string file;
    bool has_alpha = false;
    TextureForm stored;
    std::optional<TextureForm> shipped;  ///< Set when the request names a tier.
    std::vector<Guess> assumptions;
};

struct MeshRequest {
    std::string tier;                  ///< Also give the textures as this tier ships them.
    std::vector<std::string> devices;  ///< Empty for those of the tier, or with no tier for none.
};

/// Drawing a model once, before any pixel is shaded.
struct GeometryEstimate {
    std::string device;
    double clocks = 0;
    double time_ms = 0;
    std::uint64_t bytes_read = 0;
    std::uint64_t bytes_written = 0;
};

struct MeshEstimate {
    std::uint64_t triangles_stored = 0;
    std::uint64_t triangles_drawn = 0;
    std::uint64_t degenerate_triangles = 0;
    std::uint64_t vertices = 0;
    std::uint64_t vertex_bytes = 0;
    std::uint64_t index_bytes = 0;
    std::uint64_t draws = 0;
    std::vector<GeometryEstimate> devices;
    std::vector<TextureEstimate> textures;
    std::vector<Guess> assumptions;
};

/// What is set here comes before the frame file, and that before the tier.
struct FrameRequest {
    std::string tier;
    std::vector<std::string> devices;
    int width = 0;  ///< 0, with `height`, to leave it unset.
    int height = 0;
    std::optional<double> fps;
    std::string preset;  ///< How to draw a bare scene, such as "mobile-forward"; empty for one forward pass.
    std::string camera;  ///< Empty for the worst of all cameras.
};

struct PassEstimate {
    std::string name;
    double clocks = 0;
    std::uint64_t bytes_read = 0;
    std::uint64_t bytes_written = 0;
};

/// One frame on one device.
struct FrameEstimate {
    std::string device;
    int width = 0;
    int height = 0;
    double fps = 0;
    bool fits = false;        ///< All of it was priced, and it is within both budgets.
    bool incomplete = false;  ///< A part that matters was not priced, and the rest is within them.

    double clocks = 0;
    double clocks_low = 0;  ///< With each unpublished constant of the GPU at its cheap end.
    double clocks_high = 0;
    double budget_clocks = 0;
    double time_ms = 0;  ///< At the maximum clock.
    std::string limit;   ///< What sets the pace, such as "arithmetic".
    double power_mw = 0;

    std::uint64_t bytes_read = 0;
    std::uint64_t bytes_written = 0;
    std::uint64_t budget_bytes = 0;

    std::uint64_t primitives_input = 0;
    std::uint64_t primitives_visible = 0;
    std::uint64_t fragments_rasterized = 0;
    std::uint64_t fragments_shaded = 0;
    double overdraw = 0;

    std::vector<PassEstimate> passes;
    std::vector<Guess> assumptions;
};

struct EstimatorSetup {
    std::string config_file;                 ///< A drawcost.toml; empty for the built-in tiers low, mid and high.
    std::vector<std::string> model_folders;  ///< Your own GPU and device files.
    int threads = 0;                         ///< The most for one call; 0 for one for each core.
};

/// Holds a project's tiers and the GPU models, so keep one for many files. Any number of threads may call it at once.
/// Each call gives a whole result or throws Error, or std::bad_alloc. It prints nothing, writes no file and changes no
/// signal. Third-party parsers run in child processes, which last until this process ends.
class DRAWCOST_EXPORT Estimator {
public:
    explicit Estimator(const EstimatorSetup& setup = {});

    /// One estimate for each pass, variant, stage, GPU and part, in that order.
    [[nodiscard]] std::vector<ShaderEstimate> shader(const Source& source, const ShaderRequest& request) const;
    [[nodiscard]] MeshEstimate mesh(const Source& source, const MeshRequest& request = {}) const;
    [[nodiscard]] TextureEstimate texture(const Source& source, const TextureRequest& request = {}) const;
    /// Of a scene or a frame file: one estimate for each device.
    [[nodiscard]] std::vector<FrameEstimate> frame(const Source& source, const FrameRequest& request) const;

    /// The names that requests take.
    [[nodiscard]] std::vector<std::string> gpus() const;
    [[nodiscard]] std::vector<std::string> devices() const;
    [[nodiscard]] std::vector<std::string> tiers() const;

    /// Such as "0.1.0".
    [[nodiscard]] static std::string version();

private:
    struct State;
    std::shared_ptr<const State> state_;
};

}  // namespace drawcost
