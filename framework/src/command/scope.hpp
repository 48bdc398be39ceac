#pragma once

#include <utility>

#include <sceneflow/cause.hpp>
#include <sceneflow/detail/context_base.hpp>

#include "command/layout.hpp"
#include "command/node.hpp"

namespace sceneflow::detail {

/// The record in front of an object that a scope owns.
struct Resource {
  const ResourceType* type;
  Resource* older = nullptr;
  Resource* newer = nullptr;

  [[nodiscard]] void* object() noexcept { return place_after(this, type->alignment); }

  /// Null unless that is the object's type or one of its roles.
  [[nodiscard]] void* as(const TypeId& wanted) noexcept {
    return view_as(wanted, type->id, type->roles, object());
  }

  void give_back(Pool& pool) noexcept { pool.give(this, size_for(*type)); }

  static std::size_t size_for(const ResourceType& kind) noexcept {
    return block_size<Resource>(kind.id.size, kind.alignment);
  }
};

/// A node that owns commands and resources.
class SCENEFLOW_API Scope : public Node {
 public:
  /// The scope that a node belongs to.
  static Scope& around(Node& node) noexcept;

  /// `command` is a child of this scope.
  [[nodiscard]] virtual Cause cause(const CommandNode& command) const noexcept = 0;

  /// Whether the host's events are kept from a node, although that is not paused.
  [[nodiscard]] static bool is_deaf(const Node& node) noexcept;

  /// Resources die with the scope's memory, newest first.
  void* provide(const ResourceType& type, FunctionRef<void(void* place)> construct);

  template <class T, class... Arguments>
  T& keep(Arguments&&... arguments) {
    return *static_cast<T*>(add(resource_type<T>, [&](void* place) {
      ::new (place) T{std::forward<Arguments>(arguments)...};
    }));
  }

  /// Visits the machines that its resources hold through pointers and containers.
  void for_each_held_machine(FunctionRef<void(const MachineRef&)> visit) const noexcept;
  void for_each_object(MemoryVisitor visit) const noexcept override;

  /// Makes the newest resource die last, since the others may refer to it.
  void keep_longest() noexcept;

  [[nodiscard]] Resource* newest_resource() const noexcept { return resources_; }

  /// The newest of this scope's own resources of that type or role that `accept` takes.
  [[nodiscard]] void* find(const TypeId& type, FunctionRef<bool(void*)> accept) const noexcept;

  template <class T>
  [[nodiscard]] T* find() const noexcept {
    return static_cast<T*>(find(type_id<T>, [](void*) { return true; }));
  }

 protected:
  explicit Scope(Host& host) noexcept : Node(host, Kind::scope) {}
  ~Scope() {
    if (resources_ != nullptr) free_resources();
  }

  [[nodiscard]] virtual bool keeps_events_from(const Node& child) const noexcept = 0;
  void announce_end() noexcept final {}  // no parent lists it: its owner stops it directly
  SCENEFLOW_NOINLINE void free_resources() noexcept;

 private:
  template <class Construct>
  SCENEFLOW_INLINE void* add(const ResourceType& type, const Construct& construct) {
    Pool& pool = scheduler().pool();
    Resource& resource = *::new (pool.take(Resource::size_for(type))) Resource{&type};
    void* object = resource.object();
    Rollback give_back{[&] { resource.give_back(pool); }};
    construct(object);
    give_back.dismiss();
    resource.older = std::exchange(resources_, &resource);
    if (resource.older != nullptr) resource.older->newer = &resource;
    return object;
  }

  Resource* resources_ = nullptr;
};

}  // namespace sceneflow::detail
