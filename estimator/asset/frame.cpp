#include "estimator/asset/frame.h"

#include <cmath>

#include "models/base/names.h"

namespace drawcost {

Resolution Attachment::size_at(Resolution frame) const {
    const auto scaled = [&](int side) {
        return std::clamp(static_cast<int>(std::lround(side * scale)), 1, Resolution::max_side);
    };
    return size.value_or(Resolution{scaled(frame.width), scaled(frame.height)});
}

void Look::overlay(const Look& other) {
    for (std::size_t stage = 0; stage < shaders.size(); ++stage)
        if (other.shaders.at(stage).module) shaders.at(stage) = other.shaders.at(stage);
    for (const auto& [name, binding] : other.textures) textures.insert_or_assign(name, binding);
    const auto take = [&](auto... fields) { ((this->*fields = other.*fields ? other.*fields : this->*fields), ...); };
    take(&Look::blend, &Look::depth_test, &Look::depth_write, &Look::cull, &Look::alpha_test, &Look::filter,
         &Look::anisotropy, &Look::mips, &Look::lights, &Look::tessellation, &Look::amplification);
}

bool MaterialRule::matches(std::string_view name) const {
    const std::string wanted = lower_case(pattern);
    const std::string text = lower_case(name);
    std::size_t at = 0;
    std::size_t star = std::string::npos;
    std::size_t resume = 0;
    for (std::size_t i = 0; i < text.size();) {
        if (at < wanted.size() && wanted[at] == '*') {
            star = at++;
            resume = i;
        } else if (at < wanted.size() && (wanted[at] == '?' || wanted[at] == text[i])) {
            ++at;
            ++i;
        } else if (star != std::string::npos) {
            at = star + 1;
            i = ++resume;
        } else {
            return false;
        }
    }
    return wanted.find_first_not_of('*', at) == std::string::npos;
}

}  // namespace drawcost
