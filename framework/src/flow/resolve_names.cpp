#include <algorithm>
#include <unordered_map>

#include "core/names.hpp"
#include "flow/checks.hpp"
#include "flow/definition.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

class Resolver {
 public:
  Resolver(const Model& model, Findings& findings)
      : model_(model), index_(model), findings_(findings) {}

  void visit(State& state, StateId id) {
    if (id != root_state) check_own_name(state, id);
    for (const Reference& former : state.former_names) check_former_name(former, state);
    for (Reference& initial : state.initial) resolve(initial);
    for (const EventSpec& event : state.defers) check_text("an event", event.name, state.place);
    for (Transition& transition : state.transitions) {
      for (const EventSpec& event : transition.events) {
        check_text("an event", event.name, transition.place);
      }
      for (Target& target : transition.targets) resolve(target.state);
    }
    const auto resolve_guard = [this](Guard& guard, EventAtHand /*event*/) {
      if (guard.kind == Guard::Kind::in_state) resolve(guard.state);
    };
    Walk{resolve_guard}.state(state);
  }

 private:
  void check_text(const std::string& what, std::string_view name, const Place& place) {
    const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
    if (name.empty()) {
      findings_.error(place, what + " needs a name");
    } else if (std::ranges::any_of(name, is_control)) {
      findings_.error(place, "the name of " + what + " must be printable text on one line");
    } else if (name.front() == ' ' || name.back() == ' ') {
      findings_.error(place, "the name " + in_quotes(name) + " begins or ends with a space");
    }
  }

  void check_own_name(const State& state, StateId id) {
    check_text("a state", state.name, state.place);
    if (const StateId first = index_.find(state.name); first != id) {
      findings_.error(state.place, "the name " + in_quotes(state.name) +
                                       " is taken by the state on line " +
                                       std::to_string(model_.states[first].place.line) +
                                       "; names are unique within a flow");
    }
  }

  void check_former_name(const Reference& former, const State& state) {
    check_text("a state", former.name, former.place);
    const auto [owner, fresh] = former_owners_.emplace(former.name, &state);
    if (state.parent == no_state) {
      findings_.error(former.place, "was() is for states; the flow itself cannot have it");
    } else if (index_.find(former.name) != no_state) {
      findings_.error(former.place, in_quotes(former.name) +
                                        " cannot be a former name, since a state still has it");
    } else if (!fresh) {
      findings_.error(former.place, in_quotes(former.name) + " is already the former name of " +
                                        in_quotes(owner->second->name));
    }
  }

  void resolve(Reference& reference) {
    reference.id = index_.find(reference.name);
    if (reference.id != no_state) return;
    // A suggestion reads every name, so a flow that is wrong throughout gets only the first ones.
    const bool affordable = compared_ < 500'000 && !findings_.is_full();
    compared_ += model_.states.size();
    findings_.error(reference.place, affordable ? index_.unknown(reference.name)
                                                : "there is no state " + in_quotes(reference.name));
  }

  const Model& model_;
  StateIndex index_;
  Findings& findings_;
  std::unordered_map<std::string_view, const State*> former_owners_;
  std::size_t compared_ = 0;
};

}  // namespace

void resolve_names(Model& model, Findings& findings) {
  Resolver resolver{model, findings};
  for (StateId id = 0; id < model.states.size(); ++id) resolver.visit(model.states[id], id);
}

}  // namespace sceneflow::detail
