#include "introspect/trace_text.hpp"

#include <array>

#include "core/duration_text.hpp"
#include "introspect/view_queries.hpp"

namespace sceneflow::detail {

std::string describe_moment(Moment moment, std::string_view state) {
  constexpr std::array moments{"enter ", "exit ", "suspend ", "resume "};
  return moments[static_cast<std::size_t>(moment)] + std::string{state};
}

const char* delivery_word(Delivery delivery) {
  constexpr std::array words{"handled", "ignored", "queued", "refused"};
  return words[static_cast<std::size_t>(delivery)];
}

std::string describe_cause(const Plan& plan, const Cause& cause) {
  if (plan.rule == nullptr) return "applied";
  const Transition& transition = *plan.rule->transition;
  if (transition.delay_variable) return "after $" + transition.delay_variable->name;
  if (transition.trigger == Trigger::after) return "after " + format_duration(transition.delay);
  if (transition.trigger == Trigger::when) {
    if (const auto& condition = transition.guards.front().expression) {
      return "when " + condition->text;
    }
    const std::string& name = transition.guards.front().callback.name;
    return "when " + (name.empty() ? "its condition held"
                                   : (transition.guards.front().negated ? "not " : "") + name);
  }
  if (const Event* event = cause.event()) return "on " + std::string{event->name()};
  if (const Outcome* outcome = cause.outcome()) {
    return outcome->ok() ? "on success" : "on fault: " + outcome->reason();
  }
  return "at once";
}

std::string describe_modifiers(const Plan& plan) {
  if (plan.rule == nullptr) return {};
  const Transition& transition = *plan.rule->transition;
  if (transition.keep_running) return ", keep_running";
  return transition.overlap ? ", overlap " + transition.overlap->name : "";
}

std::string_view missing_payload(const FlowView& flow, const Event& event) {
  std::vector<EventPattern> patterns = awaited_events(flow);
  const auto add = [&](const FlowView& owner, const StateView& view) {
    if (view.suspended || owner.deaf) return true;
    for (const Rule& rule : view.state->rules(Topic::event)) patterns.push_back(rule.event);
    for (const EventSpec& held : view.state->model->defers) patterns.push_back(held.pattern());
    return true;
  };
  visit_view(flow, add, [](const CommandView& /*command*/) {});
  for (const EventPattern& wanted : patterns) {
    if (wanted.kind != nullptr && wanted.name == event.name() && !wanted.matches(event)) {
      return wanted.kind->type.short_name();
    }
  }
  return {};
}

}  // namespace sceneflow::detail
