#pragma once

#include <cstddef>
#include <cstdint>

#include "command/node.hpp"

namespace sceneflow::detail {

/// The nodes that wait for one of a host's events. A node leaves by `unlink()`.
///
/// A few are kept in one list. Once an event has had to pass many that wait for other names, those
/// with a name are spread over a hash table, so that an event costs only what it reaches.
class SCENEFLOW_API EventListeners {
 public:
  explicit EventListeners(Pool& pool) noexcept : pool_(pool) {}
  EventListeners(const EventListeners&) = delete;
  EventListeners& operator=(const EventListeners&) = delete;
  ~EventListeners();

  void add(Node& node) noexcept {
    (bucket_count_ == 0 ? unsorted_ : list_for(node)).push_back(node);
  }

  /// Gives the event to those that wait for it now, in the order in which they began to, and only
  /// if they still do when their turn comes. Tells whether one handled it.
  bool tell(const Event& event);

  bool may_have_deaf = false;  // by `Scope::is_deaf`
  List<Node> draining;         // the `MissedEvents` that are collecting

 private:
  List<Node>& list_for(const Node& node) noexcept;
  static std::size_t collect(List<Node>& list, const Event& event, List<Node>& audience) noexcept;
  SCENEFLOW_NOINLINE void collect_more(const Event& event, List<Node>& audience,
                                       std::size_t misses) noexcept;
  void put_back_deaf(List<Node>& audience) noexcept;
  void spread() noexcept;

  Pool& pool_;
  List<Node> unsorted_;
  List<Node>* buckets_ = nullptr;
  std::size_t bucket_count_ = 0;  // a power of two
  std::size_t miss_limit_ = 32;
};

}  // namespace sceneflow::detail
