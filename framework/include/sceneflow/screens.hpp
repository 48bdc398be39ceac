#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <sceneflow/command.hpp>
#include <sceneflow/detail/spawned_flow.hpp>
#include <sceneflow/machine_ref.hpp>

// What a game needs to draw its screens, offer them input, and run machines inside machines.

namespace sceneflow {

/// For a type with several roles: `using roles = Roles<A, B>;`.
template <class... R>
using Roles = detail::RoleList<R...>;

/// The base of an interface by which `each` and `find` know a command or a resource:
/// `struct Screen : Role<Screen> { ... };`.
template <class R>
class Role : detail::AnyRole {
 public:
  /// A type that derives from several roles hides this with a list of its own.
  using roles = Roles<R>;  // NOLINT(readability-identifier-naming)

  // NOLINTBEGIN(bugprone-crtp-constructor-accessibility): it never casts itself to an `R`
  Role() = default;
  Role(const Role&) = default;
  Role(Role&&) noexcept = default;
  // NOLINTEND(bugprone-crtp-constructor-accessibility)
  Role& operator=(const Role&) = default;
  Role& operator=(Role&&) noexcept = default;
  virtual ~Role() = default;
};

/// How something that `each` visits stands. A pause of the whole machine does not change it.
enum class Standing : unsigned char {
  active,     ///< It runs, and gets events.
  covered,    ///< Under a `keep_running` push: it runs, but gets no events.
  suspended,  ///< Under any other push, or under a modal.
  leaving,    ///< A resource of a state that has been left, while an `overlap` keeps it.
};

/// Tells `each` to go from the top of the screen to its bottom, as input does.
inline constexpr detail::TopFirst top_first{};

/// The handle of a spawned flow.
class FlowHandle : public Handle {
 public:
  /// The flow's own machine. After the flow's end it acts as a stopped one.
  [[nodiscard]] MachineRef machine() const { return machine_; }

 private:
  friend struct detail::Access;

  FlowHandle(Handle command, MachineRef inner) noexcept
      : Handle(std::move(command)), machine_(std::move(inner)) {}

  MachineRef machine_;
};

namespace detail {

/// The function of one `each`, without its type.
struct EachVisitor {
  void (*call)(void* object, Standing standing, EachVisitor& self);
  bool is_over = false;  // the function has handled something, or has destroyed the machine
};

SCENEFLOW_API void visit_bottom_first(const MachineRef& machine, const TypeId& type,
                                      EachVisitor& visitor);
SCENEFLOW_API void visit_top_first(const MachineRef& machine, const TypeId& type,
                                   EachVisitor& visitor);
SCENEFLOW_API Task make_modal(CommandNode& caller, const Recipe& recipe);
SCENEFLOW_API std::string running_tree(const MachineRef& machine);

template <class T, class F>
struct EachWith : EachVisitor {
  explicit EachWith(F& given) noexcept : EachVisitor{&visit}, function(given) {}

  static void visit(void* object, Standing standing, EachVisitor& visitor) {
    auto& self = static_cast<EachWith&>(visitor);
    if constexpr (std::is_void_v<decltype(self.give(object, standing))>) {
      self.give(object, standing);
    } else {
      static_assert(std::is_same_v<decltype(self.give(object, standing)), bool>,
                    "sceneflow: the function of each gives nothing, or true to end the visit");
      if (self.give(object, standing)) self.is_over = self.is_handled = true;
    }
  }

  auto give(void* object, [[maybe_unused]] Standing standing) {
    if constexpr (std::is_invocable_v<F&, T&, Standing>) {
      return function(*static_cast<T*>(object), standing);
    } else {
      static_assert(std::is_invocable_v<F&, T&>,
                    "sceneflow: each<T> takes a function of (T&) or (T&, Standing)");
      return function(*static_cast<T*>(object));
    }
  }

  bool is_handled = false;
  F& function;
};

}  // namespace detail

template <class T, class F>
auto MachineRef::each(F&& function) const {
  detail::EachWith<T, F> visitor{function};
  detail::visit_bottom_first(*this, detail::type_id<std::remove_cv_t<T>>, visitor);
  return visitor.is_handled;
}

template <class T, class F>
auto MachineRef::each(detail::TopFirst /*order*/, F&& function) const {
  detail::EachWith<T, F> visitor{function};
  detail::visit_top_first(*this, detail::type_id<std::remove_cv_t<T>>, visitor);
  return visitor.is_handled;
}

/// The running tree: a line for each active or suspended state and each command, with its waits.
template <class = void>  // so that a game's own `to_string` of a machine is the better match
[[nodiscard]] std::string to_string(const MachineRef& machine) {
  return detail::running_tree(machine);
}

namespace detail::screen_calls {

/// Runs an `S` on top of the caller's state, and gives its outcome. Meanwhile that state is
/// suspended, with its commands and the states below it; only the caller's own race goes on.
/// `S` is constructed during this call, and starts when the result is awaited.
template <class S, class C, class... Arguments>
Task modal(Context<C>& self, Arguments&&... arguments) {
  std::optional<Task> task;
  const auto make = [&](const detail::Recipe& recipe) {
    task.emplace(detail::make_modal(detail::command_node_of(self), recipe));
    return Handle{};
  };
  detail::with_recipe<C, S>(make, std::forward<Arguments>(arguments)...);
  return task ? std::move(*task) : Task{};
}

/// The same for `[](Context<C>& self) -> Task`.
template <int = 0, class C, class F>
Task modal(Context<C>& self, F lambda) {
  return modal<detail::Lambda<C, F>>(self, std::move(lambda));
}

/// Runs a flow with a controller of its own as a subcommand. An lvalue controller is borrowed, and
/// must neither move nor die before the flow ends; an rvalue is owned. The flow follows its owner's
/// clock, pauses and suspension, and does not get its owner's events.
template <class C, class D, class Held>
FlowHandle spawn_flow(Context<C>& self, const Flow<D>& flow, Held&& controller) {
  static_assert(std::is_convertible_v<std::remove_reference_t<Held>*, D*>,
                "sceneflow: this flow is for another controller type, or the controller is const");
  using Kept = std::conditional_t<std::is_lvalue_reference_v<Held>, D&, Held>;
  detail::CommandNode& owner = detail::command_node_of(self);
  std::optional<MachineRef> machine;
  Handle command = self.template spawn<detail::SpawnedFlow<C, D, Kept>>(
      owner, flow, std::forward<Held>(controller), machine);
  // An owner that is ending constructs nothing.
  if (!machine) machine = detail::make_spawned_machine(owner, flow, nullptr);
  return detail::Access::make<FlowHandle>(std::move(command), std::move(*machine));
}

/// Queues an event, or an event's name, for the machine that runs this one through `RunFlow` or
/// `spawn_flow`. At the top it is refused.
template <class C, class E>
Delivery send_up(Context<C>& self, E&& event) {
  return detail::send_up_from(detail::command_node_of(self),
                              detail::as_event(std::forward<E>(event)));
}

}  // namespace detail::screen_calls

// Argument-dependent lookup does not look in there, so a game's own helpers keep their calls.
using namespace detail::screen_calls;

}  // namespace sceneflow
