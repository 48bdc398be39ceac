#pragma once

#include <cstdint>
#include <memory>
#include <vector>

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

  /// The same for a script, with the ranks of all that waits in it. Those count if as many wait
  /// there in the end.
  void add(Node& script, std::uint32_t rank, const std::vector<std::uint32_t>& ranks);
  [[nodiscard]] bool has_scripts() const noexcept { return !scripts_.empty(); }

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

  struct Script {
    Node* node;  // pinned
    std::uint32_t rank;
    std::vector<std::uint32_t> ranks;
  };

  void add_waits_of(const Script& script);
  [[nodiscard]] std::uint32_t rank_of(const Node& node) const noexcept;

  ScratchList<Ranked> ranks_;  // their nodes are pinned
  std::vector<Script> scripts_;
  Pool& pool_;
  std::shared_ptr<WaitOrder> self_;
};

}  // namespace sceneflow::detail
