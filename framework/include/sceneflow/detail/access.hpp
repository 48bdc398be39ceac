#pragma once

#include <utility>

namespace sceneflow::detail {

/// The one friend of the public classes, so that none of them has a member for the engine's sake.
struct Access {
  template <class T>
  static auto& impl(T& object) noexcept {
    return object.impl_;
  }

  template <class T, class... Arguments>
  static T make(Arguments&&... arguments) {
    return T(std::forward<Arguments>(arguments)...);
  }

  template <class T, class Node>
  static auto awaiter(T&& awaitable, Node& node)
      -> decltype(std::forward<T>(awaitable).awaiter(node)) {
    return std::forward<T>(awaitable).awaiter(node);
  }
};

}  // namespace sceneflow::detail
