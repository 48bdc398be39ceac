#include "introspect/rehearsal.hpp"

#include <algorithm>
#include <set>

#include "core/event_data.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "expression/term.hpp"
#include "flow/phrases.hpp"
#include "introspect/choose_plans.hpp"
#include "introspect/variable_view.hpp"
#include "machine/deferred_events.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {
namespace {

/// Such as "play -> over", "play pushes menu" or "menu pops".
std::string move_words(const CompiledState& source, const Rule& rule) {
  const std::string from{source.parent != nullptr ? source.name : "the flow"};
  const std::string targets =
      join_text(rule.transition->targets, picks_a_target(rule.move) ? " or " : ", ",
                [](const Target& target) { return target.state.name; });
  if (rule.transition->move == Move::skip) return from + " skips";
  if (rule.move == Move::stay) return from + " stays";
  if (rule.move == Move::back) return from + " goes back";
  if (rule.move == Move::pop) return from + " pops";
  if (rule.move == Move::pop_to) return from + " pops to " + targets;
  if (rule.move == Move::push) return from + " pushes " + targets;
  return from + (rule.move == Move::replace ? " gives way to " : " -> ") + targets;
}

std::string move_words(const Plan& plan) { return move_words(*plan.source->compiled, *plan.rule); }

/// What a plan that is taken has worked out, and what it waits for.
std::string taken_words(const Plan& plan) {
  std::string words = "taken";
  const CompiledState& source = *plan.source->compiled;
  if (picks_a_target(plan.move) || plan.move == Move::back) {
    words += ", to " + state_words(source.beside(plan.route->targets.front()));
    if (plan.move != Move::back) words += plan.move == Move::best ? " by score" : " by chance";
  } else if (plan.move == Move::pop) {
    words += ", to " + state_words(*plan.domain->child->next->compiled);
  }
  std::vector<std::string> awaited;
  if (plan.rule->graceful) awaited.push_back(plan.rule->transition->via->name);
  for_each_left(plan, [&](const Activation& state) {
    const bool is_over = state.node != nullptr && state.node->exit_progress == ExitProgress::over;
    const auto& exit_via = state.compiled->model->exit_via;
    if (exit_via && !is_over) awaited.push_back(exit_via->name);
  });
  return words + (awaited.empty() ? "" : ", after " + join_text(awaited, " and "));
}

/// Why `resolve_route` has said no.
std::string impossibility_words(const Plan& plan) {
  if (plan.move == Move::pop) return "nothing has been pushed";
  if (plan.move == Move::pop_to) return state_words(popped_to(plan)) + " cannot be resumed";
  if (plan.route == nullptr) {
    return plan.move == Move::back ? "no state came before it" : "no target has a score";
  }
  if (plan.domain == nullptr) return state_words(*plan.route->reach.domain) + " is not active";
  return state_words(plan.source->compiled->beside(plan.route->targets.front())) +
         " is on the stack already";
}

/// Names the graceful exit that absorbs a plan: one around its source, or else one in its way.
std::string leaving_words(const Chart& chart, const Plan& plan) {
  const GracefulExits& exits = *chart.parts.find<GracefulExits>();
  const GracefulExit* exit = nullptr;
  for (const Activation* at = plan.source; at != nullptr && exit == nullptr; at = at->parent) {
    exit = exits.find(*at);
  }
  for_each_activation(chart.root, [&](const Activation& state) {
    const GracefulExit* other = exit == nullptr ? exits.find(state) : nullptr;
    if (other != nullptr && other->plan.route->reach.overlaps(plan.route->reach)) exit = other;
  });
  SCENEFLOW_ASSERT(exit != nullptr, "only an exit that is under way absorbs a plan");
  return state_words(*exit->plan.source->compiled) + " is leaving: " + move_words(exit->plan) +
         " waits for " + (exit->via() != nullptr ? exit->via()->name : "an exit_via");
}

/// Such as " (herbs = 2, event = 'stone')".
std::string operand_words(const Chart& chart, const Expression& expression, const Event& event) {
  std::vector<std::string> operands;
  std::set<VariableId> listed;
  bool reads_it = false;
  for (const Operation& each : expression.term->operations) {
    reads_it = reads_it || reads_payload(each.op);
    if (!reads_variable(each.op) || !listed.insert(each.index).second) continue;
    const std::string& name = chart.definition()->model.variables[each.index].name;
    operands.push_back(describe_variable({name, variables_of(chart)[each.index]}));
  }
  if (const Args* args = reads_it ? event.payload<Args>() : nullptr) {
    operands.push_back(with_args("event =", *args));
  } else if (const auto text = reads_it ? text_form_of(event) : std::nullopt) {
    operands.push_back("event = " + in_quotes(*text));
  } else if (reads_it) {
    operands.emplace_back(has_data(event)
                              ? "the event's payload is no std::string, and has no to_text"
                              : "the event has no payload");
  }
  return operands.empty() ? "" : " (" + join_text(operands, ", ") + ')';
}

/// A guard without a name is known by its number, and by where its transition was written.
std::string guard_words(const Rule& rule, const Guard& guard) {
  if (guard.kind != Guard::Kind::call || !guard.callback.name.empty()) {
    const bool is_long = guard.expression.has_value();
    return '`' + (is_long ? with_single_spaces(guard.expression->text) : words_for(guard)) + '`';
  }
  const Transition& transition = *rule.transition;
  std::string words = "its guard";
  if (transition.guards.size() > 1) {
    words += ' ' + std::to_string(&guard - transition.guards.data() + 1) + " of " +
             std::to_string(transition.guards.size());
  }
  if (transition.place.source == nullptr) return words;
  const std::string& path = transition.place.source->path();
  return words + " at " + path.substr(path.find_last_of("/\\") + 1) + ':' +
         std::to_string(transition.place.line);
}

}  // namespace

std::string state_words(const CompiledState& state) {
  return state.parent != nullptr ? in_quotes(state.name) : "the flow";
}

std::string dormancy_words(const Activation& state) {
  const Activation* at = &state;
  while (at != nullptr && !at->is_set_aside()) at = at->parent;
  if (at == nullptr) return {};
  const std::string name = state_words(*at->compiled);
  if (!at->suspended) return name + " is under a modal";
  const Activation& top = *at->parent->child;
  return name + (at->covered ? " is covered" : " is suspended") +
         (top.suspended ? "" : " by " + state_words(*top.compiled));
}

std::string payload_words(const EventPattern& pattern, const Event& event) {
  if (pattern.kind == nullptr || pattern.name != event.name() || pattern.matches(event)) return {};
  return "the event holds no " + std::string{pattern.kind->type.short_name()};
}

Rehearsal::Rehearsal(Chart& chart, const Event& event, bool was_ignored) noexcept
    : chart_(chart), event_(event), was_ignored_(was_ignored) {
  Access::impl(cause_).event = &event;
}

Verdict Rehearsal::run() {
  SCENEFLOW_ASSERT(chart_.phase == Chart::Phase::running && chart_.scheduler.in_step(),
                   "the chart takes transitions");
  const Selector<Topic::event, Rehearsal*> selector{
      chart_, cause_, {.routed_fault = &fault_}, this};
  Plans plans{chart_.pool()};
  const Verdict verdict = choose_plans(selector, chart_, plans);
  has_failed_ = verdict == Verdict::failed;
  if (chart_.running()) settle_conflicts(plans);
  return verdict;
}

Enabled Rehearsal::ask_guards_of(const Rule& rule, Activation& state) {
  const bool needs_only_guards = rule.move == Move::to || rule.move == Move::stay;
  for (const CompiledGuard& each : rule.guards) {
    const bool is_known = was_ignored_ && needs_only_guards && &each + 1 == rule.guards.end();
    const Enabled answer =
        is_known ? Enabled::no
                 : ask_guard(chart_, cause_, {.routed_fault = &fault_}, *each.guard, state);
    if (!chart_.running()) return Enabled::failed;
    if (answer == Enabled::yes) continue;
    results_[&rule] = answer == Enabled::no ? "not taken, since " + why_no(rule, *each.guard)
                                            : "a fault, since " + guard_words(rule, *each.guard) +
                                                  " fails: " + fault_.reason();
    return answer;
  }
  return Enabled::yes;
}

void Rehearsal::on_plan(const Plan& plan, Verdict verdict) {
  if (!chart_.running()) return;
  if (verdict != Verdict::none) answered_.push_back(plan.source);
  if (verdict == Verdict::chosen) {
    chosen_.push_back(plan);
  } else if (verdict == Verdict::absorbed) {
    keepers_.push_back(plan.source);
    results_[plan.rule] = "absorbed, since " + leaving_words(chart_, plan);
  } else if (verdict == Verdict::failed) {
    results_[plan.rule] = "a fault: " + fault_.reason();
  } else {
    results_[plan.rule] = "not taken, since " + impossibility_words(plan);
  }
}

void Rehearsal::on_deferral(const Activation& state, Verdict verdict) {
  if (verdict == Verdict::none) return;
  answered_.push_back(&state);
  keepers_.push_back(&state);
}

void Rehearsal::settle_conflicts(const Plans& kept) {
  std::set<const Rule*> taken;
  for (const Plan& plan : kept) taken.insert(plan.rule);
  for (const Plan& plan : chosen_) {
    results_[plan.rule] = !has_failed_ && taken.contains(plan.rule)
                              ? taken_words(plan)
                              : "not taken, since " + why_dropped(plan, kept);
  }
}

std::string Rehearsal::why_no(const Rule& rule, const Guard& guard) const {
  if (const EventKind* kind = guard.callback.needs;
      kind != nullptr && !EventPattern{kind->name, kind}.matches(event_)) {
    return guard_words(rule, guard) + " needs a " + std::string{kind->type.short_name()};
  }
  const std::string words = guard_words(rule, guard) + " says no";
  return guard.expression ? words + operand_words(chart_, *guard.expression, event_) : words;
}

std::string Rehearsal::why_dropped(const Plan& plan, const Plans& kept) const {
  if (has_failed_) return "another transition faults";
  for (const Activation* keeper : keepers_) {
    if (plan.source->compiled->contains(keeper->compiled->id)) {
      return state_words(*keeper->compiled) + " keeps the event";
    }
  }
  const auto conflicts = [&](const Plan& other) {
    return other.rule != plan.rule && other.route->reach.overlaps(plan.route->reach);
  };
  for (const Plan& other : kept) {
    if (conflicts(other)) return "it conflicts with " + move_words(other);
  }
  for (const Plan& other : kept) {
    if (other.rule->consumes) return move_words(other) + " consumes the event";
  }
  const auto rival = std::ranges::find_if(chosen_, conflicts);
  SCENEFLOW_ASSERT(rival != chosen_.end(), "it has lost to a plan that has lost in turn");
  return "it conflicts with " + move_words(*rival);
}

/// The state itself or one below it, or null.
const Activation* Rehearsal::answered_within(const Activation& state) const {
  const auto found = std::ranges::find_if(
      answered_, [&](const Activation* answered) { return answered->lies_within(state); });
  return found != answered_.end() ? *found : nullptr;
}

std::string Rehearsal::why_not_tried(const Activation& state, const Rule& rule) const {
  if (std::string words = payload_words(rule.event, event_); !words.empty()) return words;
  if (std::string words = dormancy_words(state); !words.empty()) return words;
  if (std::ranges::count(answered_, &state) > 0) return "an earlier one has the event";
  if (const Activation* inner = answered_within(state)) {
    return state_words(*inner->compiled) + " has the event first";
  }
  return "another transition faults";
}

void Rehearsal::add_reasons(const Activation& state, bool is_deferred,
                            std::vector<std::string>& reasons) const {
  for (const Activation* child = state.child; child != nullptr; child = child->next) {
    add_reasons(*child, is_deferred, reasons);
  }
  for (const Rule& rule : state.compiled->rules(Topic::event)) {
    if (!rule.event.matches(event_) && rule.event.name != event_.name()) continue;
    const auto result = results_.find(&rule);
    reasons.push_back(move_words(*state.compiled, rule) + ": " +
                      (result != results_.end()
                           ? result->second
                           : "not tried, since " + why_not_tried(state, rule)));
  }
  if (deferring_pattern(state, event_) == nullptr) return;
  const std::string name = state_words(*state.compiled);
  const std::string dormancy = dormancy_words(state);
  reasons.push_back(is_deferred
                        ? name + " defers it" + (dormancy.empty() ? "" : ", and " + dormancy)
                        : name + " would defer it if nothing took it");
}

}  // namespace sceneflow::detail
