#include "steps/tween.hpp"

#include <sceneflow/detail/steps.hpp>

#include "command/join.hpp"
#include "steps/catch_up.hpp"

namespace sceneflow::detail {

Tweener::Tweener(CommandNode& waiting, Duration length, FunctionRef<void(double)> move) noexcept
    : Node(waiting.host(), Kind::helper), length_(length), move_(move) {
  attach_to(waiting);
  wait_for_frame();
}

void Tweener::call(Scheduler& shared) noexcept {
  const Duration passed = length_ - parent()->time_left();
  const double share = static_cast<double>(passed.count()) / static_cast<double>(length_.count());
  const Execution execution{shared, *this};
  attempt([&] { move_(share); }, [this](Outcome&& fault) { fail(std::move(fault)); });
}

void Tweener::call() noexcept { call(scheduler()); }

void Tweener::ring() noexcept {
  Scheduler& shared = scheduler();
  shared.run_frame_step([&] {
    host().note_activity(Scheduler::StepKind::frame);
    call(shared);
  });
}

Async<> run_tween(CommandNode& /*pool*/, AnyDuration length, FunctionRef<void(double)> move) {
  constexpr Duration longest = std::chrono::years{100};
  CommandNode& node = co_await ThisNode{};
  const Sleep until_deadline{length, true};
  if (!length.is_number() || length.value() > longest) {
    misuse(node, "tween() was given a NaN, or more than 100 years");
    co_await until_deadline;
  }
  CatchUp* catch_up = catch_up_around(node);
  const bool takes_time = length.value() > Duration::zero();
  if (catch_up == nullptr || !takes_time) move(0.0);
  if (takes_time || node.ending()) {
    Tweener* tweener = nullptr;
    if (!node.ending()) {
      tweener = &node.loop().pool.make<Tweener>(node, length.value(), move);
      Rollback stop{[tweener] { tweener->stop(); }};
      if (catch_up != nullptr) catch_up->begin_later(*tweener);
      stop.dismiss();
    }
    co_await until_deadline;
    SCENEFLOW_ASSERT(tweener != nullptr, "a command that is ending is not resumed");
    tweener->stop();
  }
  move(1.0);
}

}  // namespace sceneflow::detail
