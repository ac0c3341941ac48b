#include "tools/cli/options/shared_options.h"

#include <algorithm>

#include "base/text/names.h"

namespace drawcost::inline cli {

void declare_shared_options(Options& options, const Command& command, Session& session, std::optional<int>& jobs) {
    if (!command.formats.empty()) {
        std::string choices(command.formats);
        std::ranges::replace(choices, ',', '|');
        const auto choose = [&session, formats = split(command.formats, ',')](const std::string& name) {
            session.format = formats[index_of_name("--format", name, formats)];
        };
        options.each("--format", choices, choose, "How to print the results; text by default");
    }
    options.integer("-j,--jobs", jobs, 1, 4096, "Threads to use; one for each core by default");
    options.flag("--no-cache", session.no_cache, "Neither read nor write cached results");
    options.list("--models", "FOLDER", session.model_folders, "Your own GPU and device files");
}

}  // namespace drawcost::inline cli
