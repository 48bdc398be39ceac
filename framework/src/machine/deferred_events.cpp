#include "machine/deferred_events.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "machine/deep_stacks.hpp"
#include "machine/saved_payloads.hpp"

namespace sceneflow::detail {

const EventSpec* deferring_pattern(const Activation& state, const Event& event) noexcept {
  if (!state.compiled->defers) return nullptr;
  for (const EventSpec& spec : state.compiled->model->defers) {
    if (spec.pattern().matches(event)) return &spec;
  }
  return nullptr;
}

bool DeferredEvents::hold(const Event& event, bool for_suspended) {
  const std::size_t limit = chart_.scheduler.limits().queued_events;
  if (size_ >= limit) {
    chart_.queue_outcome(
        chart_.root,
        fault(Errc::limit, "deferring " + in_quotes(event.name()) + " would pass the limit of " +
                               std::to_string(limit) + " queued events"),
        true);
    return false;
  }
  unsorted_.emplace_hint(unsorted_.end(), next_number_++,
                         Held{event, for_suspended, chart_.scheduler.stimulus()});
  ++size_;
  return true;
}

void DeferredEvents::review() noexcept {
  if (size_ == 0) return;
  needs_review_ = may_have_free_ = true;
  chart_.request_work();
}

/// The first pattern that `fits`, among those of the states that can hold such an event.
template <class Predicate>
const EventSpec* DeferredEvents::find_pattern(bool for_suspended, const Predicate& fits) const {
  const EventSpec* found = nullptr;
  for_each_active(chart_.root, [&](const Activation& state) {
    if (!found) found = DeepStacks::find_deferral(chart_, state, fits);
    if (found || !state.compiled->defers || (for_suspended && !state.is_dormant())) return;
    const std::vector<EventSpec>& patterns = state.compiled->model->defers;
    if (const auto at = std::ranges::find_if(patterns, fits); at != patterns.end()) found = &*at;
  });
  return found;
}

DeferredEvents::Group& DeferredEvents::group_for(const EventSpec& pattern, bool for_suspended) {
  for (Group& group : groups_) {
    if (group.name.view() == pattern.name && group.kind == pattern.kind &&
        group.for_suspended == for_suspended) {
      return group;
    }
  }
  return groups_.emplace_back(
      Group{EventName{pattern.name}, pattern.kind, for_suspended, Events{&chart_.pool()}});
}

DeferredEvents::Events::node_type DeferredEvents::take_free() {
  if (!may_have_free_) return {};
  if (std::exchange(needs_review_, false)) {
    groups_.remove_if([](const Group& group) { return group.events.empty(); });
    for (Group& group : groups_) {
      const auto is_its = [&](const EventSpec& pattern) {
        return pattern.name == group.name.view() && pattern.kind == group.kind;
      };
      group.is_held = find_pattern(group.for_suspended, is_its) != nullptr;
    }
  }
  while (true) {
    Events* oldest = &unsorted_;
    for (Group& group : groups_) {
      if (group.is_held || group.events.empty()) continue;
      if (oldest->empty() || group.events.begin()->first < oldest->begin()->first) {
        oldest = &group.events;
      }
    }
    if (oldest->empty()) break;
    const Held& held = oldest->begin()->second;
    const EventSpec* pattern = find_pattern(held.for_suspended, [&](const EventSpec& spec) {
      return spec.pattern().matches(held.event);
    });
    if (pattern == nullptr) {
      --size_;
      return oldest->extract(oldest->begin());
    }
    Group& group = group_for(*pattern, held.for_suspended);
    SCENEFLOW_ASSERT(group.is_held, "a review follows each change of the configuration");
    group.events.insert(oldest->extract(oldest->begin()));
  }
  may_have_free_ = false;
  return {};
}

void DeferredEvents::put_back(Events::node_type event) noexcept {
  unsorted_.insert(std::move(event));
  ++size_;
}

void DeferredEvents::clear() noexcept {
  unsorted_.clear();
  groups_.clear();
  size_ = 0;
}

void DeferredEvents::save(std::vector<SavedEvent>& saved, Findings& findings) const {
  std::map<std::uint64_t, const Held*> all;
  for (const auto& [number, held] : unsorted_) all.emplace(number, &held);
  for (const Group& group : groups_) {
    for (const auto& [number, held] : group.events) all.emplace(number, &held);
  }
  for (const auto& [number, held] : all) {
    using Kind = SavedEvent::Kind;
    save_event(*chart_.definition(), held->event,
               held->for_suspended ? Kind::deferred_by_suspended : Kind::deferred, saved, findings);
  }
}

void DeferredEvents::restore(const SavedEvent& saved) {
  const bool for_suspended = saved.kind == SavedEvent::Kind::deferred_by_suspended;
  unsorted_.emplace_hint(
      unsorted_.end(), next_number_++,
      Held{restored_event(chart_, saved), for_suspended, chart_.scheduler.stimulus() - 1});
  ++size_;
  review();
}

}  // namespace sceneflow::detail
