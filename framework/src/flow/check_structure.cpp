#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "flow/checks.hpp"

namespace sceneflow::detail {
namespace {

class StructureCheck {
 public:
  StructureCheck(const Model& model, Findings& findings)
      : states_(model.states), findings_(findings) {}

  void run() {
    if (states_.size() == 1) findings_.error(states_[0].place, "a flow needs at least one state");
    if (!is_shallow_enough()) return;  // the other checks climb
    for (StateId id = 0; id < states_.size(); ++id) {
      check_state(id);
      check_initial(id);
      for (const Transition& transition : states_[id].transitions) check_transition(transition);
    }
  }

 private:
  bool is_shallow_enough() {
    std::vector<std::size_t> depths(states_.size());
    for (StateId id = 1; id < states_.size(); ++id) {
      depths[id] = depths[states_[id].parent] + 1;
      if (depths[id] > deepest_state) {
        findings_.error(states_[id].place, name(id) + " is past the state nesting limit of " +
                                               std::to_string(deepest_state) + " levels");
        return false;
      }
    }
    return true;
  }

  void check_state(StateId id) {
    const State& state = states_[id];
    const auto refuse = [&](const char* why) { findings_.error(state.place, name(id) + why); };
    const auto is_history = [&](StateId child) { return states_[child].is_history(); };
    if (state.is_history()) {
      if (state.final || state.command || !state.children.empty() || !state.with.empty() ||
          !state.transitions.empty() || !state.defers.empty() || !state.on_enter.empty() ||
          !state.on_exit.empty() || !state.on_suspend.empty() || !state.on_resume.empty() ||
          state.exit_via) {
        refuse(" is a history, which is never active: it can have nothing but an initial state");
      } else if (state.parent == root_state) {
        refuse(
            " could never record anything, since the top level is never left; put it in a state");
      }
    } else if (state.on_exit.size() > most_exit_actions) {
      refuse(" is past the limit of 65,535 exit actions");
    } else if (state.exit_via && id == root_state) {
      refuse(" is never left by a transition, so it cannot have an exit_via; give it to a state");
    } else if (state.final && id == root_state) {
      refuse(" cannot be final; mark one of its states");
    } else if (state.final && !state.children.empty()) {
      refuse(" is final, so it cannot have states in it; mark one of those");
    } else if (!state.children.empty() && std::ranges::all_of(state.children, is_history)) {
      refuse(" has a history but no state for it to record");
    }
  }

  void check_initial(StateId id) {
    const State& state = states_[id];
    const StateId owner = state.is_history() ? state.parent : id;
    std::vector<const Reference*> together;
    for (const Reference& initial : state.initial) {
      if (initial.id == no_state) continue;
      const State& target = states_[initial.id];
      if (!is_below(initial.id, owner)) {
        findings_.error(initial.place,
                        "the initial state " + name(initial.id) + " is not inside " + name(owner));
      } else if (state.is_history() && target.is_history() && target.parent == owner) {
        findings_.error(initial.place, "a history cannot default to a history of the same state");
      } else {
        together.push_back(&initial);
      }
    }
    check_together(together);
  }

  void check_transition(const Transition& transition) {
    const auto refuse = [&](const char* why) { findings_.error(transition.place, why); };
    const Move move = transition.move;
    const bool on_root = transition.source == root_state;
    if (move == Move::unfinished) {
      refuse("this transition goes nowhere; finish it with to(), push(), pop() or stay()");
    } else if (move == Move::skip) {
      if (!states_[transition.source].command) refuse("skip() needs a state that runs a command");
    } else if (transition.targets.empty() && move != Move::stay && move != Move::pop &&
               move != Move::back) {
      refuse("this transition needs at least one target");
    }
    if (transition.trigger == Trigger::after && transition.delay < Duration::zero()) {
      refuse("a delay must be zero or more");
    }
    if (on_root && transition.trigger == Trigger::success) {
      refuse("a flow that succeeds has ended, so it cannot have a success route");
    }
    if (move == Move::back && (on_root || is_region(transition.source))) {
      refuse("back() needs a state that takes turns with its siblings");
    }
    if (transition.keep_running && move != Move::push) {
      refuse("keep_running is for a push; any other transition ends the commands that it leaves");
    }
    if (transition.overlap && !leaves_and_enters(move) && move != Move::unfinished) {
      refuse(
          "overlap needs a transition that both leaves and enters a state, such as to or replace");
    }
    if (move == Move::random) check_weights(transition);

    std::vector<const Reference*> together;
    for (const Target& target : transition.targets) {
      if (target.state.id == no_state) continue;
      if (move == Move::push || move == Move::replace) check_stacked(transition, target.state);
      if (move == Move::pop_to) check_popped_to(transition, target.state);
      if (move == Move::to) together.push_back(&target.state);
    }
    check_together(together);
  }

  void check_weights(const Transition& transition) {
    double total = 0;
    for (const Target& target : transition.targets) {
      total += target.weight >= 0 ? target.weight : NAN;
    }
    if (!transition.targets.empty() && (!std::isfinite(total) || total <= 0)) {
      findings_.error(transition.place, "weights must be finite, not negative, and not all zero");
    }
  }

  void check_stacked(const Transition& transition, const Reference& target) {
    const StateId source = transition.source;
    const StateId parent = states_[target.id].parent;
    const char* why = nullptr;
    if (states_[target.id].is_history()) {
      why = "it is a history";
    } else if (is_region(target.id)) {
      why = "it is a region, which is always active beside its siblings";
    } else if (transition.move == Move::push &&
               (source == target.id || is_below(source, target.id))) {
      why = "it is already there whenever this transition could be taken";
    } else if (const StateId common = common_ancestor(source, parent);
               common != source && common != parent &&
               states_[common].kind != StateKind::parallel) {
      why = "its parent is never active together with this transition's state";
    }
    if (why != nullptr) {
      findings_.error(target.place, name(target.id) + " cannot go on a stack: " + why);
    }
  }

  void check_popped_to(const Transition& transition, const Reference& target) {
    const char* why = nullptr;
    if (states_[target.id].is_history()) {
      why = "it is a history; use to";
    } else if (transition.source == target.id || is_below(transition.source, target.id)) {
      why = "it is active whenever this transition could be taken; use to";
    }
    if (why != nullptr) {
      findings_.error(target.place, "there is no popping to " + name(target.id) + ": " + why);
    }
  }

  /// States that are entered at once must lie in different regions.
  void check_together(std::vector<const Reference*> states) {
    // A history stands for all that is inside its parent.
    const auto spot = [&](const Reference* state) {
      return states_[state->id].is_history() ? states_[state->id].parent : state->id;
    };
    std::ranges::stable_sort(states, {}, spot);
    for (std::size_t i = 1; i < states.size(); ++i) {
      const StateId common = common_ancestor(spot(states[i - 1]), spot(states[i]));
      if (common == spot(states[i - 1]) || states_[common].kind != StateKind::parallel) {
        findings_.error(states[i]->place, name(states[i - 1]->id) + " and " + name(states[i]->id) +
                                              " are not in different regions of a parallel state");
      }
    }
  }

  [[nodiscard]] StateId common_ancestor(StateId a, StateId b) const {
    while (a != b) {
      StateId& later = a > b ? a : b;
      later = states_[later].parent;
    }
    return a;
  }

  [[nodiscard]] bool is_below(StateId state, StateId ancestor) const {
    return state != ancestor && common_ancestor(state, ancestor) == ancestor;
  }

  [[nodiscard]] bool is_region(StateId id) const {
    return states_[states_[id].parent].kind == StateKind::parallel;
  }

  [[nodiscard]] std::string name(StateId id) const {
    return id == root_state ? "the flow" : in_quotes(states_[id].name);
  }

  const std::vector<State>& states_;
  Findings& findings_;
};

}  // namespace

void check_structure(const Model& model, Findings& findings) {
  StructureCheck{model, findings}.run();
}

}  // namespace sceneflow::detail
