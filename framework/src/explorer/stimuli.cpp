#include "explorer/stimuli.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "explorer/guard_steps.hpp"
#include "loop/alarm.hpp"
#include "script/known_names.hpp"

namespace sceneflow::detail::exploring {
namespace {

using namespace std::chrono_literals;
using Kind = Stimulus::Kind;
using FinalStep = Stimulus::FinalStep;

constexpr Duration one_frame = 16ms;

void add_new(Script& steps, const Script& more) {
  for (const Step& step : more) {
    if (std::ranges::find(steps, step) == steps.end()) steps.push_back(step);
  }
}

/// Whether a chart from SCXML raises it by itself, so that the game would not send it.
bool is_done_event(std::string_view name) {
  const Event event{name};
  return EventPattern{"done.state"}.matches(event) || EventPattern{"done.invoke"}.matches(event);
}

std::vector<const Definition*> definitions_in(const FlowIndex& flows) {
  std::vector<const Definition*> definitions;
  for (const FlowIndex::Entry& flow : flows.flows()) definitions.push_back(flow.definition.get());
  return definitions;
}

/// An order in which two stimuli are equal if they do the same.
bool comes_before(const Stimulus& left, const Stimulus& right) {
  if (left.final_step != right.final_step) return left.final_step < right.final_step;
  const auto fields = [](const Step& step) {
    return std::tie(step.kind, step.name, step.text, step.length, step.repeats, step.value);
  };
  return std::ranges::lexicographical_compare(left.steps, right.steps, std::less<>{}, fields,
                                              fields);
}

}  // namespace

/// Collects the stimuli for one situation.
class StimulusSource::List {
 public:
  List(const StimulusSource& source, const TestDriver& driver, const FlowView& view)
      : source_(source),
        settings_(source.settings_),
        driver_(driver),
        active_(active_flows(view)),
        awaited_(events_of_commands(view)),
        commands_(running_commands(view)) {}

  std::vector<Stimulus> make() && {
    for (const ActiveFlow& flow : active_) {
      for (const StateId id : flow.states) add_ways_out(flow, flow.definition->model.states[id]);
    }
    for (const EventPattern& event : awaited_) add_sends(event);
    add_outcomes();
    add_waits();
    add_disruptions();
    return std::move(stimuli_);
  }

 private:
  void add(Stimulus stimulus) {
    if (stimulus.steps.empty() && stimulus.final_step == FinalStep::none) return;
    if (added_.insert(stimulus).second) stimuli_.push_back(std::move(stimulus));
  }

  void add_sends(const EventPattern& pattern) {
    for (const Step& send : source_.sends_for(pattern)) add({Kind::awaited, 8, {send}});
  }

  void add_ways_out(const ActiveFlow& flow, const State& state) {
    const Definition& definition = *flow.definition;
    const FlowIndex::Entry* entry = source_.flows_.find(definition);
    for (const Transition& transition : state.transitions) {
      if (flow.is_deaf && !transition.events.empty()) continue;
      const auto ways = settings_.vary_guards
                            ? ways_to_enable(transition, definition.model, flow.states)
                            : std::vector<Script>(1);
      const Script triggers = triggers_of(transition, definition.table[transition.source]);
      std::optional<std::size_t> number;
      if (entry != nullptr) number = entry->first_transition + transition.number;
      for (const Script& settings : ways) add_attempts(settings, triggers, number);
    }
    if (flow.is_deaf) return;
    for (const EventSpec& event : state.defers) add_sends(event.pattern());
  }

  void add_attempts(const Script& settings, const Script& triggers,
                    std::optional<std::size_t> transition) {
    if (triggers.empty()) add({Kind::awaited, 4, settings, FinalStep::none, transition});
    for (const Step& trigger : triggers) {
      Script steps = settings;
      steps.push_back(trigger);
      const bool injects = trigger.kind == Step::Kind::fail && !settings_.succeed_commands;
      const unsigned weight = injects || trigger.kind == Step::Kind::wait ? 3 : 8;
      add({injects ? Kind::fault : Kind::awaited, weight, std::move(steps), FinalStep::none,
           transition});
    }
  }

  [[nodiscard]] Script triggers_of(const Transition& transition,
                                   const CompiledState& source) const {
    Script steps;
    for (const EventSpec& event : transition.events) {
      add_new(steps, source_.sends_for(event.pattern()));
    }
    const Trigger trigger = transition.trigger;
    if (trigger == Trigger::when || (trigger == Trigger::after && transition.delay != never)) {
      steps.push_back({.length = std::max(transition.delay, one_frame)});
    }
    for (const RunningCommand& command : commands_) {
      if (!command.lies_within(source)) continue;
      if (trigger == Trigger::success || trigger == Trigger::outcome) {
        add_new(steps, succeed(command));
      }
      if (trigger == Trigger::fault || trigger == Trigger::outcome) add_new(steps, fail(command));
    }
    return steps;
  }

  /// An included flow or a script is no stand-in: it succeeds only by getting to its own end.
  [[nodiscard]] Script succeed(const RunningCommand& command) const {
    if (!settings_.succeed_commands || command.runs_a_flow) return {};
    return {{.kind = Step::Kind::succeed, .name = command.name}};
  }

  [[nodiscard]] Script fail(const RunningCommand& command) const {
    if (!command.has_fault_route && !settings_.fail_anything) return {};
    return {{.kind = Step::Kind::fail, .name = command.name}};
  }

  void add_outcomes() {
    for (const RunningCommand& command : commands_) {
      add({Kind::awaited, 8, succeed(command)});
      add({Kind::fault, 2, fail(command)});
    }
  }

  void add_waits() {
    if (driver_.next_deadline() != never) {
      add({Kind::awaited, 6, {}, FinalStep::at_deadline});
      add({Kind::background, 3, {}, FinalStep::before_deadline});
      add({Kind::background, 2, {}, FinalStep::past_deadline});
      add({Kind::background, 1, {}, FinalStep::far_past_deadline});
      add({Kind::background, 2, {}, FinalStep::any_deadline});
    }
    if (driver_.needs_frame()) {
      add({Kind::awaited, 4, {{.length = one_frame}}});
      add({Kind::awaited, 2, {{.length = one_frame, .repeats = 30}}});
      add({Kind::awaited, 1, {{.length = 10s}}});
    }
    add({Kind::background, 1, {{.length = one_frame}}});
    add({Kind::background, 1, {{.length = 1s}}});
  }

  void add_disruptions() {
    // What a pause holds back is offered to whichever states come next.
    add({Kind::background, driver_.is_pausing() ? 8U : 2U, {}, FinalStep::any_event});
    if (settings_.vary_guards) add({Kind::background, 3, {}, FinalStep::any_value});
    if (driver_.is_pausing()) {
      add({Kind::awaited, 16, {{.kind = Step::Kind::resume}}});
    } else {
      add({Kind::pause, 3, {{.kind = Step::Kind::pause}}});
    }
    add({Kind::stop, 2, {{.kind = Step::Kind::stop}}});
  }

  const StimulusSource& source_;
  const ExplorerSettings& settings_;
  const TestDriver& driver_;
  const std::vector<ActiveFlow> active_;
  const std::vector<EventPattern> awaited_;
  const std::vector<RunningCommand> commands_;
  std::vector<Stimulus> stimuli_;
  std::set<Stimulus, decltype(&comes_before)> added_{&comes_before};
};

StimulusSource::StimulusSource(const ExplorerSettings& settings, const FlowIndex& flows)
    : settings_(settings),
      flows_(flows),
      samples_(samples_of(settings.events)),
      payloads_(definitions_in(flows)) {
  for (const Sample& sample : samples_) sends_.push_back(sample.step);
  KnownNames names;
  for (const FlowIndex::Entry& flow : flows.flows()) {
    names.add(*flow.definition);
    raises_done_events_ = raises_done_events_ || flow.definition->model.raises_done_events;
  }
  std::map<std::string_view, const EventKind*> kinds;
  for (const EventKind* kind : names.event_kinds) kinds.emplace(kind->name, kind);
  for (const std::string_view name : names.events) {
    const EventPattern pattern{name, kinds[name]};
    std::ranges::move(sends_for(pattern), std::back_inserter(sends_));
  }
  for (const auto* list : {&names.guards, &names.scores}) {
    for (const std::string_view name : *list) {
      values_.insert(values_.end(), {set_step(name, false), set_step(name, true)});
    }
  }
}

std::vector<std::string_view> StimulusSource::lacking_samples(const FlowView& view) const {
  std::set<std::string_view> names;
  const auto check = [&](const EventPattern& pattern) {
    if (pattern.kind != nullptr && sends_for(pattern).empty()) names.insert(pattern.name);
  };
  std::ranges::for_each(events_of_commands(view), check);
  for (const auto& [flow, states, is_deaf] : active_flows(view)) {
    if (is_deaf) continue;
    for (const StateId id : states) {
      for (const Rule& rule : flow->table[id].rules(Topic::event)) check(rule.event);
    }
  }
  return {names.begin(), names.end()};
}

Script StimulusSource::sends_for(const EventPattern& pattern) const {
  Script steps;
  for (const Sample& sample : samples_) {
    if (pattern.matches(sample.event)) steps.push_back(sample.step);
  }
  const bool is_raised = raises_done_events_ && is_done_event(pattern.name);
  if (steps.empty() && !pattern.needs_payload() && !is_raised) {
    const std::string name{pattern.name == "*" ? "anything" : pattern.name};
    for (std::optional<std::string>& payload : payloads_.of(name, {})) {
      steps.push_back({.kind = Step::Kind::send, .name = name, .text = std::move(payload)});
    }
  }
  return steps;
}

std::vector<Stimulus> StimulusSource::stimuli_for(const TestDriver& driver,
                                                  const FlowView& view) const {
  return List{*this, driver, view}.make();
}

std::optional<Step> StimulusSource::make_final_step(FinalStep final_step, const TestDriver& driver,
                                                    Random& random) const {
  const auto any_of = [&](const Script& steps) -> std::optional<Step> {
    if (steps.empty()) return std::nullopt;
    return steps[draw(random, steps.size())];
  };
  if (final_step == FinalStep::any_event) return any_of(sends_);
  if (final_step == FinalStep::any_value) return any_of(values_);

  Duration length = driver.next_deadline();
  if (final_step == FinalStep::none || length == never) return std::nullopt;
  if (final_step == FinalStep::before_deadline && length > 1ms) length -= 1ms;
  if (final_step == FinalStep::past_deadline) length = later(length, one_frame);
  if (final_step == FinalStep::far_past_deadline && length < 24h) length *= 10;
  if (final_step == FinalStep::any_deadline) {
    const std::vector<Duration> timers = timers_of(inspect(driver.machine()));
    if (!timers.empty()) length = timers[draw(random, timers.size())];
  }
  return Step{.length = length};
}

}  // namespace sceneflow::detail::exploring
