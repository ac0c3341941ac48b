#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "estimator/import/shader/glslang.h"
#include "estimator/import/shader/spirv/words.h"
#include "estimator/import/shader/text/token.h"

namespace drawcost::inline shader_import {

/// One way to put a program to the compiler.
struct Translation {
    FrontEnd front_end = FrontEnd::vulkan;
    std::vector<std::string> header;  ///< Whole lines, such as `#version`.
    Code code;
};

struct Compiled {
    SpirvWords spirv;
    std::optional<InputError> error;
    double progress = 0;  ///< The share of the lines that came before the error.
};

/// Compiles each distinct text once, and reports in terms of the user's files. Safe to share between threads.
class Compiler {
public:
    [[nodiscard]] Compiled compile(const Translation& translation, const ShaderModule& module);

private:
    struct Entry {
        std::mutex mutex;
        std::optional<GlslangResult> result;
    };
    const GlslangResult& result_of(GlslangRequest request, const std::string& file);

    std::mutex mutex_;
    std::map<GlslangRequest, Entry> entries_;
};

}  // namespace drawcost::inline shader_import
