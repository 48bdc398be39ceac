#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "explorer/samples.hpp"
#include "introspect/machine_view.hpp"
#include "introspect/probe.hpp"
#include "script/player.hpp"

namespace sceneflow::detail {

/// Drives a machine under test: it plays steps, installs stubs and keeps offloads on this thread.
class TestDriver final : public Probe {
 public:
  /// The loop must outlive it, and the machine must stay in its place while it takes steps.
  TestDriver(Loop& stepped_loop, MachineBase& driven);

  /// Stops the machine, which would otherwise run on as the pauses of steps end.
  ~TestDriver() override { machine().stop(); }

  /// Refuses `call` unless the flow, or one that it runs or has run, has that state.
  void require_state(const char* call, std::string_view state) const;

  /// An unknown state is refused.
  void stub(std::string_view state, CommandSpec command);

  /// A negative or NaN delay is refused.
  void delay_offloads(Duration delay);

  /// Adds events that `send` steps can stand for.
  void use_samples(std::span<const Event> events);

  Result<void> use_seed(std::uint64_t seed) { return player_.use_seed(seed); }
  Result<void> apply(const Step& step);

  [[nodiscard]] bool is_pausing() const noexcept { return player_.is_pausing(); }
  [[nodiscard]] bool needs_frame() const { return detail::needs_frame(loop_); }

  /// The time left on the earliest timer, or `never`.
  [[nodiscard]] Duration next_deadline() const;

 private:
  void on_state(const Chart& flow, const CompiledState& state, Moment moment) override;

  Loop& loop_;
  ScriptPlayer player_;
  std::vector<Sample> samples_;
  /// Those that have been entered, and whether that was ever outside of a spawned flow.
  std::map<std::string, bool, std::less<>> inner_states_;
};

}  // namespace sceneflow::detail
