#include "machine/variables.hpp"

#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/machine_ref.hpp>

#include "core/names.hpp"
#include "machine/machine.hpp"
#include "machine/paths.hpp"
#include "machine/state_node.hpp"

namespace sceneflow {

using detail::chart_of;
using detail::in_quotes;
using detail::refuse;
using detail::Value;
using detail::ValueType;
using detail::VariablePlace;

namespace {

VariablePlace variable_asked_of(const char* call, const MachineRef& machine, std::string_view name,
                                ValueType type, bool is_written) {
  const Result<VariablePlace> found = locate_variable(chart_of(machine), name);
  if (!found) refuse(call + (": " + found.problems().front().message));
  const ValueType own = found.value().variable().type;
  if (!(is_written ? can_take(own, type) : can_take(type, own))) {
    refuse(call + (": " + in_quotes(name)) + " is " + with_article(own) + ", not " +
           with_article(type));
  }
  return found.value();
}

}  // namespace

Value MachineRef::read_var(std::string_view name, ValueType type) const {
  const VariablePlace place = variable_asked_of("var", *this, name, type, false);
  const Value& value = place.value();
  if (value.type == ValueType::none) refuse("var: " + in_quotes(name) + " has no value yet");
  return converted(value, type);
}

void MachineRef::write_var(std::string_view name, Value value) const {
  const VariablePlace place = variable_asked_of("set_var", *this, name, value.type, true);
  if (!is_valid(value)) {
    refuse("set_var: the value for " + in_quotes(name) + " is " + limit_of(value.type));
  }
  if (place.chart == nullptr) {
    refuse("set_var: the flow that has " + in_quotes(name) + " is not running");
  }
  set_variable_now(*place.chart, place.id, std::move(value));
}

std::optional<Duration> MachineRef::time_left(std::string_view state) const {
  const Result<detail::StatePlace> found = locate_state(chart_of(*this), state);
  if (!found) refuse("time_left: " + found.problems().front().message);
  const detail::Activation* active = found.value().activation;
  if (active == nullptr || active->node == nullptr ||
      active->node->wait() == detail::Wait::nothing) {
    return std::nullopt;
  }
  chart_of(*this).scheduler.loop.look_at_clock();
  if (active->node->wait() != detail::Wait::timer) {
    return Duration::zero();  // it waits for the next frame
  }
  return std::max(active->node->time_left(), Duration::zero());
}

}  // namespace sceneflow
