// The part of the scheduler that sets a machine's clock: its scale, its pauses and its freeze.

#include <algorithm>
#include <limits>

#include "command/node.hpp"
#include "command/pauses.hpp"
#include "command/scheduler.hpp"

namespace sceneflow::detail {

void Scheduler::add_pause() {
  ++extras().pauses;
  const Step step{*this};
  set_quiet(true);
}

void Scheduler::remove_pause() noexcept {
  SCENEFLOW_ASSERT(wants_pause(), "a pause is removed once");
  const Step step{*this};
  --extras_->pauses;
  request_settle();
}

void Scheduler::freeze(Duration length) {
  SCENEFLOW_ASSERT(!dead_ && length >= Duration::zero(), "the caller has checked the call");
  const Step step{*this};
  Alarm& thaw = extras().thaw;
  const Duration until = std::min(later(loop.now(), length), never - Duration{1});
  if (length == Duration::zero() || (thaw.linked() && until <= extras_->frozen_until)) return;
  if (thaw.linked()) {
    loop.cancel(thaw);
  } else {
    add_pause();
  }
  extras_->frozen_until = until;
  thaw.order = loop.next_order();
  loop.ring_at(thaw, until);
  set_quiet(true);
}

Duration Scheduler::freeze_left() const noexcept {
  return extras_ && extras_->thaw.linked() ? extras_->frozen_until - loop.now() : Duration::zero();
}

void Scheduler::end_freeze() noexcept {
  if (extras_ == nullptr || !extras_->thaw.linked()) return;
  loop.cancel(extras_->thaw);
  remove_pause();
}

void Scheduler::set_paused(bool paused) {
  const Duration time = now();
  paused_ = paused;
  rebase(time);
  paused ? pause_nodes(*this) : resume_nodes(*this);
  owner_.on_paused(paused);
}

void Scheduler::set_clock(Duration time, double scale) {
  const Step step{*this};
  if (scale != 1 || extras_ != nullptr) {
    extras().base_scale = scale;
    for (const TimeFactor& each : extras_->factors) {
      scale = std::min(scale * each.factor, std::numeric_limits<double>::max());
    }
    extras_->scale = scale;
  }
  rebase(time);
  owner_.for_each_node([](Node& node) { node.retime(); });
}

void Scheduler::rebase(Duration time) noexcept {
  offset_ = time - loop.now();
  scaled_ = paused_ || time_scale() != 1;
  if (scaled_) extras_->clock.set(loop.now(), time, paused_ ? 0 : time_scale());
}

}  // namespace sceneflow::detail
