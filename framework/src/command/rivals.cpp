#include "command/rivals.hpp"

#include "command/join.hpp"
#include "loop/scratch_list.hpp"

namespace sceneflow::detail {
namespace {

/// Commands may wait for each other in a circle, so handles are followed only this far.
constexpr int most_handles = 4;

/// Nodes to ask. Asking runs the game's code, so they are first gathered and pinned.
class Rivals {
 public:
  explicit Rivals(Scheduler& scheduler) noexcept
      : scheduler_(scheduler), nodes_(scheduler.pool()) {}
  Rivals(const Rivals&) = delete;
  Rivals& operator=(const Rivals&) = delete;
  ~Rivals() {
    for (Node* node : nodes_) node->unpin();
  }

  void add_below(Node& top, int handles) {
    top.for_each_node([&](Node& node) {
      const Wait wait = node.wait();
      if (wait == Wait::condition || wait == Wait::frame_end || wait == Wait::result ||
          wait == Wait::event) {
        nodes_.push_back(&node);
        node.pin();
      } else if (wait == Wait::command && node.is_command() && !node.woken() && handles > 0) {
        CommandNode& awaited = node.as_command().awaited_command();
        if (&awaited.scheduler() == &scheduler_) add_below(awaited, handles - 1);
      }
    });
  }

  void add_rivals_of(CommandNode& command, int handles) {
    for (Node* branch = &command; branch->is_command(); branch = branch->parent()) {
      for (Node& watcher : branch->as_command().watchers()) {
        if (handles > 0 && watcher.is_command() && &watcher.scheduler() == &scheduler_) {
          add_rivals_of(watcher.as_command(), handles - 1);
        }
      }
      if (branch->as_command().role() != Role::branch) return;
      const CommandNode& owner = branch->parent()->as_command();
      if (owner.wait() != Wait::branches || !owner.awaited_join().is_race) continue;
      owner.for_each_child([&](Node& other) {
        if (&other != branch && other.is_command() && other.as_command().role() == Role::branch) {
          add_below(other, most_handles);
        }
      });
    }
  }

  /// `gather` adds the nodes.
  template <class Gather>
  bool ask(const Gather& gather) noexcept {
    if (!try_allocating(gather)) scheduler_.on_out_of_memory();
    bool may_have_work = false;
    for (Node* node : nodes_) may_have_work = node->recheck_wait() || may_have_work;
    return may_have_work;
  }

 private:
  Scheduler& scheduler_;
  ScratchList<Node*> nodes_;
};

}  // namespace

bool ask_again(Node& node) noexcept {
  Rivals rivals{node.scheduler()};
  return rivals.ask([&] { rivals.add_below(node, most_handles); });
}

bool ask_rivals_of(CommandNode& command) noexcept {
  Rivals rivals{command.scheduler()};
  return rivals.ask([&] { rivals.add_rivals_of(command, most_handles); });
}

}  // namespace sceneflow::detail
