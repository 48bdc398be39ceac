#include <algorithm>
#include <charconv>
#include <ostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "commands.hpp"
#include "core/names.hpp"

namespace sceneflow::cli {
namespace {

/// CLI11 alone would wrap a negative number around, and read 010 as eight.
template <class Number>
void add_number(CLI::App& command, const char* name, Number& number, std::uint64_t least,
                const char* help) {
  const auto read = [&number, name, least](const std::string& text) {
    std::uint64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop != end || value < least) {
      throw CLI::ValidationError{name, "must be a whole number from " + std::to_string(least)};
    }
    number = value;
  };
  command.add_option_function<std::string>(name, read, help)->type_name("N");
}

void describe_commands(CLI::App& app, Request& request,
                       Exit (*&chosen)(const Request&, const Console&)) {
  const auto add = [&](const char* name, auto function, const char* help) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    command.callback([&chosen, function] { chosen = function; });
    if (function != &check) {
      command.add_option("FLOW", request.flow, "A YAML or SCXML file")->required()->type_name("");
    }
    return command;
  };

  CLI::App& checking = add("check", &check, "Report what is wrong with flows");
  checking.add_option("FLOW", request.flows, "YAML or SCXML files")->required()->type_name("");
  checking.add_flag("--strict", request.strict, "Fail on warnings too");

  CLI::App& drawing = add("draw", &draw, "Draw a flow for Graphviz or Mermaid");
  drawing.add_option("--format", request.format, "dot, unless FILE ends in .mmd")
      ->type_name("dot|mermaid");
  drawing.add_option("-o,--output", request.output, "A .svg or .png goes through Graphviz")
      ->type_name("FILE");

  CLI::App& running = add("run", &run, "Try a flow, step by step");
  running.add_option("STEP", request.steps, "Without steps or a script, a prompt")->type_name("");
  running.add_option("--script", request.script, "Steps to take first")->type_name("FILE");
  running.add_flag("--json", request.json, "Print a line of JSON after the start and each step");
  add_number(running, "--seed", request.seed, 0, "For random transitions (the script's, or 0)");
  running.add_flag("--slow-exits", request.slow_exits, "A via waits for succeed or fail too");
  running.add_flag("--reasons", request.reasons,
                   "Say why each event that nothing takes is ignored");
  running.add_option("--timeline", request.timeline, "Write the run for Perfetto, as JSON")
      ->type_name("FILE");
  running.footer(step_help);

  CLI::App& exploring = add("explore", &explore, "Find what a flow can reach, and where it sticks");
  add_number(exploring, "--runs", request.runs, 1, "How many orders of steps to try");
  add_number(exploring, "--steps", request.depth, 1, "How many steps each of them takes");
  add_number(exploring, "--seed", request.seed, 0, "Picks those orders (0)");
  exploring.add_flag("--fail-anything", request.fail_anything,
                     "Also fail commands that have no fault route");
  exploring.add_flag("--prove", request.prove,
                     "Search all situations, for one from which it cannot end");
  exploring.add_option("--reach", request.reach, "Prove that of a state, in place of the end")
      ->type_name("STATE");
  exploring.add_option("--unless", request.unless, "Ask nothing once this state has been entered")
      ->type_name("STATE")
      ->allow_extra_args(false);
  exploring.add_option("--always", request.always, "Also prove that this holds")
      ->type_name("EXPR")
      ->allow_extra_args(false);
  add_number(exploring, "--limit", request.limit, 1, "The most situations to search (2000000)");

  CLI::App& converting = add("convert", &convert, "Turn YAML into SCXML, or SCXML into YAML");
  converting.add_option("-o,--output", request.output, "Ends in .yaml, .yml or .scxml")
      ->required()
      ->type_name("FILE");
}

Exit parse_and_run(std::vector<std::string> arguments, const Console& console) {
  CLI::App app{"Checks, draws and tries Sceneflow's flow files, with no game code.", "sceneflow"};
  app.set_version_flag("--version", "sceneflow " SCENEFLOW_VERSION);
  app.require_subcommand(0, 1);
  Request request;
  Exit (*chosen)(const Request&, const Console&) = nullptr;
  describe_commands(app, request, chosen);

  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.emplace_back(command->get_name());
  if (!arguments.empty() && !arguments[0].starts_with('-') &&
      std::ranges::find(names, arguments[0]) == names.end()) {
    return console.refuse_call("there is no command " + detail::in_quotes(arguments[0]) +
                               detail::suggestion(arguments[0], names) + " (see --help)");
  }

  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& help) {
    app.exit(help, console.out, console.err);
    return Exit::fine;
  } catch (const CLI::ParseError& error) {
    return console.refuse_call(error.what() + std::string{" (see --help)"});
  }
  if (chosen != nullptr) return chosen(request, console);
  console.err << app.help();
  return Exit::wrong_call;
}

}  // namespace

Exit run_program(std::vector<std::string> arguments, const Console& console) {
  // A write that fails throws, so that no command goes on once its reader has gone.
  std::ostream out{console.out.rdbuf()};
  out.exceptions(std::ios::badbit);
  try {
    const Exit status =
        parse_and_run(std::move(arguments), {console.in, out, console.err, console.interactive});
    // Reading the input or reporting a problem flushes the caller's stream, which fails quietly.
    if (out.flush() && console.out) return status;
  } catch (const std::exception&) {
    if (out) throw;
  }
  console.report(failure("cannot write to standard output"));
  return Exit::problem;
}

}  // namespace sceneflow::cli
