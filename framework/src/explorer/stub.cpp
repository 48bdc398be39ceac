#include <sceneflow/command.hpp>
#include <sceneflow/detail/make_command.hpp>
#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/detail/steps.hpp>

#include "explorer/stubs.hpp"
#include "introspect/machine_view.hpp"

namespace sceneflow::detail {
namespace {

/// A stub never looks at the controller, so one type serves every flow.
struct AnyController {};

Task end_after_a_step(CommandNode& command, Outcome outcome, Duration delay) {
  const auto sleep = [delay] { return Sleep{delay, true}; };
  if (delay > Duration::zero()) {
    Async<> step = waiting_step<void>(command, EventName{std::string_view{"stub"}}, sleep);
    co_await step;
  }
  co_return std::move(outcome);
}

class Stub final : public Command<AnyController> {
 public:
  Stub(Outcome outcome, Duration delay, bool is_script)
      : outcome_(std::move(outcome)), delay_(delay), is_script_(is_script) {}

  Task run() override {
    return is_script_ ? end_after_a_step(command_node_of(*this), outcome_, delay_) : end_later();
  }

 private:
  Task end_later() {
    if (delay_ > Duration::zero()) co_await wait(delay_);
    co_return outcome_;
  }

  Outcome outcome_;
  Duration delay_;
  bool is_script_;
};

Duration checked(AnyDuration delay) {
  if (delay.value() < Duration::zero()) refuse("stub: the delay must be zero or more");
  return delay.value();
}

}  // namespace

CommandSpec stub_command(Outcome outcome, AnyDuration delay) {
  return make_command<AnyController, Stub>(std::move(outcome), checked(delay), false);
}

CommandSpec stub_script(Outcome outcome, AnyDuration delay) {
  return make_command<AnyController, Stub>(std::move(outcome), checked(delay), true);
}

TypeStub::TypeStub(const TypeId& stubbed, Outcome given, AnyDuration after)
    : type(&stubbed), outcome(std::move(given)), delay(checked(after)) {}

void install_stub(const MachineRef& machine, const TypeStub& stub) {
  stub_type(machine, *stub.type, [stub](CommandNode& command) {
    return end_after_a_step(command, stub.outcome, stub.delay);
  });
}

}  // namespace sceneflow::detail
