#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sceneflow/detail/recipes.hpp>
#include <sceneflow/detail/value.hpp>
#include <sceneflow/duration.hpp>
#include <sceneflow/event.hpp>
#include <sceneflow/handle.hpp>
#include <sceneflow/mailbox.hpp>
#include <sceneflow/outcome.hpp>

namespace sceneflow {

struct Observers;  // defined in <sceneflow/observers.hpp>
class PauseToken;

namespace detail {
struct TopFirst {};
}  // namespace detail

/// An event that a machine would take now.
struct Choice {
  /// A name that `send` takes.
  std::string event;
  /// Where it leads: one state for each region that takes it, and all that `to_best` or `to_random`
  /// may pick. Empty if nothing is entered, as when only a command waits for the event.
  std::vector<std::string> targets;
  /// It is waited for only as its event type, with data, so its bare name will not do.
  bool needs_payload = false;

  bool operator==(const Choice&) const = default;
};

/// A machine, whatever its controller. A reference does not keep the machine running, and stays
/// safe after it is gone: it then acts as a stopped one.
///
/// A call made from inside a command, action or observer is queued until the current macrostep is
/// done. The names that it gives last until the flow is reloaded or the last reference is gone.
class SCENEFLOW_API MachineRef {
 public:
  MachineRef(const MachineRef& other) noexcept;
  MachineRef(MachineRef&& other) noexcept : impl_(std::exchange(other.impl_, nullptr)) {}
  MachineRef& operator=(MachineRef other) noexcept {
    std::swap(impl_, other.impl_);
    return *this;
  }
  ~MachineRef();

  /// Enters the initial state. A machine that has ended starts afresh; a running one goes on.
  void start() const;

  /// Ends every command and leaves every state, even in a pause.
  void stop() const;

  /// Goes to that state now, starting if need be. An unknown name is refused.
  void apply_state(std::string_view name) const;

  /// Skips that state's own command, as `Handle::skip` does. An unknown name is refused.
  detail::Skip skip(std::string_view name) const;  // NOLINT(modernize-use-nodiscard)

  /// Goes to the state that runs `S`, starting if need be; with a flow, exactly one must. Arguments
  /// replace the flow's own for this visit, and `S` is constructed from them during this call.
  /// A command of another controller type is refused.
  template <class S, class... Arguments>
  void apply_state(Arguments&&... arguments) const {
    apply_for<detail::ControllerOf<S>, S>(std::forward<Arguments>(arguments)...);
  }

  /// Starts a subcommand of the first innermost active state, starting the machine if it never has.
  /// A command of another controller type is refused.
  template <class S, class... Arguments>
  Handle execute(Arguments&&... arguments) const {
    return execute_for<detail::ControllerOf<S>, S>(std::forward<Arguments>(arguments)...);
  }

  /// Takes an event or an event's name, and runs to completion.
  template <class E>
  SCENEFLOW_FOLDED Delivery send(E&& event) const {
    if constexpr (detail::GivesPayload<E>) {
      return give_event(Event{std::forward<E>(event)});
    } else {
      return send_event(detail::as_event(std::forward<E>(event)));
    }
  }

  /// For other threads, which must not call `send`. Ask for it on the loop's own thread.
  [[nodiscard]] Mailbox mailbox() const;

  /// Whether that state is active; a suspended one is not. After the end or a stop, whether it
  /// ended there. An unknown name is refused. Here, in `is_suspended` and in `skip`, "quest/gather"
  /// is a state of the flow that the state "quest" runs.
  [[nodiscard]] bool is_in(std::string_view name) const;

  /// Whether that state lies under a pushed one, itself or with an ancestor. An unknown name is
  /// refused.
  [[nodiscard]] bool is_suspended(std::string_view name) const;

  /// The innermost active states, in declaration order. After the end, where it ended.
  [[nodiscard]] std::vector<std::string_view> active() const;

  /// The names of all active and suspended states, in the order of `each`.
  [[nodiscard]] std::vector<std::string_view> stack() const;

  /// Calls `function(T&)` or `function(T&, Standing)` for each command and resource that is a `T`
  /// or has that role, from the bottom of the screen to its top, or with `top_first` in reverse.
  /// A call that gives `true` ends the visit, and the result tells whether one did. What `function`
  /// sends, applies or finishes takes effect afterwards. Include `<sceneflow/screens.hpp>`.
  template <class T, class F>
  auto each(F&& function) const;

  /// The same from the top to the bottom, as input goes.
  template <class T, class F>
  auto each(detail::TopFirst order, F&& function) const;

  /// The innermost state that the last transition came from. Empty before the first.
  [[nodiscard]] std::string_view previous() const;

  /// Asks the guards. One that needs the event's payload is taken to allow it.
  [[nodiscard]] std::vector<Choice> choices() const;

  /// Says in lines of text what `send` would do with that event now, and why. It asks the guards,
  /// and changes nothing. The wording is for people, and may change.
  template <class E>
  [[nodiscard]] std::string explain(E&& event) const {
    return explain_event(detail::as_event(std::forward<E>(event)));
  }

  /// `terminated` before the start, too. Like `outcome()`, this observes a fault.
  [[nodiscard]] RunStatus status() const;

  /// Whether it has started and then ended, in any way.
  [[nodiscard]] bool finished() const;

  /// Null unless it has succeeded or faulted.
  [[nodiscard]] const Outcome* outcome() const;

  /// The machine's own clock: zero when it is made.
  [[nodiscard]] Duration now() const;

  /// A variable of the flow, as an integer type, a floating-point type, `bool`, a duration or
  /// `std::string`. "quest/herbs" is one of the inner flow of the state "quest"; while that is not
  /// running, it has its first value. An unknown name or a wrong type is refused.
  template <class T>
  [[nodiscard]] T var(std::string_view name) const {
    return detail::from_value<T>(name, read_var(name, detail::value_type_of<T>()));
  }

  /// Sets it at once, also from inside a command or in a pause. It refuses what `var` does, and a
  /// variable of an inner flow that is not running.
  template <class T>
  void set_var(std::string_view name, const T& value) const {
    write_var(name, detail::to_value(name, value));
  }

  /// The time until that state's next `after`. Nothing if it has none left, or is neither active
  /// nor suspended. It takes a path as `var` does, and refuses an unknown name.
  [[nodiscard]] std::optional<Duration> time_left(std::string_view state) const;

  /// 0.5 makes the machine's clock run at half speed. A negative or non-finite scale is refused.
  void set_time_scale(double scale) const;

  /// What `set_time_scale` has set, times the factors of `scale_time`.
  [[nodiscard]] double time_scale() const;

  /// No command code runs until all tokens are gone. Events, signals and I/O results are held.
  [[nodiscard("sceneflow: the pause ends when this token is destroyed")]] PauseToken pause() const;

  /// A pause that ends by itself, in loop time. A negative or NaN length is refused.
  void freeze(detail::AnyDuration length) const;

  /// Whether a token or a `freeze` holds it.
  [[nodiscard]] bool paused() const;

  /// Include `<sceneflow/observers.hpp>` to use them.
  [[nodiscard]] Observers& observers() const;

 protected:
  explicit MachineRef(detail::Host& host) noexcept;

  template <class C, class S, class... Arguments>
  void apply_for(Arguments&&... arguments) const {
    if constexpr (sizeof...(Arguments) == 0 && std::is_convertible_v<S*, Command<C>*> &&
                  !std::is_default_constructible_v<S>) {
      apply_command(detail::command_type<S>, detail::controller_id<C>, nullptr);
    } else {
      const auto apply = [this](const detail::Recipe& recipe) {
        const bool constructs = sizeof...(Arguments) > 0 || !has_flow();
        apply_command(recipe.type, detail::controller_id<C>, constructs ? &recipe : nullptr);
        return Handle{};
      };
      detail::with_recipe<C, S>(apply, std::forward<Arguments>(arguments)...);
    }
  }

  template <class C, class S, class... Arguments>
  Handle execute_for(Arguments&&... arguments) const {
    const auto run = [this](const detail::Recipe& recipe) {
      return execute_command(detail::controller_id<C>, recipe);
    };
    return detail::with_recipe<C, S>(run, std::forward<Arguments>(arguments)...);
  }

  [[nodiscard]] bool has_flow() const;

 private:
  friend struct detail::Access;

  [[nodiscard]] Delivery send_event(const Event& event) const;
  [[nodiscard]] Delivery give_event(Event&& event) const;
  [[nodiscard]] std::string explain_event(const Event& event) const;
  [[nodiscard]] detail::Value read_var(std::string_view name, detail::ValueType type) const;
  void write_var(std::string_view name, detail::Value value) const;
  void apply_command(const detail::CommandType& type, const detail::TypeId& controller,
                     const detail::Recipe* recipe) const;
  Handle execute_command(const detail::TypeId& controller, const detail::Recipe& recipe) const;

  detail::Host* impl_;
};

/// Keeps a machine paused. It may outlive the machine.
class SCENEFLOW_API PauseToken {
 public:
  /// Pauses nothing. Assign it to a token to end that token's pause.
  PauseToken() noexcept = default;
  PauseToken(PauseToken&& other) noexcept : host_(std::exchange(other.host_, nullptr)) {}
  PauseToken& operator=(PauseToken other) noexcept {
    std::swap(host_, other.host_);
    return *this;
  }
  ~PauseToken();

 private:
  friend class MachineRef;
  explicit PauseToken(detail::Host& host);

  detail::Host* host_ = nullptr;
};

}  // namespace sceneflow
