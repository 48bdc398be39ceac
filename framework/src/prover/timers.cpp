#include "prover/timers.hpp"

#include <algorithm>

#include "prover/saved_commands.hpp"
#include "quest/script_steps.hpp"

namespace sceneflow::detail::proving {
namespace {

/// `visit` gets the time that a save has of each timer, and 1 if that counts down or else -1.
void for_each_saved_timer(Save& outermost, const auto& visit) {
  for_each_save(outermost, [&](Save& save) {
    for (SavedEvent& event : save.events) {
      if (event.kind == SavedEvent::Kind::delayed) visit(event.delay, 1);
    }
    for (Save::State& state : save.states) {
      if (state.rank != 0) visit(state.elapsed, -1);
      for_each_saved_command(state, [&](Save::Command& command) {
        for_each_entry(command.progress, [&](Save::Entry& entry) {
          if (entry.fate == Fate::running && entry.name == timer_step) visit(entry.time, -1);
        });
      });
    }
  });
}

}  // namespace

bool Timing::covers(std::span<const Timer> timers) const {
  return unit > Duration::zero() && std::ranges::all_of(timers, [this](const Timer& each) {
           return racing.contains(each.state);
         });
}

Duration Timing::next_wait(std::span<const Timer> timers) const {
  const Duration first = std::max(std::ranges::min(timers, {}, &Timer::left).left, Duration{});
  if (!covers(timers)) return first;
  if (is_sampled) return std::min(first, tick());
  Duration least = unit;
  bool has_whole = false;
  for (const Timer& timer : timers) {
    const Duration fraction = timer.left % unit;
    has_whole = has_whole || fraction <= Duration::zero();
    if (fraction > Duration::zero()) least = std::min(least, fraction);
  }
  return std::min(first, has_whole ? least / 2 : least);
}

bool even_out_timers(Save& save, Duration unit) {
  const auto fraction_of = [unit](Duration time, int sign) {
    return (sign * time % unit + unit) % unit;
  };
  std::vector<Duration> fractions{Duration::zero()};
  for_each_saved_timer(
      save, [&](Duration& time, int sign) { fractions.push_back(fraction_of(time, sign)); });
  std::ranges::sort(fractions);
  fractions.erase(std::ranges::unique(fractions).begin(), fractions.end());
  const Duration gap = unit / std::ssize(fractions);
  for_each_saved_timer(save, [&](Duration& time, int sign) {
    const auto own = std::ranges::lower_bound(fractions, fraction_of(time, sign));
    time += sign * (gap * (own - fractions.begin()) - *own);
  });
  return gap >= Duration{2};
}

}  // namespace sceneflow::detail::proving
