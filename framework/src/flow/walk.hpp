#pragma once

#include "flow/model.hpp"

namespace sceneflow::detail {

/// Whether an event can be the cause where a guard, action or target stands.
enum class EventAtHand : bool { no, perhaps };

/// Visits all of a model that can name a variable, however deep in scripts and branches. Each is
/// visited before what is inside it. A visitor has those of these calls that it wants:
///
///     (Guard&, EventAtHand)   (Action&, EventAtHand)   (Target&, EventAtHand)
///     (Transition&)           (CommandSpec&)           (Line&)
template <class Visitor>
class Walk {
 public:
  explicit Walk(Visitor& visitor) noexcept : visitor_(visitor) {}

  void model(auto& model) {
    for (auto& each : model.states) state(each);
  }

  void state(auto& state) {
    for (auto* list : action_lists(state)) actions(*list, EventAtHand::perhaps);
    for (auto& transition : state.transitions) {
      const EventAtHand event{transition.trigger == Trigger::event};
      visit(transition);
      for (auto& guard : transition.guards) visit(guard, event);
      actions(transition.actions, event);
      for (auto& target : transition.targets) visit(target, event);
    }
    for_each_command(state, [this](auto& each) { this->command(each); });
  }

  void actions(auto& list, EventAtHand event) {
    for (auto& action : list) {
      visit(action, event);
      for (auto& branch : action.branches) {
        for (auto& guard : branch.guards) visit(guard, event);
        actions(branch.actions, event);
      }
    }
  }

 private:
  void command(auto& spec) {
    visit(spec);
    if (!spec.script) return;
    for_each_line(spec.script->lines, [this](Line& line) {
      visit(line);
      for (Guard& guard : line.guards) visit(guard, EventAtHand::no);
      if (line.command) command(*line.command);
      actions(line.actions, EventAtHand{line.kind == Line::Kind::wait_for});
    });
  }

  void visit(auto& part, auto... more) {
    if constexpr (requires { visitor_(part, more...); }) visitor_(part, more...);
  }

  Visitor& visitor_;
};

/// Makes one visitor of several lambdas.
template <class... Lambdas>
struct Visitors : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Visitors(Lambdas...) -> Visitors<Lambdas...>;

}  // namespace sceneflow::detail
