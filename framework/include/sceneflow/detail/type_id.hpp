#pragma once

#include <cstddef>
#include <string_view>

#include <sceneflow/detail/config.hpp>

namespace sceneflow::detail {

/// Each shared library, and the program, has one of its own.
SCENEFLOW_HIDDEN inline constexpr char this_binary = 0;

/// A type's identity without RTTI. Within one binary it is an address. Between two it is the type's
/// spelling, which is not enough within one: Clang spells a function's local type by its bare name.
struct SCENEFLOW_API TypeId {
  const char* (*signature)();
  std::size_t size;
  const char* binary;

  /// The name without namespaces and template arguments.
  [[nodiscard]] std::string_view short_name() const noexcept;
  [[nodiscard]] bool spelled_like(const TypeId& other) const noexcept;

  bool operator==(const TypeId& other) const noexcept {
    return signature == other.signature ||
           (binary != other.binary && size == other.size && spelled_like(other));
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
// NOLINTNEXTLINE(bugprone-sizeof-expression)
inline constexpr TypeId type_id{&signature_of<T>, sizeof(T), &this_binary};

}  // namespace sceneflow::detail
