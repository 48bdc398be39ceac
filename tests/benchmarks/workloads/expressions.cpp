// The workload `bare`, with an expression as each transition's guard. The unit is one event.

#include "flow/definition.hpp"
#include "harness/game.hpp"

namespace bench {
namespace {

namespace detail = sceneflow::detail;

void expression_guard(Meter& meter) {
  Builder ring;
  ring.var("herbs", 0).var("needed", 3).var("done", false);
  add_ring(ring);
  // Only a file can have an expression, and the benchmarks read none.
  detail::Model model = detail::definition_of(ring.build().value())->model;
  for (detail::State& state : model.states) {
    for (detail::Transition& transition : state.transitions) {
      detail::Guard& guard = transition.guards.emplace_back();
      guard.kind = detail::Guard::Kind::expression;
      guard.expression = {"herbs >= needed and not done", {}};
    }
  }
  Game game;
  Loop loop;
  Machine machine{loop, detail::as_flow<Game>(detail::compile(std::move(model))).value(), game};
  machine.start();
  machine.set_var("herbs", 3);
  meter.steps(game.count, 1, [&] { machine.send(Next{}); });
}

const Suite suite{"sceneflow", {{"expression_guard", expression_guard}}};

}  // namespace
}  // namespace bench
