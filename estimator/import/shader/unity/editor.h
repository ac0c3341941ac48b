// What Unity's editor gives a shader: its macros, and the headers of its packages.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "estimator/import/engine/unity/pipeline.h"
#include "estimator/import/shader/dialect.h"

namespace drawcost::unity {

class Editor : public std::enable_shared_from_this<Editor> {
public:
    explicit Editor(const ShaderSource& source);

    [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
    [[nodiscard]] Api api() const { return api_; }

    /// The text of an include that is not beside the file that asks. Throws InputError, which says what to supply,
    /// for a header of Unity's that is absent.
    [[nodiscard]] std::optional<TokenSpan> find_include(const std::string& name, const Token& at) const;

    /// Gives HLSL the macros and the headers that Unity would, and rewrites what only its compiler reads.
    void prepare(Program& program) const;

private:
    [[nodiscard]] std::string find_package(const std::string& name) const;
    [[nodiscard]] std::vector<std::string> macros() const;

    Sources* sources_;
    std::vector<std::string> include_folders_;
    Pipeline pipeline_;
    std::string version_;
    std::string data_folder_;
    Api api_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, std::optional<TokenSpan>> found_;
};

}  // namespace drawcost::unity
