#include <chrono>
#include <ostream>
#include <sstream>

#include "commands.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "flow_file.hpp"
#include "prover/prover.hpp"

namespace sceneflow::cli {
namespace {

using detail::in_quotes;
using detail::Proof;

std::string headline(const Proof& proof, const Request& request) {
  const std::string goal = request.reach ? in_quotes(*request.reach) : "the end";
  const std::string unless =
      request.unless.empty()
          ? ""
          : ", unless it has entered " + detail::join_text(request.unless, " or ", in_quotes);
  switch (proof.verdict) {
    case Proof::Verdict::sound:
      return "Proved for " + counted(proof.situations, "situation") + ": " + goal +
             " can always be reached" + unless + '.';
    case Proof::Verdict::sampled:
      return "Not proved: nothing was found in " + counted(proof.situations, "situation") +
             ", but a timer is suspended while others race, so not every timing was tried.";
    case Proof::Verdict::soft_lock:
      return "Soft lock: " + goal + " cannot be reached " + proof.situation + '.';
    case Proof::Verdict::broken:
      return "Broken: " + in_quotes(proof.detail) + " does not hold " + proof.situation + '.';
    case Proof::Verdict::fault:
      return "Fault: the flow ends " + proof.situation + ": " + proof.detail;
    case Proof::Verdict::undecided:
      break;
  }
  return "Not proved: " + proof.detail + '.';
}

std::string report_of(const Proof& proof, const Request& request) {
  using detail::printable;
  std::string text = printable(headline(proof, request)) + '\n';
  if (proof.verdict == Proof::Verdict::sound) {
    for (const std::string& each : request.always) {
      text += printable(in_quotes(each)) + " always holds.\n";
    }
  } else if (proof.verdict != Proof::Verdict::undecided &&
             proof.verdict != Proof::Verdict::sampled) {
    text += proof.script.empty() ? "That is so from the start.\n"
                                 : "The shortest script that leads there:\n";
    std::istringstream lines{proof.script};
    for (std::string line; std::getline(lines, line);) text += "    " + line + '\n';
  }
  if (!proof.assumptions.empty()) text += "This assumes:\n";
  for (const std::string& each : proof.assumptions) text += "  - " + printable(each) + '\n';
  return text;
}

}  // namespace

Exit prove(const Request& request, const Console& console) {
  using Clock = std::chrono::steady_clock;
  const Result<BareFlow> flow = load_bare_flow(request.flow, detail::Exits::slow);
  if (!console.report(flow)) return Exit::problem;

  detail::ProofSettings settings{.reach = request.reach,
                                 .unless = request.unless,
                                 .always = request.always,
                                 .fail_anything = request.fail_anything};
  settings.limit = request.limit.value_or(settings.limit);
  settings.progress = [&console, last = Clock::now()](
                          std::size_t searched, std::size_t found,
                          detail::FunctionRef<std::string()> growth) mutable {
    if (Clock::now() - last < std::chrono::seconds{1}) return;
    last = Clock::now();
    const std::string grown = detail::printable(growth());
    console.err << "searched " << searched << " of " << found << " situations found so far"
                << (grown.empty() ? "" : ". ") << grown << '\n';
  };
  const Result<Proof> proof = detail::prove(flow.value(), settings);
  if (!console.report(proof)) return Exit::problem;
  console.out << report_of(proof.value(), request);
  if (proof.value().verdict == Proof::Verdict::soft_lock && request.reach) {
    console.err
        << "If the quest has been won or lost on that way, name that state with --unless.\n";
  }
  return proof.value().verdict == Proof::Verdict::sound ? Exit::fine : Exit::problem;
}

}  // namespace sceneflow::cli
