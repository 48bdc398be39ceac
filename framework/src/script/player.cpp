#include "script/player.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "core/text.hpp"
#include "introspect/explanation.hpp"
#include "introspect/variable_view.hpp"
#include "introspect/view_queries.hpp"
#include "machine/machine.hpp"
#include "machine/paths.hpp"
#include "persist/save.hpp"
#include "script/known_names.hpp"
#include "script/step_targets.hpp"

namespace sceneflow::detail {
namespace {

std::string describe_location(const MachineRef& machine) {
  const std::string text = join_text(machine.active(), ", ", in_quotes);
  if (text.empty()) {
    return machine.status() == RunStatus::running ? "no state of the flow is active"
                                                  : "the flow has not started";
  }
  return (machine.finished() ? "the flow ended in " : "the flow is in ") + text;
}

std::vector<std::string> list_variables(const MachineRef& machine) {
  std::vector<std::string> lines;
  for (const VariableView& each : variables_in(machine)) lines.push_back(describe_variable(each));
  if (lines.empty()) lines.emplace_back("the flow has no variables");
  return lines;
}

/// Lets the command of a script's running line succeed. To end all of the script would drop what
/// its later lines do.
std::string end_line(const StepTarget& script) {
  for (const CommandView* command : subcommands_of(*script.command)) {
    if (!command->running) continue;
    force_outcome(*command->node, success());
    return {};
  }
  return "the script of " + in_quotes(script.name) + " runs no command now, but waits for " +
         describe_waits(*script.command) + "; " + in_quotes("succeed " + script.full_name) +
         " drops the rest of it";
}

/// Problems without a place of their own get the step's.
Result<void> placed_at(const Step& step, const Result<void>& result) {
  std::vector<Problem> findings = findings_in(result);
  for (Problem& finding : findings) {
    if (finding.file.empty()) finding = problem_at(step.place, finding.severity, finding.message);
  }
  return Result<void>{std::move(findings)};
}

Result<void> failed_if(const Step& step, std::string mistake) {
  return mistake.empty() ? Result<void>{} : failure(std::move(mistake), step.place);
}

Result<void> missing_hook(const Step& step) {
  return failure(in_quotes(print_step(step)) + " cannot be played here", step.place);
}

Result<void> call_hook(const Step& step, const ScriptPlayer::Hooks::Hook& hook) {
  return hook ? placed_at(step, hook(step.name)) : missing_hook(step);
}

}  // namespace

ScriptPlayer::ScriptPlayer(Loop& loop, MachineRef machine, Hooks hooks)
    : loop_(loop),
      machine_(std::move(machine)),
      hooks_(std::move(hooks)),
      seed_(Access::impl(generator_of(machine_))) {}

ScriptPlayer::ScriptPlayer(Loop& loop, MachineRef machine)
    : ScriptPlayer(loop, std::move(machine), {}) {}

Result<void> ScriptPlayer::use_seed(std::uint64_t seed) {
  if (seed == seed_) return {};
  Random& generator = generator_of(machine_);
  if (Access::impl(generator) != seed_) {
    return failure("the script needs the seed " + std::to_string(seed) +
                   ", but the machine has already drawn numbers with the seed " +
                   std::to_string(seed_));
  }
  generator = Random{seed_ = seed};
  return {};
}

Result<void> ScriptPlayer::apply(const Step& step) {
  using enum Step::Kind;
  const bool over = machine_.finished();
  switch (step.kind) {
    case send:
      return failed_if(step, over ? "" : send_event(step));
    case wait:
      return failed_if(step, pass_time(step));
    case succeed:
    case fail:
      return failed_if(step, over ? "" : end_command(step));
    case set:
      return failed_if(step, over ? "" : set_value(step));
    case skip:
      return failed_if(step, over ? "" : skip_state(step));
    case checkpoint:
      if (over) break;
      if (is_pausing()) {
        return failed_if(step, "a restore waits for the end of a pause; resume first");
      }
      return hooks_.checkpoint ? placed_at(step, hooks_.checkpoint()) : missing_hook(step);
    case pause:
      if (!over) pauses_.push_back(machine_.pause());
      break;
    case resume:
      if (pauses_.empty()) return failed_if(step, over ? "" : "there is no pause to end");
      pauses_.pop_back();
      break;
    case stop:
      machine_.stop();
      break;
    case expect:
      return failed_if(step, check_states(step));
    case why:
    case vars:
      if (!hooks_.answer) return call_hook(step, {});
      if (step.kind == why) return failed_if(step, explain_event(step));
      hooks_.answer(list_variables(machine_));
      break;
    case save:
      return call_hook(step, hooks_.save);
    case restore:
      return call_hook(step, hooks_.restore);
    case reload:
      return call_hook(step, hooks_.reload);
  }
  return {};
}

std::vector<std::string> ScriptPlayer::targets() const {
  const FlowView view = inspect(machine_);
  std::vector<std::string> found;
  for (StepTarget& target : step_targets(view)) found.push_back(std::move(target.name));
  return found;
}

std::string ScriptPlayer::make_event(const Step& step, std::optional<Event>& event) const {
  event.emplace(step.name);
  if (step.text) {
    const auto added = std::ranges::find(kinds_, step.name, &EventKind::name);
    const EventKind* kind = added != kinds_.end() ? *added : find_event_kind(machine_, step.name);
    if (kind != nullptr && kind->from_text == nullptr && !kind->empty) {
      return "the type of the event " + in_quotes(step.name) +
             " has no from_text, and no sample stands for this step";
    }
    const bool is_typed = kind != nullptr && kind->from_text != nullptr;
    event = is_typed ? kind->from_text(*step.text)
                     : untyped_event(step.name, *step.text, names_in(machine_));
    if (!event) {
      return in_quotes(*step.text) + " is no payload of the event " + in_quotes(step.name);
    }
  }
  return {};
}

std::string ScriptPlayer::send_event(const Step& step) {
  std::optional<Event> event;
  if (std::string mistake = make_event(step, event); !event || !mistake.empty()) return mistake;
  if (machine_.send(*event) != Delivery::refused) return {};
  return "the event was refused: the flow has not started, or its queue is full";
}

std::string ScriptPlayer::explain_event(const Step& step) const {
  std::optional<Event> event;
  if (std::string mistake = make_event(step, event); !event || !mistake.empty()) return mistake;
  const Explanation said = explanation_of(machine_, *event);
  std::vector<std::string> lines{said.headline};
  for (const std::string& reason : said.reasons) lines.push_back("  " + reason);
  hooks_.answer(std::move(lines));
  return {};
}

std::string ScriptPlayer::pass_time(const Step& step) {
  if (step.length > (longest_saved_time - loop_.now()) / std::max(step.repeats, 1U)) {
    return "this wait would take the clock past 100 years";
  }
  for (std::uint32_t i = 0; i < step.repeats; ++i) loop_.advance(step.length);
  return {};
}

std::string ScriptPlayer::end_command(const Step& step) {
  if (step.kind == Step::Kind::succeed) {
    const FlowView view = inspect(machine_);
    if (const auto script = script_of_state(view, step.name)) return end_line(*script);
  }
  const Outcome outcome = step.kind == Step::Kind::succeed
                              ? success()
                              : fault(step.text.value_or("failed by a script"));
  return end_target(machine_, step.name, outcome) ? "" : no_target(step);
}

/// A state may have no command left to skip, and the skip of a suspended one waits for it.
std::string ScriptPlayer::skip_state(const Step& step) {
  if (locate_state(chart_of(machine_), step.name) &&
      (machine_.is_in(step.name) || machine_.is_suspended(step.name))) {
    machine_.skip(step.name);
    return {};
  }
  const Handle command = skip_target(machine_, step.name);
  if (command.status() != RunStatus::running) {
    return is_active(inspect(machine_), step.name) ? "" : no_target(step);
  }
  command.skip();
  return {};
}

std::string ScriptPlayer::no_target(const Step& step) const {
  std::vector<std::string_view> known = names_in(machine_).states;
  if (std::ranges::find(known, step.name) != known.end()) {
    return in_quotes(step.name) + " is not active; " + describe_location(machine_);
  }
  const std::vector<std::string> running = targets();
  known.insert(known.end(), running.begin(), running.end());
  return "there is no state or running command " + in_quotes(step.name) +
         suggestion(step.name, known);
}

std::string ScriptPlayer::set_value(const Step& step) {
  KnownNames names = names_in(machine_);
  std::vector<std::string_view> known = std::move(names.guards);
  known.insert(known.end(), names.scores.begin(), names.scores.end());
  if (std::ranges::find(known, step.name) == known.end()) {
    const std::vector<VariableView> variables = variables_in(machine_);
    const bool is_variable = std::ranges::count(variables, step.name, &VariableView::path) > 0;
    if (is_variable || step.name.find('/') != std::string::npos) {
      return set_variable_from_text(machine_, step.name, value_text_of(step));
    }
    for (const VariableView& variable : variables) known.push_back(variable.path);
    return std::string{variables.empty() ? "there is no " : "there is no variable, "} +
           "guard or score " + in_quotes(step.name) + suggestion(step.name, known);
  }
  if (const std::string text = value_text_of(step); !parse_bool(text) && !parse_number(text)) {
    return "a guard or score is true, false or a number such as 0.7, not " + in_quotes(text);
  }
  fix_value(machine_, step.name, step.value);
  return {};
}

std::string ScriptPlayer::check_states(const Step& step) const {
  const FlowView view = inspect(machine_);
  for (const std::string& state : step.states) {
    if (is_active(view, state)) continue;
    if (state.find('/') != std::string::npos) {
      const Result<StatePlace> place = locate_state(chart_of(machine_), state);
      if (place && place.value().is_active) continue;
      if (!place && !unknown_state(machine_, state).empty()) {
        return place.problems().front().message;
      }
    } else if (std::string unknown = unknown_state(machine_, state); !unknown.empty()) {
      return unknown;
    }
    return "expected " + in_quotes(state) + ", but " + describe_location(machine_);
  }
  return {};
}

Result<void> checkpoint(MachineBase& machine) {
  const Result<Snapshot> snapshot = machine.snapshot();
  return joined(snapshot, snapshot ? machine.restore(snapshot.value()) : Result<void>{});
}

}  // namespace sceneflow::detail
