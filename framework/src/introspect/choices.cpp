#include <algorithm>
#include <map>

#include "introspect/choose_plans.hpp"
#include "introspect/machine_view.hpp"
#include "machine/machine.hpp"

namespace sceneflow {
namespace detail {
namespace {

Choice& choice_for(std::vector<Choice>& choices, const EventPattern& event) {
  const auto found = std::ranges::find(choices, event.name, &Choice::event);
  Choice& choice = found != choices.end()
                       ? *found
                       : choices.emplace_back(Choice{std::string{event.name}, {}, true});
  choice.needs_payload = choice.needs_payload && event.needs_payload();
  return choice;
}

void add_targets(Choice& choice, const Plan& plan, const Table& table) {
  const auto add = [&](std::string_view name) {
    if (std::ranges::count(choice.targets, name) == 0) choice.targets.emplace_back(name);
  };
  if (picks_a_target(plan.move)) {
    for (const Target& target : plan.rule->transition->targets) {
      if (target.weight > 0) add(target.state.name);
    }
  } else if (plan.move == Move::pop) {
    add(plan.domain->child->next->compiled->name);
  } else if (plan.move == Move::pop_to) {
    add(popped_to(plan).name);
  } else {
    for (const StateId id : plan.route->targets) add(table[id].name);
  }
}

/// The events that the active states name, innermost state first.
void list_events(const Activation& state, std::vector<EventPattern>& events) {
  for (const Activation* child = state.child; child && !child->suspended; child = child->next) {
    list_events(*child, events);
  }
  for (const Rule& rule : state.compiled->rules(Topic::event)) events.push_back(rule.event);
}

void add_transition_choices(Chart& chart, std::vector<Choice>& choices) {
  std::vector<EventPattern> events;
  if (chart.phase == Chart::Phase::running && is_whole(chart)) list_events(chart.root, events);
  for (const EventPattern& pattern : events) {
    if (!chart.running()) return;
    Event event{pattern.name};
    Access::impl(event).kind = pattern.kind;  // of that type, though without its payload
    Cause cause;
    Access::impl(cause).event = &event;
    const Selector<Topic::event> selector{chart, cause, {.only_asking = true}};
    Plans plans{chart.pool()};
    if (choose_plans(selector, chart, plans) != Verdict::chosen) continue;
    Choice& choice = choice_for(choices, pattern);
    for (const Plan& plan : plans) add_targets(choice, plan, chart.table());
  }
}

void add_choices(Chart& chart, std::vector<Choice>& choices) {
  add_transition_choices(chart, choices);
  if (!chart.running()) return;

  // Paused commands count too, so these are not taken from the chart's listeners.
  struct Listener {
    std::optional<Retained<Chart>> inner_flow;
    std::string name;
    const EventKind* kind = nullptr;
  };
  std::map<std::uint64_t, Listener> listeners;
  chart.for_each_node([&](Node& node) {
    if (&node.host() != &chart || node.wait() != Wait::event || node.suspended()) return;
    if (Scope::is_deaf(node)) return;
    Listener& listener = listeners[node.order];
    if (Host* inner = node.inner_host()) {
      listener.inner_flow.emplace(static_cast<Chart&>(*inner));
    } else {
      listener.name = node.awaited_event()->name;
      listener.kind = node.awaited_event()->kind;
    }
  });
  for (const auto& [order, listener] : listeners) {
    if (listener.inner_flow) {
      add_choices(**listener.inner_flow, choices);
    } else {
      choice_for(choices, {listener.name, listener.kind});
    }
  }
}

}  // namespace
}  // namespace detail

std::vector<Choice> MachineRef::choices() const {
  std::vector<Choice> choices;
  detail::Chart& chart = detail::chart_of(*this);
  if (!chart.running()) return choices;
  const bool was_in_step = chart.scheduler.in_step();
  const detail::Scheduler::Step step{chart.scheduler};  // a guard may destroy the machine
  if (!was_in_step) chart.scheduler.set_quiet(true);
  detail::add_choices(chart, choices);
  return choices;
}

}  // namespace sceneflow
