#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "command/node.hpp"
#include "loop/scratch_list.hpp"

namespace sceneflow::detail {

/// Visits what stands in line in a command and below it, but not in its inner flows.
template <class Visitor>
void for_each_in_line(Node& node, const Visitor& visit) {
  if (node.is_in_line()) visit(node);
  node.for_each_child([&visit](Node& child) { for_each_in_line(child, visit); });
}

/// A restore starts commands in the order of their states. This puts all that waits for a deadline,
/// a frame or an event back in the order that it had, across the inner flows too.
class WaitOrder {
 public:
  explicit WaitOrder(Pool& pool) noexcept : ranks_(pool), pool_(pool) {}
  WaitOrder(const WaitOrder&) = delete;
  WaitOrder& operator=(const WaitOrder&) = delete;
  ~WaitOrder();

  /// Notes the rank that the save has for a node. That of a command counts for all below it that
  /// have none of their own.
  void add(Node& node, std::uint32_t rank);

  /// Notes the ranks of all that waits in a script. False if there are not as many as were saved.
  bool add(Node& command, std::span<const std::uint32_t> ranks);

  void restore(Host& outermost);

  /// For what may be restored after this is gone.
  [[nodiscard]] std::weak_ptr<WaitOrder> share() {
    if (!self_) self_.reset(this, [](WaitOrder* /*owned by the stack*/) {});
    return self_;
  }

 private:
  struct Ranked {
    Node* node;
    std::uint32_t rank;
  };

  [[nodiscard]] std::uint32_t rank_of(const Node& node) const noexcept;

  ScratchList<Ranked> ranks_;  // their nodes are pinned
  Pool& pool_;
  std::shared_ptr<WaitOrder> self_;
};

}  // namespace sceneflow::detail
