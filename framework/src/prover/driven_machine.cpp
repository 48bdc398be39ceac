#include "prover/driven_machine.hpp"

#include <algorithm>

#include "machine/guards.hpp"
#include "machine/inner_flows.hpp"
#include "machine/life_cycle.hpp"
#include "persist/restore.hpp"
#include "script/step_targets.hpp"

namespace sceneflow::detail::proving {
namespace {

bool changes_only_variables(const Transition& transition) {
  const auto is_quiet = [](const Action& action) {
    using enum Action::Kind;
    return action.kind == set || action.kind == call || action.kind == log;
  };
  return transition.move == Move::stay && !transition.via &&
         std::ranges::all_of(transition.actions, is_quiet);
}

}  // namespace

DrivenMachine::DrivenMachine(const Flow<NoGame>& flow, const Layout& layout,
                             const Question& question, Choices& choices)
    : LoneMachine(flow),
      Probe(state_machine, Interest::all & ~Interest::commands),
      layout_(layout),
      question_(question),
      choices_(choices) {
  Instrumentation::of(chart()).consult(this);
}

DrivenMachine::~DrivenMachine() {
  state_machine.stop();
  Instrumentation::of(chart()).consult(nullptr);
}

/// The stop comes first, so that what the exit actions do cannot reach the next situation.
void DrivenMachine::load(const Save* save) {
  Chart& flow = chart();
  flow.scheduler.call([&] { end_chart(flow, nullptr); });
  flow.observe_outcome();
  if (save != nullptr) flow.scheduler.call([&] { restore_machine(flow, *save, {}); });
}

DrivenMachine::Effect DrivenMachine::play(const Step* step, const Event& event,
                                          Footprint& footprint) {
  using enum Step::Kind;
  has_outer_transition_ = has_met_goal_ = has_met_unless_ = false;
  const bool is_send = step != nullptr && step->kind == send;
  effect_ = is_send ? Effect::nothing : Effect::anything;
  sent_ = is_send ? &event : nullptr;
  footprint_ = &footprint;
  choices_.begin_step();
  if (step == nullptr) {
    state_machine.start();
  } else if (is_send) {
    const Delivery delivery = state_machine.send(event);
    const bool is_plain = delivery == Delivery::ignored ||
                          (delivery == Delivery::handled && effect_ == Effect::variables);
    if (!is_plain || !chart().running()) effect_ = Effect::anything;
  } else if (step->kind == wait) {
    own_loop.advance(step->length);
  } else if (step->kind == skip) {
    state_machine.skip(step->name);
  } else {
    end_target(state_machine, step->name,
               step->kind == succeed ? success() : fault("failed by a script"));
  }
  choices_.end_step();
  footprint_ = nullptr;
  return effect_;
}

void DrivenMachine::for_each_ready_rule(RegionId region, const Event* event, Footprint& footprint,
                                        FunctionRef<void(const Chart&, const Rule&)> visit) {
  Cause cause;
  Access::impl(cause).event = event;
  Outcome kept_from_the_flow = fault("of a guard");
  footprint_ = &footprint;
  for_each_chart(chart(), [&](Chart& flow) {
    if (flow.pause_count() > 0) return;
    for_each_active(flow.root, [&](Activation& state) {
      if (layout_.region_of(flow, *state.compiled) != region) return;
      for (const Rule& rule : state.compiled->rules(event ? Topic::event : Topic::eventless)) {
        if (event != nullptr && !rule.event.matches(*event)) continue;
        has_asked_the_game_ = false;
        const Enabled answer =
            ask_guards(flow, cause, {.routed_fault = &kept_from_the_flow}, rule.guards, state);
        if (answer != Enabled::no || has_asked_the_game_) visit(flow, rule);
      }
    });
  });
  footprint_ = nullptr;
}

void DrivenMachine::on_delivered(const Chart& flow, const Event& event, Delivery /*how*/) {
  if (footprint_ == nullptr || flow.is_inner) return;
  // The caller knows which regions take the move's own event.
  if (sent_ != nullptr && sent_->name() == event.name()) {
    sent_ = nullptr;
  } else {
    footprint_->on_event(event.name());
  }
}

void DrivenMachine::before_transition(const Chart& flow, const Plan& plan, const Cause& /*cause*/) {
  const Transition* transition = plan.rule != nullptr ? plan.rule->transition : nullptr;
  const bool is_quiet = transition != nullptr && !flow.is_inner &&
                        !is_outcome(transition->trigger) && changes_only_variables(*transition);
  has_outer_transition_ = has_outer_transition_ || !flow.is_inner;
  effect_ = std::max(effect_, is_quiet ? Effect::variables : Effect::anything);
}

void DrivenMachine::on_state(const Chart& flow, const CompiledState& state, Moment moment) {
  if (footprint_ == nullptr) return;
  footprint_->on_state(flow, state, moment);
  if (moment != Moment::enter && moment != Moment::resume) return;
  const auto is_this = [&](const StatePath& state_path) { return state_path.is(flow, state); };
  has_met_goal_ = has_met_goal_ || (question_.goal && is_this(*question_.goal));
  has_met_unless_ = has_met_unless_ || std::ranges::any_of(question_.unless_states, is_this);
}

void DrivenMachine::on_variable_set(const Chart& flow, VariableId id, bool /*from_outside*/) {
  if (footprint_ == nullptr) return;
  footprint_->on_set(flow, id);
  choices_.forget_answers_about(flow.definition()->model.variables[id].name);
  // A script hears the move's event before the transitions do. If it sets a variable, their guards
  // may now hold in regions that the caller has ruled out.
  if (sent_ != nullptr && !flow.is_inner && !has_outer_transition_) {
    footprint_->on_event(sent_->name());
  }
}

void DrivenMachine::on_finished(const Chart& flow) {
  choices_.forget_answers_to(flow);
  if (footprint_ != nullptr && flow.is_inner) footprint_->on_finished(flow);
}

double DrivenMachine::answer(const Chart& flow, const Callback& asked, const Args* args) {
  has_asked_the_game_ = true;
  return choices_.answer(flow, asked, args);
}

double DrivenMachine::draw(std::span<const Target> targets) { return choices_.draw(targets); }

void DrivenMachine::on_read(const Chart& flow, const Term& term, const Activation& reader) {
  if (footprint_ != nullptr) footprint_->on_read(flow, term, reader);
}

void DrivenMachine::on_read_variable(const Chart& flow, VariableId variable) {
  if (footprint_ != nullptr) footprint_->on_read_variable(flow, variable);
}

void DrivenMachine::on_read_state(const Chart& flow, StateId state) {
  if (footprint_ != nullptr) footprint_->on_read_state(flow, state);
}

bool DrivenMachine::is_at_goal() const {
  return question_.goal ? question_.goal->is_active_in(chart()) : !chart().running();
}

bool DrivenMachine::has_suspended_timer() const {
  bool found = false;
  chart().for_each_node([&found](const Node& node) {
    found = found || (node.wait() == Wait::timer && node.paused());
  });
  return found;
}

const Outcome* DrivenMachine::stray_fault() const {
  const Outcome* outcome = state_machine.outcome();
  if (outcome == nullptr || outcome->ok()) return nullptr;
  const Activation* top = chart().root.child;
  const bool ends_the_flow = top != nullptr && top->compiled->final;
  return outcome->code() == Errc::failed && ends_the_flow ? nullptr : outcome;
}

}  // namespace sceneflow::detail::proving
