#include "tools/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "estimator/platform/os.h"
#include "estimator/platform/parallel.h"
#include "tools/cli/command.h"

namespace drawcost {
namespace {

class Cli11Options final : public Options {
public:
    explicit Cli11Options(CLI::App& app) : app_(&app) {}

    void flag(const std::string& names, bool& target, const std::string& help) override {
        app_->add_flag(names, target, help);
    }
    void each(const std::string& names, const std::string& value, std::function<void(const std::string&)> accept,
              const std::string& help) override {
        const auto accept_all = [accept = std::move(accept)](const CLI::results_t& items) {
            for (const std::string& item : items) accept(item);
            return true;
        };
        app_->add_option(names, accept_all, help)->type_name(value)->take_all();
    }
    void text(const std::string& names, const std::string& value, std::optional<std::string>& target,
              const std::string& help) override {
        single<std::string>(names, target, help)->type_name(value);
    }
    void integer(const std::string& names, std::optional<int>& target, int least, int most,
                 const std::string& help) override {
        single<int>(names, target, help)->type_name("N")->check(CLI::Range(least, most).description(""));
    }
    void number(const std::string& names, std::optional<double>& target, double least, double most,
                const std::string& help) override {
        const auto within = [=](const std::string& word) {
            double value = 0;
            const bool fits = CLI::detail::lexical_cast(word, value) && value >= least && value <= most;
            return fits ? ""
                        : word + " is not a number from " + CLI::detail::to_string(least) + " to " +
                              CLI::detail::to_string(most);
        };
        single<double>(names, target, help)->type_name("N")->check(within);
    }
    void arguments(const std::string& value, std::vector<std::string>& target, int least, int most,
                   const std::string& help) override {
        // A callback, since CLI11 would split a name such as "[a,b]" on its way into a vector.
        const auto keep = [&target](const CLI::results_t& items) {
            target = items;
            return true;
        };
        app_->add_option(value, keep, help)
            ->expected(1, most)
            ->allow_extra_args(most != 1)
            ->required(least > 0)
            ->type_name("");
    }

private:
    template <class T>
    CLI::Option* single(const std::string& names, std::optional<T>& target, const std::string& help) {
        return app_->add_option_function<T>(names, [&target](const T& value) { target = value; }, help);
    }

    CLI::App* app_;
};

void declare_shared_options(CLI::App& app, const Command& command, Session& session, std::optional<int>& jobs) {
    Cli11Options options(app);
    if (!command.formats.empty()) {
        const std::vector<std::string> formats = CLI::detail::split(std::string(command.formats), ',');
        app.add_option("--format", session.format, "How to print the results")
            ->type_name("")
            ->transform(CLI::IsMember(formats, CLI::ignore_case));
    }
    options.integer("-j,--jobs", jobs, 1, 4096, "Threads to use; one for each core by default");
    options.flag("--no-cache", session.no_cache, "Neither read nor write cached results");
    options.list("--models", "FOLDER", session.model_folders, "Your own GPU and device files");
}

ExitCode parse_and_run(const std::vector<std::string>& words, Session& session) {
    CLI::App app("What shaders, meshes, textures and frames cost on each GPU, from files alone.", "drawcost");
    app.set_version_flag("--version", "drawcost " DRAWCOST_VERSION);
    app.require_subcommand(0, 1);
    std::optional<int> jobs;
    std::vector<std::pair<CLI::App*, Action>> actions;
    for (const Command* command : all_commands()) {
        CLI::App* subcommand = app.add_subcommand(std::string(command->name), std::string(command->summary));
        std::string footer = std::string(command->description) + "\n\nExamples:";
        for (const auto& [purpose, line] : command->examples)
            footer.append("\n  # ").append(purpose).append("\n  ").append(line);
        subcommand->footer(footer);
        Cli11Options options(*subcommand);
        actions.emplace_back(subcommand, command->declare(options));
        declare_shared_options(*subcommand, *command, session, jobs);
    }
    try {
        app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::Success& help_or_version) {
        app.exit(help_or_version, session.out.stream(), session.err.stream());
        return ExitCode::ok;
    } catch (const CLI::ParseError& error) {
        throw InputError({}, std::string(error.what()) + " (see --help)");
    }
    for (const auto& [subcommand, action] : actions) {
        if (!subcommand->parsed()) continue;
        ExitCode code = ExitCode::ok;
        with_jobs(jobs.value_or(0), [&, &run = action] { code = run(session); });
        return code;
    }
    session.err.stream() << app.help();
    return ExitCode::bad_input;
}

}  // namespace

int run_command_line(const std::vector<std::string>& words, const Streams& streams) {
    const bool color = environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
    Session session{.out = {streams.out, color && streams.out_is_terminal},
                    .err = {streams.err, color && streams.err_is_terminal},
                    .show_progress = streams.err_is_terminal};
    try {
        const ExitCode code = parse_and_run(words, session);
        if (!streams.out.flush()) throw InputError({}, "the results could not be written");
        return static_cast<int>(code);
    } catch (const std::exception& error) {
        session.report(InputError({}, error.what()));
        return static_cast<int>(ExitCode::bad_input);
    }
}

}  // namespace drawcost
