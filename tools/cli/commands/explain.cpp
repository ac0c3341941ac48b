#include <memory>

#include "tools/cli/command.h"
#include "tools/report/catalog/rule_pages.h"

namespace drawcost::inline cli {
namespace {

Action declare(Options& options) {
    const auto names = std::make_shared<std::vector<std::string>>();
    options.arguments("RULE", *names, 0, 1, "The rule's name; with none, all rules are listed");
    return [names](const Session& session) {
        const bool as_markdown = session.format == "markdown";
        if (names->empty() && as_markdown)
            write_rules_manual(session.out.stream());
        else if (names->empty())
            write_rule_list(session.out);
        else if (as_markdown)
            write_rule_markdown(find_rule(names->front()), session.out.stream());
        else
            write_rule_page(find_rule(names->front()), session.out);
        return ExitCode::ok;
    };
}

}  // namespace

extern const Command explain_command{.name = "explain",
                                     .summary = "Say why a rule exists, when it fires, and how to fix or silence it",
                                     .description = "Each finding of `drawcost check` names its rule.",
                                     .examples =
                                         {
                                             {"List the rules", "drawcost explain"},
                                             {"One rule in full", "drawcost explain needless-highp"},
                                         },
                                     .formats = "text,markdown",
                                     .declare = declare};

}  // namespace drawcost::inline cli
