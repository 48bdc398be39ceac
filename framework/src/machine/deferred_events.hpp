#pragma once

#include <list>
#include <map>
#include <optional>
#include <vector>

#include "core/place.hpp"
#include "machine/chart.hpp"
#include "machine/saved_parts.hpp"

namespace sceneflow::detail {

/// The pattern by which a state defers the event, or null.
[[nodiscard]] const EventSpec* deferring_pattern(const Activation& state,
                                                 const Event& event) noexcept;

/// The events that a chart's states have deferred.
///
/// They are grouped by the pattern that holds them. So a transition costs one look at each group,
/// however many events wait.
class SCENEFLOW_API DeferredEvents final : public Part<DeferredEvents, PartId::deferred_events> {
 public:
  struct Held {
    Event event;
    bool for_suspended;      // a suspended state holds it, and gets to see it when it resumes
    std::uint32_t stimulus;  // during which it came
  };
  /// By the order in which they came.
  using Events = std::pmr::map<std::uint64_t, Held>;

  explicit DeferredEvents(Chart& chart) noexcept
      : chart_(chart), unsorted_(&chart.pool()), groups_(&chart.pool()) {}

  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// Past the limit it is a fault of the flow, and gives false.
  bool hold(const Event& event, bool for_suspended);

  /// The configuration has changed, so some may be free.
  void review() noexcept;

  /// Takes out the oldest event that no state holds any more. The node is empty if there is none.
  [[nodiscard]] Events::node_type take_free();
  /// Returns an event that was deferred again to its place.
  void put_back(Events::node_type event) noexcept;

  void clear() noexcept;

  void save(std::vector<SavedEvent>& saved, Findings& findings) const;
  void restore(const SavedEvent& saved);

 private:
  struct Group {
    EventName name;
    const EventKind* kind;
    bool for_suspended;
    Events events;
    bool is_held = true;  // as of the last review
  };

  template <class Predicate>
  [[nodiscard]] const EventSpec* find_pattern(bool for_suspended, const Predicate& fits) const;
  Group& group_for(const EventSpec& pattern, bool for_suspended);

  Chart& chart_;
  Events unsorted_;
  std::pmr::list<Group> groups_;
  std::size_t size_ = 0;
  std::uint64_t next_number_ = 0;
  bool needs_review_ = false;
  bool may_have_free_ = false;
};

}  // namespace sceneflow::detail
