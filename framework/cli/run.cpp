#include <algorithm>
#include <istream>
#include <ostream>

#include "commands.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "dry_run.hpp"
#include "files/io/limits.hpp"
#include "files/io/replace_file.hpp"

namespace sceneflow::cli {
namespace {

using detail::Script;
using detail::Step;
using detail::trimmed;

/// The user's own spelling, unless that may hold a comment.
std::string as_typed(const Step& step) {
  const std::string_view line = step.place.source ? step.place.source->line(step.place.line) : "#";
  return line.find('#') == std::string_view::npos ? std::string{trimmed(line)} : print_step(step);
}

Result<std::string> read_script(const std::string& path) {
  Result<std::string> bytes = detail::read_file(detail::text_as_path(path));
  if (!bytes) return bytes;
  if (bytes.value().size() > detail::largest_file) {
    return Result<std::string>{
        failure("the script is past the limit of 16 MiB", detail::place_of_file(path))};
  }
  try {
    return std::string{detail::decode_text(bytes.value(), path)->text()};
  } catch (const detail::Unreadable& unreadable) {
    return Result<std::string>{failure(unreadable.message, unreadable.place)};
  }
}

struct GivenSteps {
  Script script;
  std::optional<std::uint64_t> seed;
};

/// The script's steps, then the arguments'. An argument's problems have its number as their line.
Result<GivenSteps> steps_of(const Request& request) {
  std::string lines;
  for (const std::string& step : request.steps) lines += step + '\n';
  const Result<Script> rest = detail::parse_script(lines, "<steps>");
  const Result<std::string> text = request.script ? read_script(*request.script) : std::string{};
  if (!text) return Result<GivenSteps>{joined(text, rest)};
  Result<Script> first = detail::parse_script(text.value(), request.script.value_or(""));
  if (!first || !rest) return Result<GivenSteps>{joined(first, rest)};
  Script script = std::move(first).value();
  script.insert(script.end(), rest.value().begin(), rest.value().end());
  return GivenSteps{std::move(script), detail::parse_seed(text.value() + '\n' + lines)};
}

/// Plays steps and prints what each did, in JSON or for a person.
class Runner {
 public:
  Runner(const BareFlow& flow, const Request& request, std::optional<std::uint64_t> seed,
         const Console& console)
      : run_(flow, {detail::Exits{request.slow_exits}, seed.value_or(0), request.reasons,
                    request.timeline.has_value()}),
        console_(console),
        json_(request.json),
        with_reasons_(request.reasons),
        takes_a_seed_(!seed) {
    print_report("start", true);
  }

  [[nodiscard]] std::string timeline() const { return run_.timeline(); }

  bool play(const Script& script, bool echo) {
    return std::ranges::all_of(script, [&](const Step& step) {
      takes_a_seed_ = false;
      if (!console_.report(run_.take(step))) return false;
      print_report(as_typed(step), echo);
      return true;
    });
  }

  /// Goes on after a mistake, which fails the run only if the input is not a terminal.
  bool prompt() {
    if (!json_) console_.out << "Type a step or its number, help, or quit.\n";
    bool all_succeeded = true;
    bool shows_options = true;
    for (std::string line;;) {
      if (!json_ && shows_options) show_options();
      if (!json_ && console_.interactive) console_.out << "> ";
      console_.out.flush();
      if (!std::getline(console_.in, line)) break;
      const std::string_view typed = trimmed(line);
      if (typed == "quit" || typed == "exit") break;
      if (!json_ && (typed == "help" || typed == "?")) {
        console_.out << step_help << '\n';
        shows_options = true;
        continue;
      }
      was_answered_ = false;
      const bool succeeded = play_line(typed);
      if (!succeeded && !console_.err) return false;  // nobody can learn of the mistake
      all_succeeded = all_succeeded && succeeded;
      shows_options = succeeded && !was_answered_;
    }
    return all_succeeded || console_.interactive;
  }

 private:
  void print_report(std::string step, bool echo) {
    const StepReport report = run_.take_report(std::move(step));
    was_answered_ = !report.answer.empty();
    if (!json_ && echo) console_.out << detail::printable(report.step) << '\n';
    console_.out << (json_ ? as_json(report, with_reasons_) : as_lines(report)) << std::flush;
  }

  void show_options() {
    options_ = run_.options();
    std::size_t number = 0;
    for (const auto& [step, targets] : options_) {
      ++number;
      console_.out << (number < 10 ? "    " : "   ") << number << ") " << print_step(step)
                   << (targets.empty() ? "" : " -> " + printable_list(targets)) << '\n';
    }
    if (const std::vector<std::string> own = run_.own_events(); !own.empty()) {
      console_.out << "  (sent by the flow itself: " << printable_list(own) << ")\n";
    } else if (number == 0) {
      console_.out << "  Nothing more can happen.\n";
    }
  }

  bool play_line(std::string_view line) {
    if (const auto seed = takes_a_seed_ ? detail::parse_seed(line) : std::nullopt) {
      takes_a_seed_ = false;
      return console_.report(run_.use_seed(*seed));
    }
    if (json_ || line.empty() || line.find_first_not_of("0123456789") != line.npos) {
      const Result<Script> script = detail::parse_script(line, "<prompt>");
      return console_.report(script) && play(script.value(), !console_.interactive);
    }
    std::size_t number = 0;
    if (detail::read_digits(line, number) && number >= 1 && number <= options_.size()) {
      return play({options_[number - 1].step}, true);
    }
    return console_.report(failure("no step has the number " + std::string{line}));
  }

  DryRun run_;
  const Console& console_;
  bool json_;
  bool with_reasons_;
  bool takes_a_seed_;  // from a comment at the prompt: none was given, and no step was taken
  bool was_answered_ = false;  // the last step only asked, so the options stay
  std::vector<DryRun::Option> options_;
};

}  // namespace

Exit run(const Request& request, const Console& console) {
  if (request.timeline && would_replace_input(request, *request.timeline)) {
    return console.refuse_call("the timeline must not take the place of a flow or a script");
  }
  const Result<BareFlow> flow = load_bare_flow(request.flow, detail::Exits{request.slow_exits});
  const Result<GivenSteps> given = steps_of(request);
  console.report(flow);
  console.report(given);
  const auto is_one_word = [](const std::string& step) {
    return step.find(' ') == std::string::npos;
  };
  const bool looks_split =
      request.steps.size() > 1 && std::ranges::all_of(request.steps, is_one_word);
  if (!given && !request.script && looks_split) {
    console.err << "note: each step is one argument, so quote it, as in \"send pause\"\n";
  }
  if (!flow || !given) return Exit::problem;

  const auto& [script, seed] = given.value();
  Runner runner{flow.value(), request, request.seed ? request.seed : seed, console};
  const bool has_steps = request.script || !request.steps.empty();
  const bool went_well = has_steps ? runner.play(script, true) : runner.prompt();
  // A run that has gone wrong is the one whose timeline is wanted most.
  const bool is_written =
      !request.timeline || console.report(detail::replace_file(
                               detail::text_as_path(*request.timeline), runner.timeline()));
  return went_well && is_written ? Exit::fine : Exit::problem;
}

}  // namespace sceneflow::cli
