#include "dry_run.hpp"

#include <set>
#include <utility>

#include <sceneflow/saves.hpp>

#include "console.hpp"
#include "core/duration_text.hpp"
#include "core/event_data.hpp"
#include "core/names.hpp"
#include "flow/phrases.hpp"
#include "flow/walk.hpp"
#include "introspect/explanation.hpp"
#include "introspect/rehearsal.hpp"
#include "introspect/trace_text.hpp"
#include "introspect/view_queries.hpp"
#include "machine/reception.hpp"
#include "machine/variables.hpp"
#include "quest/commands.hpp"
#include "script/known_names.hpp"
#include "script/step_targets.hpp"
#include "steps/skip.hpp"

namespace sceneflow::cli {
namespace {

using detail::Step;

/// Goes on with the value if there is one, and keeps the warnings of both parts.
template <class T, class Use>
Result<void> and_then(const Result<T>& first, const Use& use) {
  return joined(first, first ? use(first.value()) : Result<void>{});
}

/// Only such a flow gets details in its log without `--reasons`.
bool is_version_2(const detail::Definition& flow) {
  return flow.model.expands_args || !flow.model.variables.empty();
}

std::string args_text(const Args* args) {
  return args != nullptr && !args->empty() ? ' ' + detail::whole_args(*args) : "";
}

std::string event_text(const Event& event) {
  const std::optional<std::string> text = detail::text_form_of(event);
  return std::string{event.name()} + (text ? ' ' + *text : args_text(event.payload<Args>()));
}

/// Adds what a flow of version 2 raises or sends, and what its inner flows send to it.
void add_own_events(const detail::Definition& flow, bool is_inner,
                    std::set<const detail::Definition*>& seen, std::set<std::string>& events) {
  using Kind = detail::Action::Kind;
  if (!seen.insert(&flow).second) return;
  const auto add = [&](const detail::Action& action, detail::EventAtHand /*event*/) {
    const bool arrives = action.kind == Kind::raise || action.kind == Kind::send ||
                         (action.kind == Kind::send_up && is_inner);
    if (arrives && is_version_2(flow)) events.insert(action.text);
  };
  const auto descend = [&](const detail::CommandSpec& command) {
    if (command.flow) add_own_events(*command.flow, true, seen, events);
  };
  const detail::Visitors visitor{add, descend};
  detail::Walk{visitor}.model(flow.model);
}

}  // namespace

DryRun::DryRun(const BareFlow& flow, const Settings& settings)
    : BareMachine(flow, settings.seed),
      Probe(state_machine),
      gives_reasons_(settings.gives_reasons),
      gives_details_(settings.gives_reasons || is_version_2(running_definition(chart()))),
      player_(stepped_loop, state_machine, hooks(settings.exits)) {
  if (settings.keeps_timeline) timeline_.emplace(state_machine);
  state_machine.start();
}

detail::ScriptPlayer::Hooks DryRun::hooks(detail::Exits exits) {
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
  return {save, restore, reload, [this] { return detail::checkpoint(state_machine); },
          [this](std::vector<std::string> lines) { report_.answer = std::move(lines); }};
}

StepReport DryRun::take_report(std::string step) {
  note_stopped_skips();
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

  const std::vector<std::string> own = own_events();
  for (Choice& choice : state_machine.choices()) {
    if (std::ranges::binary_search(own, choice.event)) continue;
    options.push_back({{.kind = send, .name = choice.event}, std::move(choice.targets)});
  }
  const detail::FlowView view = detail::inspect(state_machine);
  for (const detail::StepTarget& target : step_targets(view)) {
    // A script succeeds by getting to its end.
    if (!is_script(*target.command->type)) {
      options.push_back({{.kind = succeed, .name = target.name}});
    }
    options.push_back({{.kind = fail, .name = target.name}});
  }
  for (const detail::CompiledState* state : active_states(view)) {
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

std::vector<std::string> DryRun::own_events() const {
  std::set<const detail::Definition*> seen;
  std::set<std::string> sent;
  add_own_events(running_definition(chart()), false, seen, sent);
  std::vector<std::string> events;
  if (sent.empty() || player_.is_pausing()) return events;
  for (Choice& choice : state_machine.choices()) {
    if (sent.contains(choice.event)) events.push_back(std::move(choice.event));
  }
  std::ranges::sort(events);
  return events;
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

void DryRun::log(const std::string& brief, const std::string& detail) {
  report_.log.push_back({brief, gives_details_ ? brief + detail : brief});
}

void DryRun::log_detail(std::string line) {
  if (gives_details_) report_.log.push_back({{}, std::move(line)});
}

void DryRun::on_sent(const detail::Chart& /*chart*/, const Event& event, bool from_outside) {
  if (!std::exchange(is_sending_up_, false) && !from_outside) {
    log_detail("send " + event_text(event));
  }
}

void DryRun::on_sent_up(const detail::Chart& chart, const Event& event) {
  log_detail("send_up " + event_text(event));
  const detail::CommandNode* owner = owner_of(chart);
  is_sending_up_ = owner != nullptr && can_queue_event(flow_of(*owner));
}

void DryRun::on_delivered(const detail::Chart& chart, const Event& event, Delivery how) {
  if (is_inner(chart) || how == Delivery::handled || event.name().starts_with("done.")) return;
  const std::string name = detail::in_quotes(event.name());
  if (how == Delivery::queued) {
    report_.notes.push_back(name + " is deferred");
    return;
  }
  if (gives_reasons_ && how == Delivery::ignored) {
    log_detail("ignore " + std::string{event.name()});
    for (const std::string& reason : why_ignored(chart, event)) log_detail("  " + reason);
    return;
  }
  const detail::KnownNames names = detail::names_in(state_machine);
  const bool is_known = std::ranges::find(names.events, event.name()) != names.events.end();
  report_.notes.push_back("nothing takes " + name +
                          (is_known ? "" : detail::suggestion(event.name(), names.events)));
}

void DryRun::before_transition(const detail::Chart& /*chart*/, const detail::Plan& plan,
                               const Cause& cause) {
  if (cause.outcome() == nullptr || cause.outcome()->ok()) return;
  log_detail("fault in " + std::string{plan.from->name} + ": " + cause.outcome()->reason());
}

void DryRun::on_state(const detail::Chart& chart, const detail::CompiledState& state,
                      detail::Moment moment) {
  gives_details_ = gives_details_ || is_version_2(running_definition(chart));
  if (!state.name.empty()) log(describe_moment(moment, state.name));
}

void DryRun::on_action(const detail::Chart& chart, const detail::Action& action) {
  if (action.kind == detail::Action::Kind::call) {
    const std::optional<Args> args = action.args ? with_values(chart, *action.args) : std::nullopt;
    log("do " + action.callback.name, args_text(args ? &*args : nullptr));
  } else {
    report_.notes.push_back("log " + action.id + (action.id.empty() ? "" : ": ") + action.text);
  }
}

void DryRun::on_command_started(const detail::CommandNode& command) {
  log("start " + std::string{name_of(command)}, args_text(args_of_stand_in(command)));
}

void DryRun::on_command_stopped(const detail::CommandNode& command) {
  log("stop " + std::string{name_of(command)});
}

void DryRun::on_skip(const detail::CommandNode& command, bool /*from_outside*/) {
  auto handle = detail::Access::make<Handle>(const_cast<detail::CommandNode&>(command));
  skipped_.push_back({std::move(handle), command.age(), stepped_loop.now()});
}

void DryRun::note_stopped_skips() {
  for (const auto& [handle, age, time] : std::exchange(skipped_, {})) {
    if (handle.status() != RunStatus::running) continue;
    detail::CommandNode& command = *detail::Access::impl(handle);
    if (command.paused()) {
      report_.notes.emplace_back("the skip waits for the end of the pause or suspension");
    } else if (command.age() - age - (stepped_loop.now() - time) >= detail::longest_skip) {
      report_.notes.push_back("the skip stopped at its limit of " +
                              detail::format_duration(detail::longest_skip));
    } else {
      const std::string waits = describe_waits(detail::inspect(command));
      report_.notes.push_back("the skip stopped where " + std::string{name_of(command)} + " in " +
                              state_words(state_of(command)) + " waits for " +
                              (waits.empty() ? "succeed or fail" : waits));
    }
  }
}

}  // namespace sceneflow::cli
