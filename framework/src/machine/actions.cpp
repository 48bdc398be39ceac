#include "machine/actions.hpp"

#include <algorithm>

#include "core/args_node.hpp"
#include "core/event_data.hpp"
#include "core/names.hpp"
#include "machine/inner_flows.hpp"
#include "machine/life_cycle.hpp"
#include "machine/state_node.hpp"
#include "machine/variables.hpp"
#include "steps/skip.hpp"

namespace sceneflow::detail {
namespace {

void send_to_itself(Chart& chart, const Event& event) {
  if (chart.send(event) != Delivery::refused || !chart.running()) return;
  chart.queue_outcome(
      chart.root,
      fault(Errc::limit, "sending " + in_quotes(event.name()) + " would pass the limit of " +
                             std::to_string(chart.scheduler.limits().queued_events) +
                             " queued events"),
      true);
}

bool run_branch(Chart& chart, const Action& choice, Activation& state, const Cause& cause) {
  Enabled answer = Enabled::yes;
  const auto holds = [&](const Guard& guard) {
    return (answer = ask_guard(chart, cause, {}, guard, state)) == Enabled::yes;
  };
  for (const Action::Branch& branch : choice.branches) {
    if (std::ranges::all_of(branch.guards, holds)) {
      return run_actions(chart, branch.actions, state, cause);
    }
    if (answer == Enabled::failed) return false;
  }
  return true;
}

/// A text is the payload of an event type that can be read from one, as in a script.
std::optional<Event> event_with_text(Chart& chart, const Action& action, std::string text,
                                     Activation& state) {
  for (const EventKind* kind : chart.definition()->model.event_kinds) {
    if (kind->name != action.text || kind->from_text == nullptr) continue;
    if (std::optional<Event> typed = kind->from_text(text)) return typed;
    chart.queue_outcome(
        state, fault(in_quotes(text) + " is no payload of the event " + in_quotes(action.text)),
        true);
    return std::nullopt;
  }
  return Event{action.text, std::move(text)};
}

/// Nothing after a fault.
std::optional<Event> event_of(Chart& chart, const Action& action, Activation& state,
                              const Cause& cause) {
  if (action.expression) {
    const std::optional<Value> value = value_of(chart, cause, {}, *action.expression, state);
    return value ? event_with_text(chart, action, text_of(*value), state) : std::nullopt;
  }
  if (action.args) {
    std::optional<Args> args = with_values(chart, *action.args);
    if (!args) return chart.queue_outcome(state, expansion_fault(), true), std::nullopt;
    if (args->is_text()) return event_with_text(chart, action, node_of(*args).text, state);
    return Event{action.text, std::move(*args)};
  }
  if (action.parameters.empty()) return Event{action.text};
  ArgsNode map{ArgsNode::Kind::map, {}, {}, action.place};
  for (const Parameter& parameter : action.parameters) {
    const std::optional<Value> value = value_of(chart, cause, {}, parameter.value, state);
    if (!value) return std::nullopt;
    map.items.push_back(keyed(parameter.name, text_of(*value)));
  }
  return Event{action.text, make_args(std::move(map))};
}

bool run_send(Chart& chart, const Action& action, Activation& state, const Cause& cause) {
  using Kind = Action::Kind;
  // An inner flow's last exits can still tell the flow around it.
  if (!chart.running() && action.kind != Kind::send_up) return true;
  std::optional<Event> event = event_of(chart, action, state, cause);
  if (!event) return false;
  if (action.kind == Kind::send_up) {
    send_up(chart, *event);
  } else if (!chart.running()) {
    return true;  // no event has a future
  } else if (action.kind == Kind::raise) {
    has_data(*event) ? chart.raise(std::move(*event)) : chart.raise(action.text);
  } else if (action.delay > Duration::zero() || must_rest_first(chart)) {
    DelayedSend::start(chart, std::move(*event), action.id, std::max(action.delay, Duration{1}));
  } else {
    send_to_itself(chart, *event);
  }
  return true;
}

bool run_set(Chart& chart, const Action& action, Activation& state, const Cause& cause) {
  std::optional<Value> value = value_of(chart, cause, {}, *action.expression, state);
  if (!value) return false;
  set_variable_now(chart, action.variable->id, std::move(*value));
  if (action.retimes && chart.running()) state.node->start_timers(state.node->age());
  return true;
}

void tell_of_log(Chart& chart, const Action& action, Activation& state, const Cause& cause) {
  if (!chart.is_watched_for(Interest::actions)) return;
  Action told = action;
  told.text = logged_text(chart, cause, action, state);
  chart.tell_monitors(Interest::actions, [&](Monitor& each) { each.on_action(chart, told); });
}

bool run_call(Chart& chart, const Action& action, Activation& state, const Cause& cause) {
  chart.tell_monitors(Interest::actions, [&](Monitor& each) { each.on_action(chart, action); });
  if (chart.phase == Chart::Phase::over) return true;
  if (action.args) {
    return call_with_args(chart, cause, {}, action.callback, *action.args, state).has_value();
  }
  action.callback.invoke(action.callback.address(), chart.controller, cause);
  return true;
}

bool run_one(Chart& chart, const Action& action, Activation& state, const Cause& cause) {
  if (&action == &skip_action()) {
    if (CommandNode* command = own_command_of(state)) skip_command(*command);
    return true;
  }
  using Kind = Action::Kind;
  if (action.kind == Kind::call) return run_call(chart, action, state, cause);
  if (action.kind == Kind::log) return tell_of_log(chart, action, state, cause), true;
  if (chart.phase == Chart::Phase::over) return true;
  if (action.kind == Kind::choose) return run_branch(chart, action, state, cause);
  if (action.kind == Kind::set) return run_set(chart, action, state, cause);
  if (action.kind != Kind::cancel) return run_send(chart, action, state, cause);
  if (!chart.running()) return true;
  DelayedSend::for_each(chart, [&](DelayedSend& send) {
    if (send.id == action.id) send.stop();
  });
  return true;
}

}  // namespace

bool run_actions(Chart& chart, std::span<const Action> actions, Activation& state,
                 const Cause& cause) noexcept {
  bool ok = true;
  attempt(
      [&] {
        ok = std::ranges::all_of(
            actions, [&](const Action& action) { return run_one(chart, action, state, cause); });
      },
      [&](Outcome fault) {
        ok = false;
        chart.queue_outcome(state, std::move(fault), true);
      });
  return ok;
}

DelayedSend& DelayedSend::start(Chart& chart, Event event, std::string id, Duration delay) {
  return chart.pool().make<DelayedSend>(chart.node_of(chart.root), std::move(event), std::move(id),
                                        delay);
}

DelayedSend::DelayedSend(Node& root, Event sent, std::string send_id, Duration delay) noexcept
    : Node(root.host(), Kind::helper), event(std::move(sent)), id(std::move(send_id)) {
  attach_to(root);
  wait_for(std::max(delay, Duration{1}), true);
}

/// The root's only other helper is the poller, which waits for frames.
void DelayedSend::for_each(const Chart& chart, FunctionRef<void(DelayedSend&)> visit) {
  Node* child = chart.root.node != nullptr ? chart.root.node->youngest_child() : nullptr;
  while (child != nullptr && child->older_sibling() != nullptr) child = child->older_sibling();
  while (child != nullptr) {
    Node& node = *std::exchange(child, child->younger_sibling());  // the visit may stop it
    if (node.kind() == Kind::helper && node.wait() != Wait::frame_end) {
      visit(static_cast<DelayedSend&>(node));
    }
  }
}

void DelayedSend::resume() {
  const Pin pin{*this};
  stop();
  send_to_itself(chart_of(*this), event);
}

}  // namespace sceneflow::detail
