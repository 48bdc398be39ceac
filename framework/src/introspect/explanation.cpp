#include "introspect/explanation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "command/missed_events.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "flow/phrases.hpp"
#include "flow/walk.hpp"
#include "introspect/machine_view.hpp"
#include "introspect/rehearsal.hpp"
#include "introspect/trace_text.hpp"
#include "machine/deferred_events.hpp"
#include "machine/inner_flows.hpp"
#include "machine/machine.hpp"
#include "machine/reception.hpp"

namespace sceneflow {
namespace detail {
namespace {

using Reasons = std::vector<std::string>;

thread_local bool is_rehearsing = false;  // so that a guard which calls `explain` comes to an end

/// Looks through a flow and those that it includes for the states that take an event.
class Takers {
 public:
  explicit Takers(const Event& event) noexcept : event_(event) {}

  void look_at(const Definition& flow) {
    if (!flows_.insert(&flow).second) return;
    for (const State& state : flow.model.states) {
      const Visitors visitor{[&](const Transition& each) { look_at(state, each.events); },
                             [&](const Line& line) { look_at(state, {&line.event, 1}); },
                             [&](const CommandSpec& command) {
                               if (command.flow) look_at(*command.flow);
                             }};
      Walk{visitor}.state(state);
      look_at(state, state.defers);
    }
  }

  std::vector<std::string> states;      // in quotes
  std::vector<std::string_view> names;  // of all events

 private:
  void look_at(const State& state, std::span<const EventSpec> specs) {
    for (const EventSpec& spec : specs) {
      if (spec.name.empty()) continue;
      names.emplace_back(spec.name);
      if (!EventPattern{spec.name}.matches(event_) || !listed_.insert(&state).second) continue;
      states.push_back(state.name.empty() ? "an inner flow" : in_quotes(state.name));
    }
  }

  const Event& event_;
  std::set<const Definition*> flows_;
  std::set<const State*> listed_;
};

/// The reason for an event that no running state or command names.
std::string why_unknown(Chart& chart, const Event& event) {
  Takers takers{event};
  for_each_chart(chart, [&](const Chart& each) {
    if (&each == &chart || !each.is_spawned()) takers.look_at(*each.definition());
  });
  if (takers.states.size() > most_items) {
    takers.states.resize(most_items);
    takers.states.emplace_back("...");
  }
  if (!takers.states.empty()) {
    return "nothing waits for it now; it is for " + join_text(takers.states, ", ");
  }
  chart.for_each_node([&](const Node& node) {
    const EventPattern* awaited = node.wait() == Wait::event ? node.awaited_event() : nullptr;
    if (awaited != nullptr) takers.names.push_back(awaited->name);
  });
  std::erase(takers.names, event.name());
  return "no state names it, and no command waits for it" + suggestion(event.name(), takers.names);
}

/// Goes the way of `offer` through one chart: first its commands, and then its table.
class Explainer {
 public:
  Explainer(Chart& chart, const Event& event, bool was_ignored, Reasons& reasons) noexcept
      : chart_(chart), event_(event), was_ignored_(was_ignored), reasons_(reasons) {}

  Delivery run() {
    const OwnerExecution execution{chart_};
    for (const auto& [order, listener] : listeners()) ask(listener);
    if (chart_.phase == Chart::Phase::ending) {
      tell_of_final_state();
    } else if (chart_.running() && !is_whole(chart_)) {
      reasons_.emplace_back("a transition is under way, so its states cannot be asked");
    } else if (chart_.running()) {
      Rehearsal rehearsal{chart_, event_, was_ignored_};
      reception_.verdict = rehearsal.run();
      if (chart_.running()) rehearsal.add_reasons(reasons_, reception_.is_deferred());
    }
    const auto* deferred = chart_.parts.find<DeferredEvents>();
    const std::size_t held = deferred != nullptr ? deferred->size() : 0;
    if (!reception_.is_deferred() || held < chart_.scheduler.limits().queued_events) {
      return reception_.delivery();
    }
    reasons_.emplace_back("deferring it would pass the limit of queued events, which is a fault");
    return Delivery::refused;
  }

 private:
  /// A node that waits for the event. It is copied, since an inner flow's guard may end it.
  struct Listener {
    std::string name;      // such as "Play in 'play'"
    std::string obstacle;  // empty if the event reaches it
    bool is_draining = false;
    std::optional<Retained<Chart>> inner_flow{};
  };

  /// In the order in which they would hear it. Suspended ones are not among the chart's listeners.
  [[nodiscard]] std::map<std::uint64_t, Listener> listeners() const {
    std::map<std::uint64_t, Listener> found;
    chart_.for_each_node([&](Node& node) {
      if (&node.host() != &chart_ || node.woken() || !may_hear(node)) return;
      const Activation& state = *static_cast<StateNode&>(Scope::around(node)).state();
      const CommandNode& command = (node.is_command() ? node : *node.parent()).as_command();
      const std::string name{name_of(command)};
      Listener listener{
          (name.empty() ? "a callback" : name) + " in " + state_words(*state.compiled),
          obstacle_for(node, state), node.wait() == Wait::drain};
      if (Host* inner = node.inner_host()) listener.inner_flow.emplace(static_cast<Chart&>(*inner));
      found.emplace(node.order, std::move(listener));
    });
    return found;
  }

  [[nodiscard]] bool may_hear(const Node& node) const {
    if (node.wait() == Wait::drain) return !static_cast<const MissedEvents&>(node).is_full();
    if (node.wait() != Wait::event) return false;
    const EventPattern* awaited = node.awaited_event();
    return awaited == nullptr || awaited->matches(event_) || awaited->name == event_.name();
  }

  [[nodiscard]] std::string obstacle_for(const Node& node, const Activation& state) const {
    if (node.pause_count() > chart_.pause_count() || Scope::is_deaf(node)) {
      const std::string dormancy = dormancy_words(state);
      return dormancy.empty() ? "it is suspended" : dormancy;
    }
    const EventPattern* awaited = node.wait() == Wait::event ? node.awaited_event() : nullptr;
    return awaited != nullptr ? payload_words(*awaited, event_) : "";
  }

  void tell_of_final_state() {
    bool is_named = false;
    for_each_active(chart_.root, [&](const Activation& state) {
      is_named = is_named || state.compiled->events.first_for(event_) != nullptr ||
                 deferring_pattern(state, event_) != nullptr;
    });
    if (is_named) reasons_.emplace_back("the flow is in a final state, and takes no more events");
  }

  void ask(const Listener& listener) {
    if (listener.inner_flow) return ask_inner_flow(listener);
    if (!listener.obstacle.empty()) {
      reasons_.push_back(listener.name + " waits for it, but " + listener.obstacle);
    } else if (listener.is_draining) {
      reception_.is_missed = true;
      reasons_.push_back(listener.name + " is offered it once the loser of its race has let go");
    } else {
      reception_.is_heard = true;
      reasons_.push_back(listener.name + " hears it");
    }
  }

  void ask_inner_flow(const Listener& listener) {
    Chart& inner = **listener.inner_flow;
    if (!inner.running()) return;
    if (!listener.obstacle.empty()) {
      Takers takers{event_};
      takers.look_at(*inner.definition());
      bool is_awaited = !takers.states.empty();
      inner.for_each_node([&](const Node& node) {
        is_awaited = is_awaited || (node.is_command() && may_hear(node));
      });
      if (is_awaited) {
        reasons_.push_back(listener.name + " is not offered it, since " + listener.obstacle);
      }
      return;
    }
    Reasons own;
    const Delivery delivery = Explainer{inner, event_, was_ignored_, own}.run();
    if (delivery == Delivery::handled || delivery == Delivery::queued) reception_.is_heard = true;
    if (!own.empty()) reasons_.push_back(listener.name + " offers it to its flow:");
    for (const std::string& reason : own) reasons_.push_back("  " + reason);
  }

  Chart& chart_;
  const Event& event_;
  bool was_ignored_;
  Reasons& reasons_;
  Reception reception_;
};

/// The chart is running, and in a step. What is drawn meanwhile is put back.
Delivery rehearse(Chart& chart, const Event& event, bool was_ignored, Reasons& reasons) {
  const Rollback undo{[&chart, random = chart.scheduler.random,
                       was_rehearsing = std::exchange(is_rehearsing, true)] {
    chart.scheduler.random = random;
    is_rehearsing = was_rehearsing;
  }};
  const Delivery delivery = Explainer{chart, event, was_ignored, reasons}.run();
  if (!chart.running()) reasons.emplace_back("a guard has ended the machine");
  if (reasons.empty()) reasons.push_back(why_unknown(chart, event));
  for (std::string& reason : reasons) reason = printable(reason);
  return delivery;
}

/// A guard may destroy the machine, so it needs a step. That step must not end as others do, by
/// asking the rules that have no event.
Delivery rehearse_in_step(Chart& chart, const Event& event, Reasons& reasons) {
  Scheduler& scheduler = chart.scheduler;
  const Retained<Chart> outermost{chart.outermost()};
  const Retained<Chart> alive{chart};
  const bool would_ask = !scheduler.in_step() && scheduler.settles_after_every_step();
  if (would_ask) scheduler.settle_after_every_step(false);
  const Rollback ask_again{[&] {
    if (would_ask) scheduler.settle_after_every_step(outermost->has_eventless);
  }};
  const Scheduler::Step step{scheduler};
  return rehearse(chart, event, false, reasons);
}

const char* why_refused(const Chart& chart) {
  if (chart.running()) return "the machine's queue is full";
  if (chart.scheduler.dead()) return "the machine or its loop has been destroyed";
  if (chart.phase == Chart::Phase::idle) return "the machine has not started";
  return chart.status() == RunStatus::terminated ? "the machine has been stopped"
                                                 : "the machine has ended";
}

const char* why_queued(const Chart& chart) {
  const Scheduler& scheduler = chart.scheduler;
  if (!chart.running()) return "the machine may be started by a call that waits";
  if (scheduler.paused()) {
    return scheduler.freeze_left() > Duration::zero() ? "the machine is frozen"
                                                      : "the machine is paused";
  }
  if (must_wait_for(chart)) return "the command that runs this flow is suspended";
  if (scheduler.in_step()) return "the machine is in a macrostep";
  return scheduler.accepts_now() ? "this is an inner flow" : "calls between machines are too deep";
}

}  // namespace

Explanation explanation_of(const MachineRef& machine, const Event& event) {
  Chart& chart = chart_of(machine);
  Explanation said;
  said.headline = printable(in_quotes(event.name())) + " would be ";
  const bool is_now = takes_events_now(chart);
  if (!is_now && !can_queue_event(chart)) {
    said.headline += std::string{"refused, since "} + why_refused(chart);
    return said;
  }
  if (!is_now) {
    said.delivery = said.in_its_turn = Delivery::queued;
    said.headline += std::string{"queued, since "} + why_queued(chart);
    if (!chart.running() || (is_rehearsing && chart.scheduler.in_step())) return said;
    const bool can_tell = is_whole(chart);
    const Delivery later = rehearse_in_step(chart, event, said.reasons);
    if (!can_tell) return said;
    said.in_its_turn = later;
    said.headline += "; as things stand, it would then be ";
    said.headline += later == Delivery::queued ? "held" : delivery_word(later);
    return said;
  }
  said.delivery = said.in_its_turn = rehearse_in_step(chart, event, said.reasons);
  said.headline += delivery_word(said.delivery);
  return said;
}

std::vector<std::string> why_ignored(const Chart& flow, const Event& event) {
  Reasons reasons;
  if (flow.running()) rehearse(const_cast<Chart&>(flow), event, true, reasons);
  return reasons;
}

}  // namespace detail

std::string MachineRef::explain_event(const Event& event) const {
  const detail::Explanation said = detail::explanation_of(*this, event);
  std::string text = said.headline;
  for (const std::string& reason : said.reasons) text += "\n  " + reason;
  return text;
}

}  // namespace sceneflow
