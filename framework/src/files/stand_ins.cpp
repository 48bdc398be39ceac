#include "files/stand_ins.hpp"

namespace sceneflow::detail {
namespace {

struct StandIn : Command<NoGame> {
  explicit StandIn(const Args& /*args*/) {}
};

struct StandInVia : Command<NoGame> {
  explicit StandInVia(const Args& /*args*/) {}
  void on_start() override { finish(success()); }
};

template <class S>
CommandMaker stand_in_maker() {
  return {[](const Args& args) { return make_command<NoGame, S>(args); }, true};
}

}  // namespace

Registry<NoGame> stand_in_registry(Exits exits) {
  static const Bindings::StandIns stand_ins{
      stand_in_maker<StandIn>(), stand_in_maker<StandInVia>(),
      make_registered_callback<Purpose::score, NoGame>(
          [](NoGame&, const Cause&, const Args&) { return 0; })};
  static const Bindings::StandIns slow{stand_ins.command, stand_ins.command, stand_ins.callback};
  Registry<NoGame> registry;
  Access::impl(registry).stand_ins = exits == Exits::slow ? &slow : &stand_ins;
  return registry;
}

}  // namespace sceneflow::detail
