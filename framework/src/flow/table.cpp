#include "flow/table.hpp"

#include <algorithm>

#include <sceneflow/assert.hpp>

#include "expression/term.hpp"

namespace sceneflow::detail {
namespace {

bool belongs_to(Trigger trigger, Topic topic) {
  switch (topic) {
    case Topic::event:
      return trigger == Trigger::event;
    case Topic::success:
      return trigger == Trigger::success || trigger == Trigger::outcome;
    case Topic::fault:
      return trigger == Trigger::fault || trigger == Trigger::outcome;
    case Topic::eventless:
      return trigger == Trigger::when || trigger == Trigger::always;
    case Topic::after:
      break;
  }
  return trigger == Trigger::after;
}

CompiledState::Shape shape_of(const State& state) {
  if (state.is_history()) return CompiledState::Shape::history;
  if (state.children.empty()) return CompiledState::Shape::leaf;
  return state.kind == StateKind::parallel ? CompiledState::Shape::parallel
                                           : CompiledState::Shape::compound;
}

/// Whether the two can be active at once.
bool can_coincide(const CompiledState& source, const CompiledState& target) {
  if (target.shape == CompiledState::Shape::history) return can_coincide(source, *target.parent);
  const CompiledState* common = &source;
  while (common != &target && !common->contains(target.id)) common = common->parent;
  return common == &source || common == &target || common->shape == CompiledState::Shape::parallel;
}

template <class T>
T& append(std::vector<T>& records, T record) {
  SCENEFLOW_ASSERT(records.size() < records.capacity(), "the table's records must not move");
  return records.emplace_back(record);
}

template <class T>
Run<T> last_of(const std::vector<T>& records, std::size_t count) {
  const T* end = records.data() + records.size();
  return {end - count, end};
}

}  // namespace

const Action& skip_action() noexcept {
  static const Action action{};
  return action;
}

Table::Table(const Model& model) {
  reserve(model);
  add_shapes(model);
  add_paths();
  for (CompiledState& state : states_) state.initial = default_entry(state);
  for (CompiledState& state : states_) {
    const State& described = *state.model;
    add_rules(state);
    state.entry_actions = add_actions(described.on_enter);
    state.exit_actions = add_actions(described.on_exit);
    state.suspend_actions = add_actions(described.on_suspend);
    state.resume_actions = add_actions(described.on_resume);
    state.default_route = route_to(state.inside(), {});
    if (state.parent) state.route_from_parent = route_to(state.parent->inside(), {&state.id, 1});
    state.succeeds_at_once = state.shape == CompiledState::Shape::leaf && !described.command &&
                             (state.final || !state.rules(Topic::success).empty());
    state.command = described.command ? &*described.command : nullptr;
    state.starts_commands_late = model.starts_commands_late;
    state.waits = !state.rules(Topic::after).empty() || !state.rules(Topic::eventless).empty();
    state.has_node = state.runs_commands || !state.rules(Topic::after).empty();
    state.enters_plainly = !state.final && !state.runs_commands && !state.succeeds_at_once &&
                           !state.waits && state.exit_actions.empty() &&
                           std::ranges::all_of(state.entry_actions, &CompiledAction::invoke);
  }
  for (auto state = states_.rbegin(); state->parent != nullptr; ++state) {
    const bool gets_cause = state->runs_commands || !state->entry_actions.empty() ||
                            !state->model->initial_actions.empty() || state->passes_cause_on;
    states_[state->parent->id].passes_cause_on |=
        gets_cause || !state->parent->model->initial_actions.empty();
  }
  add_event_indexes();
}

void Table::reserve(const Model& model) {
  std::size_t rules = 0;
  std::size_t operations = 0;
  std::size_t tests = 0;
  std::size_t routes = 0;
  std::size_t ids = 0;
  for (const State& state : model.states) {
    ids += state.initial.size() + 1;
    for (const auto* actions : action_lists(state)) operations += actions->size();
    transition_count_ += state.transitions.size();
    for (const Transition& transition : state.transitions) {
      const std::size_t copies = transition.trigger == Trigger::outcome ? 2 : 1;
      rules += std::max(copies, transition.events.size());
      operations += copies * (transition.actions.size() + (transition.move == Move::skip ? 1 : 0));
      tests += copies * transition.guards.size();
      (picks_a_target(transition.move) ? routes : ids) += copies * transition.targets.size();
    }
  }
  rules_.reserve(rules);
  actions_.reserve(operations);
  guards_.reserve(tests);
  routes_.reserve(routes);
  ids_.reserve(ids);
}

void Table::add_shapes(const Model& model) {
  states_.resize(model.states.size());
  for (auto id = static_cast<StateId>(states_.size()); id-- > 0;) {
    const State& described = model.states[id];
    CompiledState& state = states_[id];
    state.id = id;
    state.end = described.children.empty() ? id + 1 : states_[described.children.back()].end;
    state.parent = id == root_state ? nullptr : &states_[described.parent];
    state.model = &described;
    state.name = described.name;
    state.shape = shape_of(described);
    state.final = described.final;
    state.has_with = !described.with.empty();
    state.runs_commands = described.command || state.has_with || described.exit_via;
    if (described.exit_via) with_exit_via_.push_back(id);
    state.defers = !described.defers.empty();
    if (described.is_history()) states_[described.parent].has_history = true;
  }
  std::ranges::reverse(with_exit_via_);
}

/// Only a state without children has a path of its own. Any other shares its first child's.
void Table::add_paths() {
  std::size_t size = 0;
  for (CompiledState& state : states_) {
    if (state.parent != nullptr) state.depth = static_cast<std::uint8_t>(state.parent->depth + 1);
    if (state.end == state.id + 1) size += state.depth + 1U;
  }
  paths_.resize(size);
  const CompiledState** path = paths_.data();
  for (CompiledState& state : states_) {
    state.path = path;
    if (state.end > state.id + 1) continue;
    for (const CompiledState* at = &state; at != nullptr; at = at->parent) path[at->depth] = at;
    path += state.depth + 1;
  }
}

std::span<const StateId> Table::default_entry(const CompiledState& state) {
  std::vector<StateId> ids;
  for (const Reference& initial : state.model->initial) ids.push_back(initial.id);
  if (!ids.empty()) return add_ids(std::move(ids));

  const CompiledState& owner = state.shape == CompiledState::Shape::history ? *state.parent : state;
  const auto is_state = [&](StateId id) {
    return states_[id].shape != CompiledState::Shape::history;
  };
  if (&owner != &state && std::ranges::all_of(owner.initial, [&](StateId id) {
        return is_state(id) || states_[id].parent != &owner;
      })) {
    return owner.initial;
  }
  if (owner.shape != CompiledState::Shape::compound) return {};
  return add_ids({*std::ranges::find_if(owner.model->children, is_state)});
}

void Table::add_rules(CompiledState& state) {
  state.rule_bounds.front() = rules_.data() + rules_.size();
  for (const Topic topic : all_topics) {
    for (const Transition& transition : state.model->transitions) {
      if (!belongs_to(transition.trigger, topic)) continue;
      add_rule(state, transition);
      state.runs_commands |= transition.via.has_value();
      state.has_variable_delays |= transition.delay_variable.has_value();
      state.polls |= transition.trigger == Trigger::when;
      state.has_guarded_always |=
          transition.trigger == Trigger::always && !transition.guards.empty();
    }
    state.rule_bounds[static_cast<std::size_t>(topic) + 1] = rules_.data() + rules_.size();
  }
  std::stable_sort(rules_.end() - std::ssize(state.rules(Topic::after)), rules_.end(),
                   [](const Rule& a, const Rule& b) { return timer_key(a) < timer_key(b); });
}

void Table::add_rule(const CompiledState& state, const Transition& transition) {
  Rule rule{};
  rule.transition = &transition;
  rule.delay = transition.delay;
  rule.polled = transition.trigger == Trigger::when;
  rule.move = transition.move;
  rule.guards = add_guards(transition.guards);
  rule.actions = add_actions(transition.actions);
  if (rule.move == Move::skip) {
    rule.move = Move::stay;
    append(actions_, {nullptr, nullptr, &skip_action()});
    rule.actions = last_of(actions_, transition.actions.size() + 1);
  }
  rule.graceful = transition.via.has_value();
  rule.only_calls_guards = std::ranges::all_of(rule.guards, &CompiledGuard::invoke);
  rule.is_decision = rule.guards.size() == 1 && !rule.polled && !rule.only_calls_guards &&
                     rule.guards.first->function != nullptr;
  rule.consumes = transition.consume;
  add_routes(rule, state);
  rule.may_wait = may_wait(rule);
  rule.is_plain = !rule.graceful && !rule.may_wait && !rule.polled && !transition.overlap;
  rule.is_fixed = rule.move == Move::to && rule.route.reach.domain->contains(state.id) &&
                  !rule.route.has_regions && !rule.route.entries.empty() && rule.is_plain &&
                  !rule.consumes;
  if (transition.trigger != Trigger::event) {
    append(rules_, rule);
    return;
  }
  for (const EventSpec& event : transition.events) {
    rule.event = event.pattern();
    append(rules_, rule);
  }
}

void Table::add_routes(Rule& rule, const CompiledState& source) {
  const Transition& transition = *rule.transition;
  if (picks_a_target(rule.move)) {
    rule.choices = routes_.data() + routes_.size();
    for (const Target& target : transition.targets) {
      const std::span<const StateId> one{&states_[target.state.id].id, 1};
      append(routes_, route_to(reach_of(source, one, transition.reenter), one));
    }
  }
  if (rule.move != Move::to && rule.move != Move::push && rule.move != Move::replace) return;

  std::vector<StateId> ids;
  for (const Target& target : transition.targets) ids.push_back(target.state.id);
  const std::span<const StateId> targets = add_ids(std::move(ids));
  const Reach reach = rule.move == Move::to && !transition.keeps_parallel
                          ? reach_of(source, targets, transition.reenter)
                          : states_[targets.front()].parent->inside();
  rule.route = route_to(reach, targets);
  if (rule.polled && can_coincide(source, states_[targets.front()])) rule.only_calls_guards = false;
}

bool Table::may_wait(const Rule& rule) const noexcept {
  if (!leaves(rule.move)) return false;
  const Reach& reach = rule.route.reach;
  if (reach.domain == nullptr) return !with_exit_via_.empty();  // the moment decides what it leaves
  const auto first = std::ranges::lower_bound(with_exit_via_, reach.first);
  return first != with_exit_via_.end() && reach.covers(*first);
}

void Table::add_event_indexes() {
  std::size_t size = 0;
  for (const CompiledState& state : states_) {
    size += EventIndex::slots_for(state.rules(Topic::event).size());
  }
  slots_.resize(size);
  std::span<EventIndex::Slot> free_slots = slots_;

  // A state that is pushed on others is asked for the events that those defer.
  std::vector<std::uint32_t> deferred_below(states_.size());
  for (auto id = static_cast<StateId>(states_.size()); id-- > 0;) {
    CompiledState& state = states_[id];
    std::uint32_t deferred = 0;
    for (const EventSpec& event : state.model->defers) {
      deferred |= EventIndex::first_words_of(event.name);
    }
    state.events.add_concerns(deferred);
    if (state.parent != nullptr) deferred_below[state.parent->id] |= deferred | deferred_below[id];
  }
  for (CompiledState& state : states_) {
    if (state.parent != nullptr && state.parent->shape == CompiledState::Shape::compound) {
      state.events.add_concerns(deferred_below[state.parent->id]);
      state.siblings_defer = deferred_below[state.parent->id] != 0;
    }
    const std::span<Rule> rules{rules_.data() + (state.rule_bounds.front() - rules_.data()),
                                state.rules(Topic::event).size()};
    state.events.build(rules, free_slots.first(EventIndex::slots_for(rules.size())));
    free_slots = free_slots.subspan(EventIndex::slots_for(rules.size()));
  }
}

Run<CompiledAction> Table::add_actions(std::span<const Action> actions) {
  for (const Action& action : actions) {
    const Callback::Invoke invoke = action.args ? nullptr : action.callback.invoke;
    append(actions_, {invoke, action.callback.address(), &action});
  }
  return last_of(actions_, actions.size());
}

Run<CompiledGuard> Table::add_guards(std::span<const Guard> guards) {
  for (const Guard& guard : guards) {
    const Callback::Invoke invoke =
        guard.kind == Guard::Kind::call && !guard.args ? guard.callback.invoke : nullptr;
    const Decision* decision = guard.expression ? &guard.expression->term->decision : nullptr;
    const void* function = invoke != nullptr ? guard.callback.address() : nullptr;
    if (decision != nullptr && !decision->empty()) function = decision;
    append(guards_, {invoke, function, &guard, guard.negated ? 0.0 : 1.0});
  }
  return last_of(guards_, guards.size());
}

std::span<const StateId> Table::add_ids(std::vector<StateId> ids) {
  std::ranges::sort(ids);
  for (const StateId id : ids) append(ids_, id);
  return std::span{ids_}.last(ids.size());
}

}  // namespace sceneflow::detail
