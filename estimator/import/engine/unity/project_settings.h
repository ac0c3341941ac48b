#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "estimator/import/engine/project.h"
#include "estimator/import/engine/value.h"

namespace drawcost::unity {

/// The one object of ProjectSettings/NAME.asset. It is empty where the file is missing or binary. Throws InputError.
[[nodiscard]] Value project_settings(const EngineProject& project, std::string_view name, const FileSource& files);

/// "android" for "Android", "ios" for "iPhone", and so on, as in TextureSettings.
[[nodiscard]] std::string platform_named(std::string_view build_target);

/// The quality levels that `platform` has, in order.
[[nodiscard]] std::vector<const Value*> quality_levels(const Value& quality_settings, const std::string& platform);
/// The level that `given` names as "quality", or else the platform's default. Throws InputError for an unknown name.
[[nodiscard]] Value quality_level(const EngineProject& project, const std::string& platform,
                                  const EngineSettings& given, const FileSource& files);

}  // namespace drawcost::unity
