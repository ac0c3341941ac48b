#include <memory>

#include "tools/cli/manual/manual.h"

namespace drawcost::inline cli {
namespace {

Action declare(Options& options) {
    const auto names = std::make_shared<std::vector<std::string>>();
    options.arguments("COMMAND", *names, 0, 1, "With none, all commands are listed");
    return [names](const Session& session) {
        if (session.format == "man")
            write_man_page(session.out.stream());
        else if (names->empty())
            write_help(session.out.stream());
        else
            write_help(find_command(names->front()), session.out.stream());
        return ExitCode::ok;
    };
}

}  // namespace

extern const Command help_command{.name = "help",
                                  .summary = "Describe a command, or write the manual page",
                                  .description = "The manual page always holds every command.",
                                  .examples =
                                      {
                                          {"The same as `drawcost shader --help`", "drawcost help shader"},
                                          {"The source of the manual page", "drawcost help --format man"},
                                      },
                                  .formats = "text,man",
                                  .declare = declare};

}  // namespace drawcost::inline cli
