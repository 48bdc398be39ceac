#include "steps/awaited.hpp"

#include <unordered_set>

#include "loop/scratch_list.hpp"
#include "steps/script_host.hpp"

namespace sceneflow::detail {
namespace {

/// Follows all that a command awaits.
class AwaitedNodes {
 public:
  explicit AwaitedNodes(CommandNode& top) noexcept
      : top_(top), commands_(top.loop().pool), seen_(&top.loop().pool) {}

  bool need_only_time() {
    commands_.push_back(&top_);
    for (std::size_t i = 0; i < commands_.size() && !is_blocked_; ++i) {
      follow(*commands_.begin()[i]);
    }
    return needs_time_ && !is_blocked_;
  }

 private:
  void follow(Node& node) {
    if (node.ending()) return;
    if (node.paused() && !std::exchange(has_met_pause_, true)) add_modals();
    switch (node.wait()) {
      case Wait::timer:
      case Wait::unscaled_timer:
      case Wait::frame:
      case Wait::condition:
      case Wait::frame_end:
        needs_time_ = needs_time_ || !node.paused();
        break;
      case Wait::event:
      case Wait::result:
        is_blocked_ = is_blocked_ || !node.paused();
        break;
      case Wait::command:
        if (!node.woken()) add(node.as_command().awaited_command());
        break;
      case Wait::branches:
        node.for_each_child([this](Node& child) {
          if (child.is_command() && child.as_command().role() == Role::branch) follow(child);
        });
        break;
      case Wait::nothing:
      case Wait::forever:
        if (node.is_command()) follow_helpers(node.as_command());
        break;
      case Wait::drain:
      case Wait::skip:
        break;
    }
  }

  /// A command that awaits nothing is ended by its `on_update` or by its inner flow.
  void follow_helpers(const CommandNode& command) {
    command.for_each_child([this](Node& child) {
      if (child.is_command()) return;
      auto* inner = static_cast<ScriptHost*>(child.inner_host());
      if (inner == nullptr) return follow(child);
      if (!inner->for_each_awaited([this](Node& each) { follow(each); })) is_blocked_ = true;
    });
  }

  /// What a modal has suspended waits for that too, whoever has opened it.
  void add_modals() {
    top_.for_each_node([this](Node& node) {
      if (!node.is_command() || node.paused()) return;
      if (node.as_command().role() == Role::modal) add(node.as_command());
    });
  }

  /// Commands may wait for each other in a circle. The first few are not worth a note.
  void add(CommandNode& command) {
    constexpr std::size_t few = 8;
    if (!command.lies_within(top_)) {
      is_blocked_ = true;
    } else if (commands_.size() < few || seen_.insert(&command).second) {
      commands_.push_back(&command);
    }
  }

  CommandNode& top_;
  ScratchList<CommandNode*> commands_;
  std::pmr::unordered_set<const CommandNode*> seen_;
  bool needs_time_ = false;
  bool is_blocked_ = false;
  bool has_met_pause_ = false;
};

}  // namespace

bool needs_only_time(CommandNode& command) { return AwaitedNodes{command}.need_only_time(); }

}  // namespace sceneflow::detail
