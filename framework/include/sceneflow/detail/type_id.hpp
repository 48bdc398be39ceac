#pragma once

#include <cstddef>
#include <string_view>
#include <typeinfo>

#include <sceneflow/detail/config.hpp>

namespace sceneflow::detail {

// These two are variables, since a linker may fold constants and functions that are alike.

/// Each shared library, and the program, has one of its own.
SCENEFLOW_HIDDEN inline char this_binary = 0;

template <class T>
inline char type_tag = 0;

/// How the compiler writes a type.
struct TypeSpelling {
  const char* signature;  // of `spelling_of<T>`
  const char* mangled;    // null without RTTI
};

/// A type's identity without RTTI. Within one binary it is an address. Between two it is the type's
/// spelling, which is not enough within one: Clang spells a function's local type by its bare name.
struct SCENEFLOW_API TypeId {
  const char* tag;
  TypeSpelling (*spelling)();
  std::size_t size;
  const char* binary;

  /// The name without namespaces and template arguments.
  [[nodiscard]] std::string_view short_name() const noexcept;
  [[nodiscard]] bool spelled_like(const TypeId& other) const noexcept;

  bool operator==(const TypeId& other) const noexcept {
    return tag == other.tag ||
           (binary != other.binary && size == other.size && spelled_like(other));
  }
};

template <class T>
TypeSpelling spelling_of() {
#if defined(__cpp_rtti) && defined(__GNUC__)
  return {__PRETTY_FUNCTION__, typeid(T*).name()};
#elif defined(_MSC_VER) && !defined(__clang__)
  return {__FUNCSIG__, nullptr};
#else
  return {__PRETTY_FUNCTION__, nullptr};
#endif
}

template <class T>
// NOLINTNEXTLINE(bugprone-sizeof-expression)
inline constexpr TypeId type_id{&type_tag<T>, &spelling_of<T>, sizeof(T), &this_binary};

/// The identity of a controller, which may be an incomplete type.
template <class C>
inline constexpr const TypeId& controller_id = type_id<C*>;

}  // namespace sceneflow::detail
