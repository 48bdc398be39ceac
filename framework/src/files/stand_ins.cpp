#include "files/stand_ins.hpp"

#include "command/command_node.hpp"

namespace sceneflow::detail {
namespace {

struct StandIn : Command<NoGame> {
  explicit StandIn(Args given) : args(std::move(given)) {}
  Args args;
};

struct StandInVia : StandIn {
  using StandIn::StandIn;
  void on_start() override { finish(success()); }
};

template <class S>
CommandMaker stand_in_maker() {
  return {[](const Args& args) { return make_command<NoGame, S>(args); }, true};
}

}  // namespace

const Args* args_of_stand_in(const CommandNode& command) noexcept {
  const bool is_one = command.command() != nullptr && (command.type()->id == type_id<StandIn> ||
                                                       command.type()->id == type_id<StandInVia>);
  return is_one ? &static_cast<const StandIn*>(command.command())->args : nullptr;
}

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
