#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "estimator/estimate/shader/shader_files.h"
#include "estimator/import/shader/spirv/words.h"

namespace drawcost::test {

/// Text files by path, none of them on the disk.
class MemoryFiles final : public FileSource {
public:
    using Texts = std::map<std::string, std::string>;
    explicit MemoryFiles(Texts texts) : texts_(std::move(texts)) {}

    [[nodiscard]] bool exists(const std::string& path) const override { return texts_.contains(path); }
    [[nodiscard]] FileData load(const std::string& path) const override;

private:
    Texts texts_;
};

[[nodiscard]] ShaderFile read_text(const std::string& path, const std::string& text,
                                   const ShaderImportOptions& options = {}, MemoryFiles::Texts others = {});
/// The one module of a file.
[[nodiscard]] ShaderModule compile(const std::string& path, const std::string& text,
                                   const ShaderImportOptions& options = {}, MemoryFiles::Texts others = {});
/// What the InputError says, or "no error".
[[nodiscard]] std::string error_of(const std::string& path, const std::string& text,
                                   const ShaderImportOptions& options = {}, MemoryFiles::Texts others = {});
/// The file's outline, "include", or "fault: " or "unsupported: " and what the InputError says.
[[nodiscard]] std::string outcome_of(const std::string& path, const std::string& text, MemoryFiles::Texts others = {});
/// The dialect, then "pass:stage:entry+keyword" for each module.
[[nodiscard]] std::string outline(const ShaderFile& file);

/// For each instruction `op` in order, "16" if it has RelaxedPrecision and "32" if not, with spaces between.
[[nodiscard]] std::string widths_of(const ShaderModule& module, SpvOp op);
/// For each instruction `op`, its "file:line".
[[nodiscard]] std::vector<std::string> places_of(const ShaderModule& module, SpvOp op);
/// The sorted names of the variables of one storage class, with spaces between.
[[nodiscard]] std::string variables_of(const ShaderModule& module, SpvStorageClass storage);
/// The kinds of its assumptions, with spaces between.
[[nodiscard]] std::string assumed_by(const ShaderModule& module);
[[nodiscard]] std::string joined(const std::vector<std::string>& words);

}  // namespace drawcost::test
