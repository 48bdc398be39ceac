#include <chrono>
#include <ostream>
#include <sstream>

#include "commands.hpp"
#include "core/utf8.hpp"
#include "explorer/explorer.hpp"
#include "flow_file.hpp"

namespace sceneflow::cli {
namespace {

detail::ExplorerSettings settings_for(const BareFlow& flow, const Request& request) {
  detail::ExplorerSettings settings{flow};
  settings.make_controller = [] { return std::make_shared<detail::NoGame>(); };
  settings.vary_guards = true;
  settings.succeed_commands = true;
  settings.fail_anything = request.fail_anything;
  settings.machine.seed = request.seed.value_or(0);
  settings.runs = request.runs.value_or(settings.runs);
  settings.steps = request.depth.value_or(settings.steps);
  return settings;
}

/// Says how far the work has come, every two seconds.
class ProgressLines {
 public:
  explicit ProgressLines(std::ostream& out) : out_(out) {}

  void operator()(const detail::SearchProgress& now) {
    if (Clock::now() - last_ < std::chrono::seconds{2}) return;
    last_ = Clock::now();
    out_ << "run " << now.runs_done << " of " << now.runs << ": " << now.states_covered << " of "
         << now.states << " states, " << now.transitions_covered << " of " << now.transitions
         << " transitions\n";
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::ostream& out_;
  Clock::time_point last_ = Clock::now();
};

/// A script is printable as it is, and may be long, so it is written in one piece.
void print_route(std::ostream& out, const detail::FoundRoute& route) {
  const auto& [state, script] = route;
  const char* const remark = !script ? " not reached" : script->empty() ? " at the start" : "";
  std::string text = detail::printable(state) + ':' + remark + '\n';
  for (std::string_view rest = script ? *script : std::string_view{}; !rest.empty();) {
    const std::size_t length = rest.find('\n') + 1;
    text.append("    ").append(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  out << text;
}

void print_findings(std::ostream& out, const testing::Report& report) {
  std::stringstream lines;
  lines << '\n' << report;
  for (std::string line; std::getline(lines, line);) out << detail::printable(line) << '\n';
}

}  // namespace

Exit explore(const Request& request, const Console& console) {
  if (request.prove || request.reach || !request.unless.empty() || !request.always.empty() ||
      request.limit) {
    if (!request.runs && !request.depth && !request.seed) return prove(request, console);
    return console.refuse_call(
        "a proof tries everything, so it takes no --runs, --steps or --seed");
  }
  const Result<BareFlow> flow = load_bare_flow(request.flow);
  if (!console.report(flow)) return Exit::problem;
  const testing::Report report = detail::explore_flow(
      settings_for(flow.value(), request), ProgressLines{console.err},
      [&](const detail::FoundRoute& route) { print_route(console.out, route); });
  print_findings(console.out, report);
  return report.ok() ? Exit::fine : Exit::problem;
}

}  // namespace sceneflow::cli
