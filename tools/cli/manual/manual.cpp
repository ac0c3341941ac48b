#include "tools/cli/manual/manual.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/text/names.h"
#include "tools/cli/options/shared_options.h"

namespace drawcost::inline cli {
namespace {

/// Notes what is declared, and parses nothing.
class NotedOptions final : public Options {
public:
    void flag(const std::string& names, bool& /*target*/, const std::string& help) override { note(names, "", help); }
    void each(const std::string& names, const std::string& value, std::function<void(const std::string&)> /*accept*/,
              const std::string& help) override {
        note(names, value, help);
    }
    void text(const std::string& names, const std::string& value, std::optional<std::string>& /*target*/,
              const std::string& help) override {
        note(names, value, help);
    }
    void integer(const std::string& names, std::optional<int>& /*target*/, int /*least*/, int /*most*/,
                 const std::string& help) override {
        note(names, "N", help);
    }
    void number(const std::string& names, std::optional<double>& /*target*/, double /*least*/, double /*most*/,
                const std::string& help) override {
        note(names, "N", help);
    }
    void arguments(const std::string& value, std::vector<std::string>& /*target*/, int least, int most,
                   const std::string& help) override {
        const std::string repeated = most == 1 ? value : value + "...";
        usage = least > 0 ? repeated : '[' + repeated + ']';
        entries.insert(entries.begin(), {.term = value, .meaning = help, .value = value, .repeats = most != 1});
    }

    std::string usage;
    std::vector<ManualEntry> entries;

private:
    void note(std::string term, const std::string& value, const std::string& help) {
        const std::vector<std::string_view> names = split(term, ',');
        ManualEntry entry{.meaning = help, .names = {names.begin(), names.end()}, .value = value};
        if (const std::size_t comma = term.find(','); comma != std::string::npos)
            term = term.substr(0, comma) + ", " + term.substr(comma + 1);
        entry.term = value.empty() ? term : term + ' ' + value;
        entries.push_back(std::move(entry));
    }
};

}  // namespace

const Command& find_command(std::string_view name) {
    std::vector<std::string_view> names(all_commands().size());
    std::ranges::transform(all_commands(), names.begin(), &Command::name);
    return *all_commands()[index_of_name("command", name, names)];
}

CommandManual manual_of(const Command& command) {
    NotedOptions own;
    command.declare(own);
    NotedOptions shared;
    std::ostringstream unused;
    Session session{.out = {unused, false}, .err = {unused, false}};
    std::optional<int> jobs;
    declare_shared_options(shared, command, session, jobs);
    if (!command.formats.empty()) {  // Its choices are the command's own.
        own.entries.push_back(shared.entries.front());
        shared.entries.erase(shared.entries.begin());
    }
    return {fmt::format("drawcost {} {} [OPTION...]", command.name, own.usage), own.entries, shared.entries};
}

ProgramManual program_manual() {
    return {
        .summary = "what shaders, meshes, textures and frames cost on each GPU, from files alone",
        .description =
            "With no --gpu or --device, the tiers of the nearest drawcost.toml apply, or else built-in low, "
            "mid and high phones. A folder stands for the files below it. An option that repeats takes one "
            "value each time, and -- ends the options. Results go to standard output, and errors to standard error.",
        .examples = {{"What a shader costs on one GPU", "drawcost shader shaders/lit.frag --gpu mali-g78"},
                     {"Whether a scene fits a phone", "drawcost frame scenes/courtyard.gltf --device pixel-6"},
                     {"Hold the project in this folder to its budgets", "drawcost check"},
                     {"A command's options and examples", "drawcost frame --help"}},
        .options = {{"-h, --help", "Describe the program, or the command that it follows"},
                    {"--version", "Print the version, and then those of the libraries that it was built with"}},
        .exit_codes = {{"0", "Fine"},
                       {"1", "check or merge has a finding of severity error"},
                       {"2", "Bad usage, an input that could not be read, or an output that could not be written"}},
        .environment = {{"DRAWCOST_CACHE_DIR",
                         "Where results are kept; $XDG_CACHE_HOME/drawcost or ~/.cache/drawcost by default"},
                        {"UNITY_PATH",
                         "A Unity editor whose shader headers to read, when Unity Hub did not install it"},
                        {"DRAWCOST_ALLOW_FOLDERS", "More folders for --allow-folder, separated as in PATH"},
                        {"NO_COLOR", "When not empty, text has no colour on a terminal either"}},
        .files = {{"drawcost.toml", "A project's tiers, budgets and settings, in an input's folder or above it"},
                  {"drawcost-baseline.json", "The costs and findings that the project accepts, beside drawcost.toml"}}};
}

}  // namespace drawcost::inline cli
