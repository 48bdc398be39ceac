#include "command/scope.hpp"

namespace sceneflow::detail {

Scope& Scope::around(Node& node) noexcept {
  Node* at = &node;
  while (at->kind() != Kind::scope) {
    at = at->parent();
    SCENEFLOW_ASSERT(at != nullptr, "every node that has started lies in a scope");
  }
  return static_cast<Scope&>(*at);
}

bool Scope::is_deaf(const Node& node) noexcept {
  const Node* top = &node;
  while (top->parent()->kind() != Kind::scope) top = top->parent();
  return static_cast<const Scope*>(top->parent())->keeps_events_from(*top);
}

void* Scope::provide(const ResourceType& type, FunctionRef<void(void*)> construct) {
  return add(type, construct);
}

void Scope::for_each_held_machine(FunctionRef<void(const MachineRef&)> visit) const noexcept {
  for (Resource* resource = resources_; resource != nullptr; resource = resource->older) {
    if (resource->type->for_each_machine) {
      resource->type->for_each_machine(resource->object(), visit);
    }
  }
}

void Scope::for_each_object(MemoryVisitor visit) const noexcept {
  for (Resource* resource = resources_; resource != nullptr; resource = resource->older) {
    visit(resource->object(), resource->type->id.size);
  }
}

void Scope::keep_longest() noexcept {
  SCENEFLOW_ASSERT(resources_ != nullptr, "a resource has just been provided");
  if (resources_->older == nullptr) return;
  Resource* moved = std::exchange(resources_, resources_->older);
  resources_->newer = nullptr;
  Resource* oldest = resources_;
  while (oldest->older != nullptr) oldest = oldest->older;
  oldest->older = moved;
  moved->newer = oldest;
  moved->older = nullptr;
}

void* Scope::find(const TypeId& type, FunctionRef<bool(void*)> accept) const noexcept {
  for (Resource* resource = resources_; resource != nullptr; resource = resource->older) {
    if (void* found = resource->as(type); found != nullptr && accept(found)) return found;
  }
  return nullptr;
}

void Scope::free_resources() noexcept {
  while (Resource* resource = resources_) {
    resources_ = resource->older;
    if (resources_ != nullptr) resources_->newer = nullptr;
    resource->type->destroy(resource->object());
    resource->give_back(scheduler().pool());
  }
}

}  // namespace sceneflow::detail
