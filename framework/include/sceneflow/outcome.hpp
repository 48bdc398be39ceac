#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/box.hpp>

namespace sceneflow {

/// The codes of the library's own faults.
enum class Errc : unsigned char {
  failed = 1,  ///< `fault(text)`, which names no code.
  timed_out,   ///< `with_timeout` ran out.
  terminated,  ///< What was awaited was ended from outside.
  exception,   ///< An exception escaped; `Outcome::exception()` has it.
  limit,       ///< One of the machine's `Limits` was reached.
  misuse,      ///< A call broke a rule; the reason says which.
};

/// Lets an `Errc` stand for a `std::error_code`, as in `outcome.code() == Errc::timed_out`.
SCENEFLOW_API std::error_code make_error_code(Errc code) noexcept;

/// Where a command or a machine stands.
enum class RunStatus : unsigned char {
  running,     ///< Also while it is paused or suspended.
  succeeded,   ///< It has ended, and its outcome is `ok()`.
  faulted,     ///< It has ended, and its outcome has a code and a reason.
  terminated,  ///< Ended from outside, or never started. It is no outcome, and takes no route.
};

/// The enumerator's name, which lasts for ever.
SCENEFLOW_API std::string_view to_string(RunStatus status) noexcept;

/// How a command ended. Made by `success` and `fault`.
class SCENEFLOW_API Outcome {
 public:
  /// True for a success.
  [[nodiscard]] bool ok() const noexcept { return impl_.ok; }

  /// Null unless this is `success(value)` with a `T`. Copies of an outcome share a value that is
  /// move-only or larger than 32 bytes.
  template <class T>
  [[nodiscard]] const T* value() const noexcept {
    return impl_.content.get<T>();
  }

  /// The same, to change it. The copies that share it see the change.
  template <class T>
  [[nodiscard]] T* value() noexcept {
    return impl_.content.get<T>();
  }

  /// Takes the value out, if it is a `T`. It is moved if no other outcome shares it or it cannot be
  /// copied, and otherwise copied.
  template <class T>
  [[nodiscard]] std::optional<T> take() {
    std::optional<T> taken = impl_.content.extract<T>(true);
    if (taken) impl_.content = {};
    return taken;
  }

  /// The code of a fault. Empty for a success.
  [[nodiscard]] std::error_code code() const noexcept;

  /// The text of a fault. Empty for a success.
  [[nodiscard]] const std::string& reason() const noexcept;

  /// Null unless this fault is an exception that escaped.
  [[nodiscard]] std::exception_ptr exception() const noexcept;

 private:
  friend struct detail::Access;

  Outcome() noexcept : impl_{{}, true} {}
  Outcome(detail::Box&& content, bool ok) noexcept : impl_{std::move(content), ok} {}
  template <class Fault, class... Details>
  explicit Outcome(std::in_place_type_t<Fault> type, Details&&... details)
      : impl_{detail::Box{type, std::forward<Details>(details)...}, false} {}

  struct Parts {
    detail::Box content;  // the value, or the details of the fault
    bool ok;
  };
  Parts impl_;
};

/// A success without a value. It allocates nothing.
[[nodiscard]] inline Outcome success() noexcept { return detail::Access::make<Outcome>(); }

/// A C string is kept as a `std::string`.
template <class T>
[[nodiscard]] Outcome success(T&& value) {
  return detail::Access::make<Outcome>(detail::box(std::forward<T>(value)), true);
}

/// A fault with the code `Errc::failed`.
[[nodiscard]] SCENEFLOW_API Outcome fault(std::string reason);

/// Without a reason, the code's own message is the reason.
[[nodiscard]] SCENEFLOW_API Outcome fault(std::error_code code, std::string reason = {});

}  // namespace sceneflow

template <>
struct std::is_error_code_enum<sceneflow::Errc> : std::true_type {};
