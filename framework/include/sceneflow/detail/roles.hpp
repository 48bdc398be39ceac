#pragma once

#include <array>
#include <memory>
#include <type_traits>

#include <sceneflow/detail/type_id.hpp>

// How the engine sees an object as one of the game's interfaces, without RTTI.

namespace sceneflow::detail {

/// The base of every `Role<R>`.
struct AnyRole {};

template <class... R>
struct RoleList {};

/// An entry of a type's table of roles. The last has no `id`.
struct RoleCast {
  const TypeId* id;
  void* (*cast)(void* object) noexcept;
};

template <class T, class R>
void* cast_to_role(void* object) noexcept {
  static_assert(std::is_convertible_v<T*, R*>,
                "sceneflow: a type must derive publicly, and once, from each of its roles");
  return std::addressof(static_cast<R&>(*static_cast<T*>(object)));
}

template <class T, class... R>
inline constexpr std::array<RoleCast, sizeof...(R) + 1> role_table{
    {{&type_id<R>, &cast_to_role<T, R>}..., {nullptr, nullptr}}};

template <class T, class... R>
constexpr const RoleCast* listed_roles(const RoleList<R...>* /*list*/) noexcept {
  return role_table<T, R...>.data();
}

/// Null for a type without roles.
template <class T>
constexpr const RoleCast* roles_of() noexcept {
  if constexpr (requires(typename T::roles* list) { listed_roles<T>(list); }) {
    return listed_roles<std::remove_cv_t<T>>(static_cast<typename T::roles*>(nullptr));
  } else {
    static_assert(!std::is_base_of_v<AnyRole, T>,
                  "sceneflow: a type with several roles must list them. Add to it, in public: "
                  "using roles = sceneflow::Roles<A, B>;");
    return nullptr;
  }
}

/// `object`, whose type is `own`, as a `wanted`. Null unless that is its type or one of its roles.
inline void* view_as(const TypeId& wanted, const TypeId& own, const RoleCast* roles,
                     void* object) noexcept {
  for (const RoleCast* role = roles; role != nullptr && role->id != nullptr; ++role) {
    if (*role->id == wanted) return role->cast(object);
  }
  return own == wanted ? object : nullptr;
}

}  // namespace sceneflow::detail
