#pragma once

#include <optional>
#include <string_view>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/event.hpp>
#include <sceneflow/outcome.hpp>

namespace sceneflow {

/// Why a state was entered, left or resumed. It is a view: the one from `cause()` lasts as long as
/// the command, and one passed to a function lasts for that call.
class Cause {
 public:
  /// Neither an event nor an outcome.
  Cause() noexcept = default;

  /// Null unless an event was the cause.
  [[nodiscard]] const Event* event() const noexcept { return impl_.event; }

  /// Null unless an event with a payload of type `E` was the cause.
  template <class E>
  [[nodiscard]] const E* event() const noexcept {
    return impl_.event != nullptr && !is_taken() ? impl_.event->payload<E>() : nullptr;
  }

  /// Null unless a state's success or fault was the cause.
  [[nodiscard]] const Outcome* outcome() const noexcept { return impl_.outcome; }

  /// Null unless `success(value)` with a `T` was the cause.
  template <class T>
  [[nodiscard]] const T* value() const noexcept {
    return impl_.outcome != nullptr && !is_taken() ? impl_.outcome->value<T>() : nullptr;
  }

  /// Takes the value or payload, if it is a `T`, once for this state. It is moved if nobody else
  /// holds it or it cannot be copied, and otherwise copied. An action or a guard gets a copy, if
  /// there can be one, and leaves the value to the state.
  template <class T>
  [[nodiscard]] std::optional<T> take() const {
    if (is_taken() || (impl_.event == nullptr && impl_.outcome == nullptr)) return std::nullopt;
    const detail::Box& box = impl_.event != nullptr ? detail::Access::impl(*impl_.event).payload
                                                    : detail::Access::impl(*impl_.outcome).content;
    std::optional<T> taken = box.extract<T>(impl_.is_taken != nullptr);
    if constexpr (std::is_copy_constructible_v<T>) {
      if (const T* unboxed = taken ? nullptr : event<T>()) taken.emplace(*unboxed);
    }
    if (taken && impl_.is_taken != nullptr) *impl_.is_taken = true;
    return taken;
  }

  /// The innermost state that the transition came from. Empty at the start.
  [[nodiscard]] std::string_view from() const noexcept { return impl_.from; }

  /// After a restore, what the command gave in `on_save()`. Otherwise empty.
  [[nodiscard]] std::string_view saved() const noexcept { return impl_.saved; }

 private:
  friend struct detail::Access;

  struct Parts {
    const Event* event = nullptr;
    const Outcome* outcome = nullptr;
    std::string_view from;
    std::string_view saved;
    bool* is_taken = nullptr;  // null unless this is the one that a state keeps
  };

  [[nodiscard]] bool is_taken() const noexcept {
    return impl_.is_taken != nullptr && *impl_.is_taken;
  }

  Parts impl_;
};

}  // namespace sceneflow
