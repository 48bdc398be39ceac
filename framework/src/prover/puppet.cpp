#include "prover/puppet.hpp"

#include <algorithm>

#include "machine/inner_flows.hpp"
#include "machine/life_cycle.hpp"
#include "persist/restore.hpp"
#include "prover/byte_table.hpp"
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

Puppet::Puppet(const Flow<NoGame>& flow, const Survey& survey, const CompiledState* goal)
    : LoneMachine(flow),
      Probe(state_machine, Interest::transitions | (goal != nullptr ? Interest::states : 0)),
      choices(survey),
      goal_(goal) {
  if (survey.asks_the_game || survey.draws) Instrumentation::of(chart()).consult(&choices);
}

Puppet::~Puppet() {
  state_machine.stop();
  Instrumentation::of(chart()).consult(nullptr);
}

/// The stop comes first, so that what the exit actions do cannot reach the next situation.
void Puppet::load(const Save* save) {
  Chart& flow = chart();
  flow.scheduler.call([&] { end_chart(flow, nullptr); });
  flow.observe_outcome();
  if (save != nullptr) flow.scheduler.call([&] { restore_machine(flow, *save, {}); });
}

Puppet::Effect Puppet::play(const GameMove* move) {
  using enum Step::Kind;
  has_met_goal_ = false;
  trail_.clear();
  effect_ = move != nullptr && move->step.kind == send ? Effect::nothing : Effect::anything;
  choices.begin_step();
  if (move == nullptr) {
    state_machine.start();
  } else if (const Step& step = move->step; step.kind == send) {
    const Delivery delivery = state_machine.send(*move->event);
    const bool is_plain = delivery == Delivery::ignored ||
                          (delivery == Delivery::handled && effect_ == Effect::variables);
    if (!is_plain || !chart().running()) effect_ = Effect::anything;
  } else if (step.kind == wait) {
    own_loop.advance(step.length);
  } else if (step.kind == skip) {
    state_machine.skip(step.name);
  } else {
    end_target(state_machine, step.name,
               step.kind == succeed ? success() : fault("failed by a script"));
  }
  choices.end_step();
  return effect_;
}

void Puppet::before_transition(const Chart& flow, const Plan& plan, const Cause& cause) {
  // A fault may have cut a list of actions short, anywhere.
  if (const Outcome* outcome = cause.outcome(); outcome && !outcome->ok()) {
    trail_ += outcome->reason();
  }
  const Transition* transition = plan.rule != nullptr ? plan.rule->transition : nullptr;
  const bool is_quiet = transition != nullptr && !flow.is_inner &&
                        !is_outcome(transition->trigger) && changes_only_variables(*transition);
  put_number(trail_, transition != nullptr ? transition->number + 1 : 0);
  put_number(trail_, plan.route->targets.empty() ? root_state : plan.route->targets.front());
  effect_ = std::max(effect_, is_quiet ? Effect::variables : Effect::anything);
}

void Puppet::on_state(const Chart& /*flow*/, const CompiledState& state, Moment moment) {
  if (&state == goal_ && (moment == Moment::enter || moment == Moment::resume)) {
    has_met_goal_ = true;
  }
}

bool Puppet::is_at_goal() const {
  if (goal_ == nullptr) return !chart().running();
  bool found = false;
  for_each_chart(chart(), [&](Chart& flow) {
    found = found || (&flow.table()[root_state] == goal_->path[0] && flow.find(*goal_) != nullptr);
  });
  return found;
}

const Outcome* Puppet::stray_fault() const {
  const Outcome* outcome = state_machine.outcome();
  if (outcome == nullptr || outcome->ok()) return nullptr;
  const Activation* top = chart().root.child;
  const bool ends_the_flow = top != nullptr && top->compiled->final;
  return outcome->code() == Errc::failed && ends_the_flow ? nullptr : outcome;
}

}  // namespace sceneflow::detail::proving
