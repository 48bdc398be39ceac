#pragma once

#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sceneflow/args.hpp>
#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/bindings.hpp>
#include <sceneflow/detail/make_command.hpp>
#include <sceneflow/run_flow.hpp>

namespace sceneflow {

/// Says what the names in a flow file stand for. A flow keeps what it needs, so the registry need
/// not outlive it. Commands, guards, actions, scores and events each have names of their own, and a
/// name that is bound twice is refused.
template <class C>
class Registry {
 public:
  /// Knows no name yet.
  Registry() {
    impl_.run_flow = &run_flow;
    impl_.controller = &detail::controller_id<C>;
  }

  /// A command class. If its constructor takes `const Args&`, that gets the file's `args`.
  template <class S>
  Registry& command(std::string_view name) {
    if constexpr (std::is_constructible_v<S, const Args&>) {
      return add(name, {[](const Args& args) { return detail::make_command<C, S>(args); }, true});
    } else {
      static_assert(std::is_default_constructible_v<S>,
                    "sceneflow: a registered command's constructor takes nothing, or const Args&");
      return add(name, {[](const Args&) { return detail::make_command<C, S>(); }, false});
    }
  }

  /// A lambda command: `(Context<C>&) -> Task`, or `(Context<C>&, const Args&) -> Task`.
  template <class F>
  Registry& command(std::string_view name, F lambda) {
    auto make = [shared = std::make_shared<const F>(std::move(lambda))](const Args& args) {
      return detail::make_lambda_command<C>(detail::BoundLambda<Context<C>, F>{shared, args});
    };
    return add(name, {std::move(make), detail::BoundLambda<Context<C>, F>::takes_args});
  }

  /// A guard, action or score takes `(C&)`, and perhaps an event type, `Event`, `Outcome` or
  /// `Cause` after it. Where the cause has no such thing, it is not called and a guard fails.
  /// A guard or action that a file gives args, as in `{give: {item: potion}}`, takes them in a last
  /// parameter `const Args&`.
  template <class F>
  Registry& guard(std::string_view name, F function) {
    return add<detail::Purpose::guard>(impl_.guards, "guard", name, std::move(function));
  }

  /// As `guard`, for a function that gives nothing.
  template <class F>
  Registry& action(std::string_view name, F function) {
    return add<detail::Purpose::action>(impl_.actions, "action", name, std::move(function));
  }

  /// As `guard`, for a function that gives a number.
  template <class F>
  Registry& score(std::string_view name, F function) {
    return add<detail::Purpose::score>(impl_.scores, "score", name, std::move(function));
  }

  /// Makes `E::event_name` in a file mean what `on<E>()` does, and lets scripts send an `E`.
  template <class E>
  Registry& event() {
    const detail::EventKind& kind = detail::event_kind<E>;
    detail::bind_name(impl_.events, "event", kind.name, &kind);
    return *this;
  }

 private:
  friend struct detail::Access;

  static detail::CommandSpec run_flow(std::shared_ptr<const detail::Definition> flow) {
    return detail::make_command<C, RunFlow<C>>(detail::Access::make<Flow<C>>(std::move(flow)));
  }

  Registry& add(std::string_view name, detail::CommandMaker maker) {
    detail::bind_name(impl_.commands, "command", name, std::move(maker));
    return *this;
  }

  template <detail::Purpose purpose, class F>
  Registry& add(detail::Bindings::ByName<detail::Callback>& names, std::string_view what,
                std::string_view name, F function) {
    detail::bind_name(names, what, name,
                      detail::make_registered_callback<purpose, C>(std::move(function)));
    return *this;
  }

  detail::Bindings impl_;
};

}  // namespace sceneflow
