#include <algorithm>
#include <ostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "commands.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace sceneflow::cli {
namespace {

/// CLI11 alone would wrap a negative number around, and read 010 as eight.
template <class Number>
void add_number(CLI::App& command, const char* name, Number& number, std::uint64_t least,
                const char* help) {
  const auto read = [&number, name, least](const std::string& text) {
    std::uint64_t value = 0;
    if (!detail::read_digits(text, value) || value < least) {
      throw CLI::ValidationError{name, "must be a whole number from " + std::to_string(least)};
    }
    number = value;
  };
  command.add_option_function<std::string>(name, read, help)->type_name("N");
}

void add_check_options(CLI::App& command, Request& request) {
  command.add_option("FLOW", request.flows, "YAML or SCXML files")->required()->type_name("");
  command.add_flag("--strict", request.strict, "Fail on warnings too");
}

void add_draw_options(CLI::App& command, Request& request) {
  command.add_option("--format", request.format, "dot, unless FILE ends in .mmd")
      ->type_name("dot|mermaid");
  command.add_option("-o,--output", request.output, "A .svg or .png goes through Graphviz")
      ->type_name("FILE");
}

void add_run_options(CLI::App& command, Request& request) {
  command.add_option("STEP", request.steps, "Without steps or a script, a prompt")->type_name("");
  command.add_option("--script", request.script, "Steps to take first")->type_name("FILE");
  command.add_flag("--json", request.json, "Print a line of JSON after the start and each step");
  add_number(command, "--seed", request.seed, 0, "For random transitions (the script's, or 0)");
  command.add_flag("--slow-exits", request.slow_exits, "A via waits for succeed or fail too");
  command.add_flag("--reasons", request.reasons,
                   "Say why each event that nothing takes is ignored");
  command.add_option("--timeline", request.timeline, "Write the run for Perfetto, as JSON")
      ->type_name("FILE");
  command.footer(step_help);
}

void add_explore_options(CLI::App& command, Request& request) {
  add_number(command, "--runs", request.runs, 1, "How many orders of steps to try");
  add_number(command, "--steps", request.depth, 1, "How many steps each of them takes");
  add_number(command, "--seed", request.seed, 0, "Picks those orders (0)");
  command.add_flag("--fail-anything", request.fail_anything,
                   "Also fail commands that have no fault route");
  command.add_flag("--prove", request.prove,
                   "Search all situations, for one from which it cannot end");
  command.add_option("--reach", request.reach, "Prove that of a state, in place of the end")
      ->type_name("STATE");
  command.add_option("--unless", request.unless, "Count no lock once this state has been entered")
      ->type_name("STATE")
      ->allow_extra_args(false);
  command.add_option("--always", request.always, "Also prove that this holds")
      ->type_name("EXPR")
      ->allow_extra_args(false);
  add_number(command, "--limit", request.limit, 1, "The most situations to search (2000000)");
}

void add_convert_options(CLI::App& command, Request& request) {
  command.add_option("-o,--output", request.output, "Ends in .yaml, .yml or .scxml")
      ->required()
      ->type_name("FILE");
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

  add_check_options(add("check", &check, "Report what is wrong with flows"), request);
  add_draw_options(add("draw", &draw, "Draw a flow for Graphviz or Mermaid"), request);
  add_run_options(add("run", &run, "Try a flow, step by step"), request);
  add_explore_options(add("explore", &explore, "Find what a flow can reach, and where it sticks"),
                      request);
  add_convert_options(add("convert", &convert, "Turn YAML into SCXML, or SCXML into YAML"),
                      request);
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
