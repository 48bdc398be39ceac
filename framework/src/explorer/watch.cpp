#include "explorer/watch.hpp"

#include <algorithm>

#include "introspect/view_queries.hpp"
#include "steps/awaited.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// Twice that of a skip, since the command may slow its time.
constexpr Duration longest_watch = std::chrono::minutes{20};
constexpr std::size_t most_clicks = 10'000;

/// The races that a skip would end, and that time does not.
struct SkippableRaces {
  SkippableRaces(const CommandView& command, const StimulusSource& stimuli) {
    const auto waits_for_skip = [](const CommandView& branch) {
      return branch.is_helper() && branch.wait.kind == WaitKind::skip;
    };
    const auto add_branch = [&](const CommandView& branch) {
      const WaitView& wait = branch.wait;
      if (wait.kind != WaitKind::event && !is_for_outside(wait)) return;
      const Script sends = wait.kind == WaitKind::event ? stimuli.sends_for(wait.event) : Script{};
      clicks.insert(clicks.end(), sends.begin(), sends.end());
      awaited = describe_wait(wait);
    };
    visit_commands(command, [&](const CommandView& race) {
      if (!race.suspended && std::ranges::any_of(race.children, waits_for_skip)) {
        visit_commands(race, add_branch);
      }
    });
  }

  Script clicks;        // that would end them too
  std::string awaited;  // one thing that they wait for; empty if there are none
};

}  // namespace

std::string watch(TestRun& run, const Handle& command, const StimulusSource& stimuli) {
  LoopCore& loop = core_of(run.loop());
  const Duration start = loop.now();
  std::size_t clicks = 0;
  bool is_frame_due = false;
  while (command.status() == RunStatus::running && !run.over()) {
    const Duration time = loop.now() - start;
    if (time > longest_watch || clicks > most_clicks) return "it does not come to an end";
    CommandNode& node = *Access::impl(command);
    const Duration deadline = run.driver().next_deadline();
    const bool is_frozen = run.driver().machine().paused() && deadline != never;
    if (!is_frozen && !needs_only_time(node)) {
      const SkippableRaces races{inspect(node), stimuli};
      if (!races.clicks.empty()) {
        run.take(races.clicks.front());
        ++clicks;
        continue;
      }
      if (!races.awaited.empty()) return "watching it needs " + races.awaited;
      if (!is_frame_due) break;
    }
    if (std::exchange(is_frame_due, false)) {
      loop.advance_without_mail(Duration::zero(), true);
      continue;
    }
    const Duration to_frame = loop.frame_length - time % loop.frame_length;
    const Duration passed = std::min(deadline, loop.wants_frame() ? to_frame : longest_watch);
    loop.advance_without_mail(passed, false);
    is_frame_due = passed > Duration::zero() && (time + passed) % loop.frame_length == Duration{};
  }
  return {};
}

}  // namespace sceneflow::detail::exploring
