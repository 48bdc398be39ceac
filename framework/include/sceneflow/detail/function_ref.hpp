#pragma once

#include <type_traits>
#include <utility>

namespace sceneflow::detail {

template <class Signature>
class FunctionRef;

/// A view of a callable that outlives it.
template <class R, class... Parameters>
class FunctionRef<R(Parameters...)> {
 public:
  template <class F>
    requires(!std::is_same_v<F, FunctionRef>)
  FunctionRef(const F& function) noexcept
      : function_(&function), call_([](const void* object, Parameters... arguments) -> R {
          return (*static_cast<const F*>(object))(std::forward<Parameters>(arguments)...);
        }) {}

  R operator()(Parameters... arguments) const {
    return call_(function_, std::forward<Parameters>(arguments)...);
  }

 private:
  const void* function_;
  R (*call_)(const void*, Parameters...);
};

}  // namespace sceneflow::detail
