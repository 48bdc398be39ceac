#include "dry_run.hpp"

#include <utility>

#include <sceneflow/saves.hpp>

#include "console.hpp"
#include "core/names.hpp"
#include "introspect/trace_text.hpp"
#include "introspect/view_queries.hpp"
#include "script/known_names.hpp"
#include "script/step_targets.hpp"

namespace sceneflow::cli {
namespace {

using detail::Step;

/// Goes on with the value if there is one, and keeps the warnings of both parts.
template <class T, class Use>
Result<void> and_then(const Result<T>& first, const Use& use) {
  return joined(first, first ? use(first.value()) : Result<void>{});
}

}  // namespace

DryRun::DryRun(const BareFlow& flow, detail::Exits exits, std::uint64_t seed)
    : BareMachine(flow, seed),
      Probe(state_machine),
      player_(stepped_loop, state_machine, file_hooks(exits)) {
  state_machine.start();
}

detail::ScriptPlayer::Hooks DryRun::file_hooks(detail::Exits exits) {
  const auto save = [this](const std::string& file) {
    return and_then(state_machine.snapshot(), [&](const Snapshot& snapshot) {
      return save_snapshot(snapshot, detail::text_as_path(file));
    });
  };
  const auto restore = [this](const std::string& file) {
    return and_then(load_snapshot(detail::text_as_path(file)),
                    [&](const Snapshot& snapshot) { return state_machine.restore(snapshot); });
  };
  const auto reload = [this, exits](const std::string& file) {
    return and_then(load_bare_flow(file, exits),
                    [&](const BareFlow& flow) { return state_machine.reload(flow); });
  };
  return {save, restore, reload, [this] { return detail::checkpoint(state_machine); }};
}

StepReport DryRun::take_report(std::string step) {
  report_.step = std::move(step);
  report_.time = stepped_loop.now();
  for (const std::string_view state : state_machine.active()) report_.active.emplace_back(state);
  report_.variables = detail::variables_in(state_machine);
  report_.has_new_values = std::exchange(reported_, report_.variables) != report_.variables;
  report_.status = state_machine.status();
  if (const Outcome* outcome = state_machine.outcome()) report_.reason = outcome->reason();
  report_.paused = state_machine.paused() && !state_machine.finished();
  return std::exchange(report_, {});
}

std::vector<DryRun::Option> DryRun::options() const {
  using enum Step::Kind;
  std::vector<Option> options;
  if (state_machine.finished()) return options;
  if (player_.is_pausing()) return {{{.kind = resume}}};

  for (Choice& choice : state_machine.choices()) {
    options.push_back({{.kind = send, .name = choice.event}, std::move(choice.targets)});
  }
  for (const std::string& target : player_.targets()) {
    options.push_back({{.kind = succeed, .name = target}});
    options.push_back({{.kind = fail, .name = target}});
  }
  for (const detail::CompiledState* state : active_states(detail::inspect(state_machine))) {
    if (state->command == nullptr || !state->command->script) continue;
    Step step{.kind = skip, .name = std::string{state->name}};
    if (detail::skip_target(state_machine, step.name).status() != RunStatus::running) continue;
    options.push_back({std::move(step)});
  }
  if (const std::optional<Duration> deadline = stepped_loop.next_deadline()) {
    options.push_back({{.kind = wait, .length = *deadline - stepped_loop.now()}});
  }
  add_settings(options);
  return options;
}

/// Offers to flip each guard and score that an active state asks.
void DryRun::add_settings(std::vector<Option>& options) const {
  detail::KnownNames names;
  for (const detail::CompiledState* state : active_states(detail::inspect(state_machine))) {
    names.add(*state->model);
  }
  for (const auto* list : {&names.guards, &names.scores}) {
    for (const std::string_view name : *list) {
      const double* const fixed = detail::fixed_value(state_machine, name);
      const double value = fixed != nullptr && *fixed != 0 ? 0 : list == &names.guards ? 1 : 0.5;
      options.push_back({{.kind = Step::Kind::set, .name = std::string{name}, .value = value}});
    }
  }
}

void DryRun::log(const char* what, std::string_view name) {
  report_.log.push_back(what + (' ' + std::string{name}));
}

void DryRun::on_delivered(const detail::Chart& chart, const Event& event, Delivery how) {
  if (is_inner(chart) || how == Delivery::handled || event.name().starts_with("done.")) return;
  const std::string name = detail::in_quotes(event.name());
  if (how == Delivery::queued) {
    report_.notes.push_back(name + " is deferred");
    return;
  }
  const detail::KnownNames names = detail::names_in(state_machine);
  const bool is_known = std::ranges::find(names.events, event.name()) != names.events.end();
  report_.notes.push_back("nothing takes " + name +
                          (is_known ? "" : detail::suggestion(event.name(), names.events)));
}

void DryRun::on_state(const detail::Chart& /*chart*/, const detail::CompiledState& state,
                      detail::Moment moment) {
  if (!state.name.empty()) report_.log.push_back(describe_moment(moment, state.name));
}

void DryRun::on_action(const detail::Chart& /*chart*/, const detail::Action& action) {
  if (action.kind == detail::Action::Kind::call) {
    log("do", action.callback.name);
  } else {
    report_.notes.push_back("log " + action.id + (action.id.empty() ? "" : ": ") + action.text);
  }
}

void DryRun::on_command_started(const detail::CommandNode& command) {
  log("start", name_of(command));
}
void DryRun::on_command_stopped(const detail::CommandNode& command) {
  log("stop", name_of(command));
}

}  // namespace sceneflow::cli
