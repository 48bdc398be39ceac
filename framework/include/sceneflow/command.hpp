#pragma once

#include <string>
#include <utility>

#include <sceneflow/context.hpp>

namespace sceneflow {
namespace detail {

/// The hooks of a command. They are declared apart from `Command<C>` so that the engine can call
/// them without knowing the controller.
class CommandBase {
 public:
  CommandBase(const CommandBase&) = delete;
  CommandBase& operator=(const CommandBase&) = delete;
  virtual ~CommandBase() = default;

  /// Runs first.
  virtual void on_start() {}

  /// Runs after `on_start`. The command ends with what it returns.
  virtual Task run() { return {}; }

  /// Runs each frame, with the machine's time since the last call or since the start. A command
  /// that does not override it costs nothing per frame.
  virtual void on_update(Duration /*elapsed*/) {}

  /// The machine was paused, or the command's state was suspended by a push.
  virtual void on_pause() {}

  /// It runs again. After a pop, the cause is the event or outcome that popped.
  virtual void on_resume(const Cause& /*cause*/) {}

  /// Runs exactly once, however the command ends, after its subcommands have ended.
  virtual void on_stop(RunStatus /*status*/) {}

  /// The text that a snapshot keeps of this command. It comes back in `cause().saved()`.
  [[nodiscard]] virtual std::string on_save() const { return {}; }

 protected:
  CommandBase() = default;
};

}  // namespace detail

/// A stage of a scene, or a part of one. Override `run()`, or hooks such as `on_update`.
/// A command ends by `co_return`, by `finish(outcome)`, or by being terminated, and from then on
/// none of its code resumes.
template <class C>
class Command : public detail::CommandBase, public Context<C> {};

namespace detail {

template <class C, class F>
class Lambda final : public Command<C> {
 public:
  explicit Lambda(F lambda) : lambda_(std::move(lambda)) {}

  Task run() override {
    auto& function = [this]() -> auto& {
      if constexpr (is_named<F>) {
        return lambda_.function;
      } else {
        return lambda_;
      }
    }();
    if constexpr (std::is_invocable_r_v<Task, decltype(function), Context<C>&>) {
      return function(static_cast<Context<C>&>(*this));
    } else {
      static_assert(sizeof(F) == 0,
                    "sceneflow: a lambda command is [](Context<Controller>& self) -> Task { ... }, "
                    "with the machine's controller type");
      return {};
    }
  }

  static const char* sceneflow_name([[maybe_unused]] const CommandBase& command) {
    if constexpr (is_named<F>) {
      return static_cast<const Lambda&>(command).lambda_.name.c_str();
    } else {
      return "lambda";
    }
  }

 private:
  F lambda_;
};

}  // namespace detail
}  // namespace sceneflow
