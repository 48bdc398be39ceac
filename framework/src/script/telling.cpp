#include "script/telling.hpp"

#include <array>

#include "core/duration_text.hpp"

namespace sceneflow::detail {

std::string tell_what(Moment moment, std::string_view state) {
  constexpr std::array moments{"enter ", "exit ", "suspend ", "resume "};
  return moments[static_cast<std::size_t>(moment)] + std::string{state};
}

std::string tell_why(const Plan& plan, const Cause& cause) {
  if (plan.rule == nullptr) return "applied";
  const Transition& transition = *plan.rule->transition;
  if (transition.trigger == Trigger::after) return "after " + format_duration(transition.delay);
  if (transition.trigger == Trigger::when) {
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

}  // namespace sceneflow::detail
