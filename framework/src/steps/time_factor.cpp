#include <cmath>

#include <sceneflow/detail/steps.hpp>

#include "steps/journal.hpp"

namespace sceneflow::detail {
namespace {

/// Multiplies the machine's time scale for as long as its parent runs.
class TimeScaler final : public Node {
 public:
  TimeScaler(CommandNode& owner, double factor) noexcept : Node(owner.host(), Kind::helper) {
    attach_to(owner);
    factor_.factor = factor;
    scheduler().time_factors().push_back(factor_);
    scheduler().apply_time_factors();
  }

 private:
  void clean_up() noexcept override {
    factor_.unlink();
    scheduler().apply_time_factors();
  }
  void dispose() noexcept override { dispose_of(*this); }

  TimeFactor factor_;
};

/// The step whose code is running, or else the command.
CommandNode& step_or(CommandNode& command) noexcept {
  for (CommandNode* at = &owner_for(command); at != &command; at = &at->parent()->as_command()) {
    const Journal* journal = Journal::find(*at);
    if (journal != nullptr && (journal->is_step || journal->in_quick_step)) return *at;
  }
  return command;
}

}  // namespace

void add_time_factor(CommandNode& node, double factor) {
  if (!std::isfinite(factor) || factor < 0) {
    return misuse(node, "scale_time() needs a factor that is zero or more, and finite");
  }
  if (node.ending()) return;
  CommandNode& owner = step_or(node);
  if (owner.ending()) return;
  const Scheduler::Step step{node.scheduler()};
  node.scheduler().prepare_to_wait();
  static_cast<void>(node.loop().pool.make<TimeScaler>(owner, factor));
}

}  // namespace sceneflow::detail
