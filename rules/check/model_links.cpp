#include "rules/check/model_links.h"

#include <algorithm>
#include <map>

#include "estimator/import/byte_reader.h"
#include "estimator/import/model/read_model.h"
#include "estimator/mesh_files.h"
#include "estimator/platform/find_files.h"
#include "estimator/platform/parallel.h"
#include "estimator/texture_files.h"
#include "models/base/names.h"
#include "rules/check/check_asset.h"

namespace drawcost {
namespace {

constexpr std::size_t none = std::string_view::npos;

template <class Test>
std::vector<std::size_t> places_where(std::span<const ProjectFile> all, const Test& holds) {
    std::vector<char> verdicts(all.size());
    parallel_for(all.size(), [&](std::size_t i) { verdicts[i] = holds(all[i].path) ? 1 : 0; });
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < all.size(); ++i)
        if (verdicts[i] != 0) found.push_back(i);
    return found;
}

/// A format may escape any other letter, as in "old%20wall.png".
std::string plain_ending(const std::string& name) {
    return name.substr(name.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.") + 1);
}

/// Finds the names of textures and material libraries in models of any format, without parsing them.
class LinkedNames {
public:
    /// Ignores a file of any other kind.
    void add(const std::string& path) {
        std::string name = file_name(path);
        if (name.ends_with(".meta") || name.ends_with(".import")) name.resize(name.rfind('.'));
        const std::string extension = extension_of(name);
        // Unity finds a material by the name that the model gives it or its texture.
        if (extension == ".mat") endings_[plain_ending(name.substr(0, name.size() - extension.size()))].emplace_back();
        if (!is_texture_file(name) && extension != ".mtl") return;
        endings_[extension].push_back(plain_ending(name));
    }

    /// The places in `all` of the files of one kind that may hold one of the names.
    [[nodiscard]] std::vector<std::size_t> users(std::span<const ProjectFile> all, bool (*is_kind)(const std::string&),
                                                 const Snapshot& files) const {
        if (endings_.empty()) return {};
        return places_where(all, [&](const std::string& path) {
            if (!is_kind(path)) return false;
            const std::string text = lower_case(files.text_or_nothing(path));
            return text.empty() || occurs_in(text);
        });
    }

private:
    [[nodiscard]] bool occurs_in(std::string_view text) const {
        for (const auto& [extension, endings] : endings_) {
            for (std::size_t at = text.find(extension); at != none; at = text.find(extension, at + 1)) {
                const std::string_view head = text.substr(0, at + extension.size());
                if (std::ranges::any_of(endings, [&](const std::string& ending) { return head.ends_with(ending); }))
                    return true;
            }
        }
        return false;
    }

    std::map<std::string, std::vector<std::string>> endings_;  ///< By extension, or by a whole name.
};

bool has_uri_ending_in(const std::string& model, std::span<const std::string> endings, const Snapshot& files) {
    FileData data;
    std::string_view json;
    try {
        data = files.load(model);
        ByteReader glb(data);
        json = data.text().starts_with("glTF") ? glb.take(glb.seek(12).u32() + std::uint64_t{4}) : data.text();
    } catch (const InputError&) {
        return false;  // It has no result that a buffer could change.
    }
    constexpr std::string_view key = "\"uri\"";
    for (std::size_t at = json.find(key); at != none; at = json.find(key, at + 1)) {
        const std::string_view rest = json.substr(json.find('"', at + key.size()) + 1);
        if (rest.starts_with("data:")) continue;
        const std::string uri = lower_case(rest.substr(0, rest.find('"')));
        if (std::ranges::any_of(endings, [&](const std::string& ending) { return uri.ends_with(ending); })) return true;
    }
    return false;
}

/// A glTF buffer may have any name. Most commits have such files, so only the models' JSON is read.
std::vector<std::size_t> gltf_naming(std::span<const std::string> changed, std::span<const ProjectFile> all,
                                     const Snapshot& files) {
    std::vector<std::string> endings;
    for (const std::string& path : changed)
        if (!kind_of(path)) endings.push_back(plain_ending(file_name(path)));
    if (endings.empty()) return {};
    return places_where(all, [&](const std::string& path) {
        return has_gltf_extension(path) && has_uri_ending_in(path, endings, files);
    });
}

}  // namespace

std::vector<std::size_t> models_linking_to(std::span<const std::string> changed, std::span<const ProjectFile> all,
                                           const Snapshot& files) {
    LinkedNames names;
    for (const std::string& path : changed) names.add(path);
    const auto is_library = [](const std::string& path) { return extension_of(path) == ".mtl"; };
    for (const std::size_t library : names.users(all, is_library, files)) names.add(all[library].path);
    std::vector<std::size_t> models = gltf_naming(changed, all, files);
    for (const std::size_t model : names.users(all, is_model_file, files)) models.push_back(model);
    return models;
}

}  // namespace drawcost
