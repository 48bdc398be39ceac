#pragma once

#include <cstddef>
#include <cstdint>

#include "flow/table.hpp"

namespace sceneflow::detail {

class StateNode;

/// One visit of a state. The activations of a chart form a tree: its configuration.
struct Activation {
  Activation(const CompiledState& state, Activation* above, Activation* under = nullptr,
             StateId before = no_state) noexcept
      : compiled(&state), parent(above), next(under), back(before) {}

  const CompiledState* compiled;
  Activation* parent;
  Activation* child = nullptr;  // the top of its stack, or its first region
  StateNode* node = nullptr;    // made when it first has a command or a timer
  Activation* next;             // what is under it on the stack, or the next region
  StateId back;                 // the sibling that was active before it
  std::uint16_t exit_actions_run = 0;
  std::uint8_t internal_events = 0;  // that wait for it; the highest count stands for "some"
  bool needs_leaving : 1 = false;    // false while leaving it would only be freeing it
  bool suspended : 1 = false;    // it lies under a pushed sibling; those below it are not marked
  bool covered : 1 = false;      // it is suspended by a push that keeps its commands running
  bool under_modal : 1 = false;  // one of its commands has a modal open, which suspends it too
  bool succeeded : 1 = false;    // by its own command, or at once
  bool exiting_gracefully : 1 = false;  // a graceful exit is under way
  bool completing : 1 = false;  // a reload has completed its regions, which is yet to be routed
  bool left : 1 = false;

  /// Makes it a fresh visit of a sibling of its state, which has been left.
  void reuse_for(const CompiledState& sibling, StateId before) noexcept {
    compiled = &sibling;
    back = before;
    exit_actions_run = 0;
    internal_events = 0;
    needs_leaving = suspended = succeeded = exiting_gracefully = completing = false;
    covered = under_modal = left = false;
  }

  [[nodiscard]] bool has_regions() const noexcept {
    return compiled->shape == CompiledState::Shape::parallel;
  }

  /// It lies on top of a suspended sibling.
  [[nodiscard]] bool is_stacked() const noexcept {
    return next != nullptr && !parent->has_regions();
  }

  /// It is suspended itself, by a push or a modal.
  [[nodiscard]] bool is_set_aside() const noexcept { return suspended || under_modal; }

  /// It is suspended, itself or with an ancestor. Its table is not asked, and its timers stand.
  [[nodiscard]] bool is_dormant() const noexcept {
    const Activation* at = this;
    while (at != nullptr && !at->is_set_aside()) at = at->parent;
    return at != nullptr;
  }

  /// It is dormant for a reason that pauses its own modals too.
  [[nodiscard]] bool is_frozen() const noexcept {
    for (const Activation* at = this; at != nullptr; at = at->parent) {
      if ((at->suspended && !at->covered) || (at->under_modal && at != this)) return true;
    }
    return false;
  }

  /// It lies under a push that keeps it running, itself or with an ancestor.
  [[nodiscard]] bool is_covered() const noexcept {
    const Activation* at = this;
    while (at != nullptr && !at->covered) at = at->parent;
    return at != nullptr;
  }

  [[nodiscard]] bool lies_within(const Activation& ancestor) const noexcept {
    const Activation* at = this;
    while (at != nullptr && at != &ancestor) at = at->parent;
    return at != nullptr;
  }

  /// The first of the innermost active states below, or this one.
  [[nodiscard]] Activation& first_leaf() noexcept {
    Activation* at = this;
    while (at->child != nullptr && !at->child->suspended) at = at->child;
    return *at;
  }

  /// Between transitions: the only innermost active state below, or else the outermost that has
  /// regions.
  [[nodiscard]] Activation& leaf_or_fork() noexcept {
    Activation* at = this;
    while (at->child != nullptr && !at->has_regions()) at = at->child;
    return *at;
  }
};

/// What a `pop()` of `source` leaves: the nearest pushed state around it, or the one inside it.
inline Activation* popped_by(Activation& source) noexcept {
  Activation* top = &source;
  while (top != nullptr && !top->is_stacked()) top = top->parent;
  if (top == nullptr) top = source.child;
  return top != nullptr && top->is_stacked() ? top : nullptr;
}

/// Visits the links to `count` siblings, from the last to the one at `first`, until `visit` gives
/// false. A visit may unlink its sibling. Halving the list needs neither memory nor much stack.
template <class Visitor>
bool visit_backwards(Activation*& first, std::size_t count, const Visitor& visit) {
  if (count <= 1) return count == 0 || visit(first);
  Activation** middle = &first;
  for (std::size_t i = 0; i < count / 2; ++i) middle = &(*middle)->next;
  return visit_backwards(*middle, count - count / 2, visit) &&
         visit_backwards(first, count / 2, visit);
}

/// The same for all children of `state`.
template <class Visitor>
bool visit_children_backwards(Activation& state, const Visitor& visit) {
  std::size_t count = 0;
  for (const Activation* child = state.child; child != nullptr; child = child->next) ++count;
  return visit_backwards(state.child, count, visit);
}

/// Visits the children of `state`: a stack from the top down, or regions from the last to the
/// first.
template <class Visitor>
void for_each_child_in_exit_order(Activation& state, const Visitor& visit) {
  if (state.has_regions()) {
    visit_children_backwards(state, [&](Activation* child) { return visit(*child), true; });
  } else {
    for (Activation* child = state.child; child != nullptr; child = child->next) visit(*child);
  }
}

/// Visits `state` and the states below it that no push has suspended, parents first.
template <class Visited, class Visitor>
void for_each_active(Visited& state, const Visitor& visit) {
  visit(state);
  for (Visited* child = state.child; child != nullptr && !child->suspended; child = child->next) {
    for_each_active(*child, visit);
  }
}

/// The same with suspended states too, each stack from the top down.
template <class Visited, class Visitor>
void for_each_activation(Visited& state, const Visitor& visit) {
  visit(state);
  for (Visited* child = state.child; child != nullptr; child = child->next) {
    for_each_activation(*child, visit);
  }
}

}  // namespace sceneflow::detail
