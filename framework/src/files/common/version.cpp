#include "files/common/version.hpp"

#include <algorithm>

#include "flow/walk.hpp"

namespace sceneflow::detail {

bool needs_version_2(const Model& model) {
  bool found =
      !model.variables.empty() || std::ranges::any_of(model.states, [](const State& state) {
        return state.exit_via || state.rebuild;
      });
  const Visitors look{
      [&](const Guard& guard, EventAtHand) { found = found || guard.args || guard.expression; },
      [&](const Target& target, EventAtHand) { found = found || target.expression; },
      [&](const Action& action, EventAtHand) {
        found = found || action.args || action.expression || !action.parameters.empty() ||
                action.kind == Action::Kind::send_up;
      },
      [&](const Transition& transition) {
        found = found || transition.overlap || transition.keep_running ||
                transition.move == Move::pop_to || transition.move == Move::skip;
      },
      [&](const CommandSpec& command) {
        found = found || command.script || (command.flow && !command.args.empty());
      }};
  Walk{look}.model(model);
  return found;
}

}  // namespace sceneflow::detail
