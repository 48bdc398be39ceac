#include "prover/witness.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "explorer/situation.hpp"
#include "introspect/variable_view.hpp"
#include "introspect/view_queries.hpp"
#include "script/known_names.hpp"
#include "script/player.hpp"

namespace sceneflow::detail::proving {
namespace {

constexpr std::uint64_t most_seeds = 4'000'000;

/// "in gather, with herbs = 2, polite = false"
std::string describe_situation(const MachineRef& machine) {
  const FlowView view = inspect(machine);
  std::string text = "in " + join_text(exploring::innermost_states(view), ", ");
  const std::string values = join_text(variables_in(machine), ", ", describe_variable);
  return values.empty() ? text : text + ", with " + values;
}

/// The first seed that draws as the turns did.
std::optional<std::uint64_t> seed_for(std::span<const Turn> turns) {
  std::vector<Answer> draws;
  for (const Turn& turn : turns) {
    std::ranges::copy_if(turn.answers, std::back_inserter(draws),
                         [](const Answer& each) { return each.name.empty(); });
  }
  for (std::uint64_t seed = 0; seed < most_seeds; ++seed) {
    Random random{seed};
    const auto is_drawn = [&](const Answer& draw) {
      const double share = random.unit();
      return share >= draw.value && share < draw.end;
    };
    if (std::ranges::all_of(draws, is_drawn)) return seed;
  }
  return std::nullopt;
}

/// Turns the answers of the game's guards into `set` steps, and joins waits.
class ScriptMaker {
 public:
  explicit ScriptMaker(Stepper& stepper) : stepper_(stepper) {}

  /// It plays the turn, from where the stepper is.
  void add(const Turn& turn) {
    // A `set` step makes the machine ask its `when` rules, so their guards are set after the move.
    const std::vector<std::string_view> polled = polled_guards();
    const std::optional<Step> step = stepper_.replay(turn);
    const auto is_polled = [&](const Answer& answer) {
      return std::ranges::count(polled, answer.name) > 0;
    };
    for (const Answer& answer : turn.answers) {
      if (!is_polled(answer)) set(answer);
    }
    const std::size_t at = script.size();
    for (const Answer& answer : turn.answers) {
      if (is_polled(answer)) set(answer);
    }
    if (!step || (*step == Step{} && script.size() > at)) return;
    if (at == 0 || !join(script[at - 1], *step)) {
      script.insert(script.begin() + std::ptrdiff_t(at), *step);
    }
  }

  Script script;

 private:
  std::vector<std::string_view> polled_guards() {
    if (!stepper_.is_running() || !stepper_.task.survey.asks_the_game) return {};
    KnownNames names;
    for (const CompiledState* state : active_states(inspect(stepper_.load().machine()))) {
      for (const Rule& rule : state->rules(Topic::eventless)) {
        for (const Guard& guard : rule.transition->guards) names.add(guard);
      }
    }
    return names.guards;
  }

  void set(const Answer& answer) {
    if (answer.name.empty() || std::exchange(values_[answer.name], answer.value) == answer.value) {
      return;
    }
    script.push_back(
        {.kind = Step::Kind::set, .name = std::string{answer.name}, .value = answer.value});
  }

  bool join(Step& last, const Step& next) const {
    if (last.kind != Step::Kind::wait || next.kind != Step::Kind::wait) return false;
    if (!stepper_.counts_frames()) {
      last.length += next.length;
    } else if (last.length == next.length) {
      ++last.repeats;
    } else {
      return false;
    }
    return true;
  }

  Stepper& stepper_;
  std::map<std::string_view, double> values_;
};

std::string situation_after(const Script& script, const Flow<NoGame>& flow, std::uint64_t seed) {
  LoneMachine lone{flow, seed};
  ScriptPlayer player{lone.own_loop, lone.state_machine};
  lone.state_machine.start();
  const bool is_played =
      std::ranges::all_of(script, [&](const Step& step) { return bool{player.apply(step)}; });
  return is_played ? describe_situation(lone.state_machine) : std::string{};
}

}  // namespace

void add_witness(Proof& proof, const std::vector<Turn>& turns, Stepper& stepper) {
  ScriptMaker maker{stepper};
  stepper.go_to(Cells(stepper.task.layout.size()));
  for (const Turn& turn : turns) maker.add(turn);
  proof.situation = describe_situation(stepper.last_played());

  const std::optional<std::uint64_t> seed = seed_for(turns);
  proof.script = print_seed(seed.value_or(0));
  if (stepper.task.survey.has_exit_commands) proof.script += "# for run --slow-exits\n";
  if (!seed) {
    proof.script += "# it also takes luck: no seed was found that draws as it needs\n";
  } else if (situation_after(maker.script, stepper.task.flow, *seed) != proof.situation) {
    proof.script +=
        "# run cannot follow this: it needs a guard that changes during a step or the start\n";
  }
  proof.script += print_script(maker.script);
}

}  // namespace sceneflow::detail::proving
