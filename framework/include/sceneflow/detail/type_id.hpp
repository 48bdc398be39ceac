#pragma once

#include <cstddef>
#include <string_view>

#include <sceneflow/detail/config.hpp>

namespace sceneflow::detail {

/// A type's identity without RTTI. It rests on the type's spelling, so it holds across shared
/// libraries; equal addresses are only a short cut.
struct SCENEFLOW_API TypeId {
  const char* (*signature)();
  std::size_t size;

  /// The name without namespaces and template arguments.
  [[nodiscard]] std::string_view short_name() const noexcept;
  [[nodiscard]] bool spelled_like(const TypeId& other) const noexcept;

  bool operator==(const TypeId& other) const noexcept {
    return signature == other.signature || (size == other.size && spelled_like(other));
  }
};

template <class T>
const char* signature_of() {
#if defined(_MSC_VER) && !defined(__clang__)
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}

template <class T>
inline constexpr TypeId type_id{&signature_of<T>, sizeof(T)};  // NOLINT(bugprone-sizeof-expression)

}  // namespace sceneflow::detail
