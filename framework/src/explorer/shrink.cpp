#include "explorer/shrink.hpp"

#include <algorithm>

#include "loop/alarm.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// Up to this length, every stretch and every pair of steps is tried.
constexpr std::size_t short_script = 14;

Script without(Script steps, std::size_t first, std::size_t count) {
  const auto begin = steps.begin() + static_cast<std::ptrdiff_t>(first);
  steps.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
  return steps;
}

Duration total_of(const Step& wait) { return wait.length * wait.repeats; }

/// Waits to try in place of this one, the plainest first. Each is one frame or has fewer of them,
/// or is shorter.
Script plainer_waits(const Step& wait) {
  if (wait.repeats > 1) {
    return {Step{.length = wait.length}, Step{.length = total_of(wait)},
            Step{.length = wait.length, .repeats = wait.repeats / 2}};
  }
  Script waits;
  for (Duration unit = std::chrono::seconds{100}; unit >= std::chrono::milliseconds{1};
       unit /= 10) {
    if (unit < wait.length) waits.push_back({.length = unit});
    const Duration rounded = wait.length / unit * unit;
    if (unit < rounded && rounded < wait.length) waits.push_back({.length = rounded});
  }
  return waits;
}

/// Each pass returns whether it has changed the schedule.
class ShrinkPasses {
 public:
  ShrinkPasses(Schedule schedule, ScheduleTest test, std::size_t& steps_left)
      : best_(std::move(schedule)), test_(test), steps_left_(steps_left) {}

  Schedule run(std::uint64_t usual_seed) {
    do {
      if (best_.seed != usual_seed) accepts({usual_seed, best_.steps});
    } while (steps_left_ > 0 &&
             (drop_stretches() || join_waits() || drop_pairs() || simplify_waits()));
    return std::move(best_);
  }

 private:
  [[nodiscard]] std::size_t size() const { return best_.steps.size(); }

  bool accepts(const Schedule& candidate) {
    steps_left_ -= std::min(steps_left_, candidate.steps.size());
    std::optional<Schedule> taken = test_(candidate);
    if (taken) best_ = std::move(*taken);
    return taken.has_value();
  }

  bool accepts_steps(Script steps) { return accepts({best_.seed, std::move(steps)}); }

  bool drop_stretches() {
    const std::size_t before = size();
    for (std::size_t count = size(); count > 0; count = count > 4 ? count / 2 : count - 1) {
      const std::size_t stride = size() <= short_script || count <= 4 ? 1 : count;
      for (std::size_t first = 0; first + count <= size() && steps_left_ > 0;) {
        if (!accepts_steps(without(best_.steps, first, count))) first += stride;
      }
    }
    return size() < before;
  }

  /// For steps that undo each other, such as opening a menu and closing it.
  bool drop_pairs() {
    for (std::size_t second = 2; second < size() && size() <= short_script; ++second) {
      for (std::size_t first = 0; first + 1 < second; ++first) {
        if (accepts_steps(without(without(best_.steps, second, 1), first, 1))) return true;
      }
    }
    return false;
  }

  /// Moves a wait's time into the wait before it, across whatever lies between them.
  bool join_waits() {
    const std::size_t before = size();
    std::optional<std::size_t> earlier;
    for (std::size_t at = 0; at < size() && steps_left_ > 0; ++at) {
      if (best_.steps[at].kind != Step::Kind::wait) continue;
      if (earlier && joins(*earlier, at)) {
        at = *earlier;
      } else {
        earlier = at;
      }
    }
    return size() < before;
  }

  bool joins(std::size_t earlier, std::size_t at) {
    const Step first = best_.steps[earlier];
    const Step second = best_.steps[at];
    const Duration total = later(total_of(first), total_of(second));
    if (total == never) return false;
    Script steps = without(best_.steps, at, 1);
    steps[earlier] = {.length = total};
    if (accepts_steps(steps)) return true;
    steps[earlier] = {.length = std::min(first.length, second.length),
                      .repeats = first.repeats + second.repeats};
    return accepts_steps(std::move(steps));
  }

  bool simplify_waits() {
    bool changed = false;
    for (std::size_t at = 0; at < size() && steps_left_ > 0; ++at) {
      if (best_.steps[at].kind != Step::Kind::wait) continue;
      for (const Step& wait : plainer_waits(best_.steps[at])) {
        Script steps = best_.steps;
        steps[at] = wait;
        if (!accepts_steps(std::move(steps))) continue;
        changed = true;
        break;
      }
    }
    return changed;
  }

  Schedule best_;
  ScheduleTest test_;
  std::size_t& steps_left_;  // to replay
};

}  // namespace

Schedule Shrinker::shrink(Schedule schedule, ScheduleTest test) {
  std::size_t steps_left = steps_of_its_own + reserve_;
  Schedule shrunk = ShrinkPasses{std::move(schedule), test, steps_left}.run(usual_seed_);
  reserve_ = std::min(reserve_, steps_left);
  return shrunk;
}

FailingRun Shrinker::shrink_failure(FailingRun failing, FailureTest test) {
  const auto fails = [&](const Schedule& candidate) -> std::optional<Schedule> {
    std::optional<FailingRun> again = test(candidate);
    if (!again) return std::nullopt;
    failing.failure = std::move(again->failure);
    return std::move(again->schedule);
  };
  if (fails(failing.schedule)) {
    failing.schedule = shrink(failing.schedule, fails);
  } else {
    failing.failure.message +=
        " (a replay did not show it again: something outside the run plays a part)";
  }
  return failing;
}

}  // namespace sceneflow::detail::exploring
