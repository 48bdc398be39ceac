#include "command/event_listeners.hpp"

#include <bit>
#include <memory>

#include "command/scope.hpp"
#include "core/event_key.hpp"

namespace sceneflow::detail {

EventListeners::~EventListeners() {
  SCENEFLOW_ASSERT(unsorted_.empty() && draining.empty(), "nodes stop before their host dies");
  if (buckets_ != nullptr) pool_.give(buckets_, bucket_count_ * sizeof(List<Node>));
}

List<Node>& EventListeners::list_for(const Node& node) noexcept {
  const EventPattern* pattern = node.awaited_event();
  if (pattern == nullptr || pattern->name == "*") return unsorted_;
  return buckets_[hash_name(pattern->name).whole & (bucket_count_ - 1)];
}

/// Moves those of `list` that wait for the event to `audience`, and counts the others.
SCENEFLOW_INLINE std::size_t EventListeners::collect(List<Node>& list, const Event& event,
                                                     List<Node>& audience) noexcept {
  std::size_t misses = 0;
  for (auto at = list.begin(); at != list.end();) {
    Node& node = *at;
    ++at;
    if (const EventPattern* pattern = node.awaited_event(); pattern && !pattern->matches(event)) {
      ++misses;
    } else {
      node.unlink();
      audience.push_back(node);
    }
  }
  return misses;
}

/// The rest of choosing an audience, among many or where some may be deaf.
void EventListeners::collect_more(const Event& event, List<Node>& audience,
                                  std::size_t misses) noexcept {
  if (bucket_count_ > 0) {
    for (std::string_view name = event.name(); !name.empty(); name = parent_name(name)) {
      misses += collect(buckets_[hash_name(name).whole & (bucket_count_ - 1)], event, audience);
    }
  }
  if (may_have_deaf) put_back_deaf(audience);
  if (misses > miss_limit_) spread();
  if (!audience.has_several()) return;
  audience.sort([](const Node& a, const Node& b) { return a.order < b.order; });
}

bool EventListeners::tell(const Event& event) {
  List<Node> audience;
  const std::size_t misses = collect(unsorted_, event, audience);
  if (bucket_count_ > 0 || may_have_deaf || misses > miss_limit_ || audience.has_several()) {
    collect_more(event, audience, misses);
  }

  Rollback keep_the_rest{[&] { unsorted_.splice(audience); }};  // after an exception
  bool handled = false;
  while (Node* node = audience.pop_front()) {
    Scheduler& scheduler = node->scheduler();
    handled = node->hear(event) || handled;
    scheduler.run_ready();
  }
  keep_the_rest.dismiss();
  return handled;
}

void EventListeners::put_back_deaf(List<Node>& audience) noexcept {
  for (auto at = audience.begin(); at != audience.end();) {
    Node& node = *at;
    ++at;
    if (!Scope::is_deaf(node)) continue;
    node.unlink();
    add(node);
  }
}

/// Makes a table that fits all who wait now. Without memory for it, the old one stays.
void EventListeners::spread() noexcept {
  List<Node> all;
  all.splice(unsorted_);
  for (std::size_t i = 0; i < bucket_count_; ++i) all.splice(buckets_[i]);
  const std::size_t count = std::bit_ceil(2 * all.validate());
  void* memory = nullptr;
  if (count > bucket_count_ &&
      try_allocating([&] { memory = pool_.take(count * sizeof(List<Node>)); })) {
    if (buckets_ != nullptr) pool_.give(buckets_, bucket_count_ * sizeof(List<Node>));
    buckets_ = static_cast<List<Node>*>(memory);
    bucket_count_ = count;
    std::uninitialized_default_construct_n(buckets_, count);
  } else {
    miss_limit_ *= 2;
  }
  while (Node* node = all.pop_front()) add(*node);
}

}  // namespace sceneflow::detail
