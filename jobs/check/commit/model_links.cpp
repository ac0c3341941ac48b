#include "jobs/check/commit/model_links.h"

#include <algorithm>
#include <unordered_set>

#include "base/files/path.h"
#include "base/process/parallel.h"
#include "base/text/names.h"
#include "estimator/estimate/art/texture_files.h"
#include "estimator/import/byte_reader.h"
#include "estimator/import/model/read_model.h"
#include "jobs/check/asset/check_asset.h"

namespace drawcost::inline jobs {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Finds file names in bytes of any format, without parsing them. Only stems count, since engines take a texture of
/// the same name in another format.
class NameSearch {
public:
    /// Keeps the end of the stem, since a format may escape any letter that is not plain, as in "old%20wall.png".
    void add(const std::string& path) {
        const std::string stem = file_stem(path);
        const std::string ending = stem.substr(stem.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") + 1);
        endings_.insert(ending);
        sizes_.insert(ending.size());
    }
    [[nodiscard]] bool empty() const { return endings_.empty(); }

    /// `ends` are the characters that may follow a stem.
    [[nodiscard]] bool occurs_in(std::string_view text, std::string_view ends) const {
        if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;  // UTF-16.
        for (const char end : ends)
            for (std::size_t at = text.find(end); at != none; at = text.find(end, at + 1))
                for (const std::size_t size : sizes_)
                    if (size <= at && endings_.contains(lower_case(text.substr(at - size, size)))) return true;
        return false;
    }

private:
    std::unordered_set<std::string> endings_;
    std::set<std::size_t> sizes_;
};

std::string_view json_of_gltf(const FileData& data) {
    ByteReader glb(data);
    return data.text().starts_with("glTF") ? glb.take(glb.seek(12).u32() + std::uint64_t{4}) : data.text();
}

}  // namespace

std::vector<std::string> models_linking_to(const ChangeSet& changed, std::span<const std::string> models,
                                           std::span<const ProjectFile> all, const Snapshot& files) {
    // Unity finds a material by a name that it makes up of several, which no search would match.
    if (models.empty() || std::ranges::count(changed.paths(), ".mat", extension_of) > 0)
        return {models.begin(), models.end()};
    // A glTF's buffer may have any name, and most commits have such files, so other models are not read for them.
    NameSearch any_files;
    NameSearch art;
    for (const std::string& path : changed.paths()) {
        any_files.add(path);
        if (extension_of(path) == ".mtl" ||
            is_texture_file(is_import_file(path) ? std::string(without_extension(path)) : path))
            art.add(path);
    }
    for (const ProjectFile& file : art.empty() ? all.first(0) : all)
        if (extension_of(file.path) == ".mtl" && art.occurs_in(files.text_or_nothing(file.path), "."))
            art.add(file.path);

    std::vector<std::string> found(models.size());
    parallel_for(models.size(), [&](std::size_t i) {
        const bool is_gltf = has_gltf_extension(models[i]);
        if (!is_gltf && art.empty()) return;
        try {
            const FileData data = files.load(models[i]);
            // An OBJ's library goes by the model's name where the file gives none that exists.
            if (is_gltf ? any_files.occurs_in(json_of_gltf(data), ".\"")
                        : art.occurs_in(data.text(), ".") || art.occurs_in(file_name(models[i]), "."))
                found[i] = models[i];
        } catch (const InputError&) {
            return;  // It has no result that another file could change.
        }
    });
    std::erase(found, "");
    return found;
}

}  // namespace drawcost::inline jobs
