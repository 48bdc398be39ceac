#include "command/scope.hpp"

#include <memory>

#include "command/layout.hpp"

namespace sceneflow::detail {

struct Scope::Resource {
  const ResourceType* type;
  Resource* older;

  [[nodiscard]] void* object() noexcept { return place_after(this, type->alignment); }

  void give_back(Pool& pool) noexcept { pool.give(this, size_for(*type)); }

  static std::size_t size_for(const ResourceType& kind) noexcept {
    return block_size<Resource>(kind.id.size, kind.alignment);
  }
};

Scope& Scope::around(Node& node) noexcept {
  Node* at = &node;
  while (at->kind() != Kind::scope) at = at->parent();
  return static_cast<Scope&>(*at);
}

void* Scope::provide(const ResourceType& type, FunctionRef<void(void*)> construct) {
  Pool& pool = scheduler().loop;
  const auto give_back = [&pool](Resource* unused) { unused->give_back(pool); };
  std::unique_ptr<Resource, decltype(give_back)> resource{
      ::new (pool.take(Resource::size_for(type))) Resource{&type, nullptr}, give_back};
  construct(resource->object());
  resource->older = resources_;
  resources_ = resource.release();
  return resources_->object();
}

void Scope::keep_longest() noexcept {
  Resource* moved = std::exchange(resources_, resources_->older);
  Resource** end = &resources_;
  while (*end != nullptr) end = &(*end)->older;
  *end = moved;
  moved->older = nullptr;
}

void* Scope::find(const TypeId& type, FunctionRef<bool(void*)> accept) const noexcept {
  for (Resource* resource = resources_; resource != nullptr; resource = resource->older) {
    if (resource->type->id == type && accept(resource->object())) return resource->object();
  }
  return nullptr;
}

void Scope::free_resources() noexcept {
  while (Resource* resource = resources_) {
    resources_ = resource->older;
    resource->type->destroy(resource->object());
    resource->give_back(scheduler().loop);
  }
}

}  // namespace sceneflow::detail
