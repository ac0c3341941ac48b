#include "tools/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "base/files/disk.h"
#include "base/process/os.h"
#include "base/process/parallel.h"
#include "project/files/digest.h"
#include "tools/cli/completion/completion.h"
#include "tools/cli/manual/manual.h"
#include "tools/cli/options/path_arguments.h"
#include "tools/cli/options/shared_options.h"
#include "tools/cli/output/progress.h"

namespace drawcost::inline cli {

/// One line for each, from tools/cmake/library_versions.cmake.
std::string_view library_versions();

namespace {

class Cli11Options final : public Options {
public:
    explicit Cli11Options(CLI::App& app) : app_(&app) {}

    void flag(const std::string& names, bool& target, const std::string& help) override {
        app_->add_flag(names, target, help);
    }
    void each(const std::string& names, const std::string& value, std::function<void(const std::string&)> accept,
              const std::string& help) override {
        const auto accept_all = [accept = std::move(accept),
                                 is_path = is_path_placeholder(value)](const CLI::results_t& items) {
            for (const std::string& item : items) accept(is_path ? path_from_user(item) : item);
            return true;
        };
        app_->add_option(names, accept_all, help)->type_name(value)->take_all();
    }
    void text(const std::string& names, const std::string& value, std::optional<std::string>& target,
              const std::string& help) override {
        const auto keep = [&target, is_path = is_path_placeholder(value)](const std::string& item) {
            target = is_path ? path_from_user(item) : item;
        };
        app_->add_option_function<std::string>(names, keep, help)->type_name(value);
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
        const auto keep = [&target, value, most](const CLI::results_t& items) {
            target = is_path_placeholder(value) ? path_arguments(items) : items;
            if (most > 0 && std::cmp_greater(target.size(), most))
                throw InputError({items.front()}, "fits several names; give one " + value);
            return true;
        };
        app_->add_option(value.substr(0, value.find(' ')), keep, help)  // CLI11 2.4 takes no name with a space.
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

ExitCode run_command(const Command& command, std::span<const std::string> words, Session& session) {
    CLI::App app;
    app.allow_windows_style_options(false);  // There "/art" is a path too.
    Cli11Options options(app);
    const Action action = command.declare(options);
    std::optional<int> jobs;
    declare_shared_options(options, command, session, jobs);
    try {
        app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        write_help(command, session.out.stream());
        return ExitCode::ok;
    } catch (const CLI::ParseError& error) {
        throw InputError({}, std::string(error.what()) + " (see --help)");
    }
    if (command.keeps_freed_memory) keep_freed_memory();
    ExitCode code = ExitCode::ok;
    with_jobs(jobs.value_or(0), [&] { code = action(session); });
    return code;
}

ExitCode parse_and_run(std::span<const std::string> words, Session& session) {
    if (words.empty()) {
        write_help(session.err.stream());
        return ExitCode::bad_input;
    }
    const std::string& first = words.front();
    if (first == "--version") {
        session.out.stream() << "drawcost " << drawcost_version() << "\nbuilt with:\n" << library_versions();
        return ExitCode::ok;
    }
    if (first == "__complete") {
        write_completions(words.subspan(1), session.out.stream());
        return ExitCode::ok;
    }
    if (first == "--help" || first == "-h") return run_command(find_command("help"), words.subspan(1), session);
    if (first.starts_with('-')) throw InputError({}, "name a command before '" + first + "' (see --help)");
    return run_command(find_command(first), words.subspan(1), session);
}

}  // namespace

int run_command_line(const std::vector<std::string>& words, const Streams& streams) {
    const bool color = environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
    Session session{.out = {streams.out, color && streams.out_is_terminal},
                    .err = {streams.err, color && streams.err_is_terminal}};
    std::optional<ProgressLine> progress;
    if (streams.err_is_terminal)
        session.show_progress = [&line = progress.emplace(streams.out, streams.err)](std::string text) {
            line.show(std::move(text));
        };
    try {
        const ExitCode code = parse_and_run(words, session);
        if (streams.out.rdbuf()->pubsync() != 0 || !streams.out)
            throw InputError({}, "the results could not be written");
        return static_cast<int>(code);
    } catch (const std::exception& error) {
        session.report(InputError({}, error.what()));
        return static_cast<int>(ExitCode::bad_input);
    }
}

}  // namespace drawcost::inline cli
