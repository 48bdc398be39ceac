#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sceneflow/state_machine.hpp>
#include <sceneflow/timeline.hpp>

#include "flow_file.hpp"
#include "introspect/probe.hpp"
#include "script/player.hpp"
#include "step_report.hpp"

namespace sceneflow::cli {

/// A machine without its game. It is a base of `DryRun`, so that it is made before the probe.
struct BareMachine {
  BareMachine(const BareFlow& flow, std::uint64_t seed)
      : state_machine(stepped_loop, flow, game, {.seed = seed}) {}

  detail::NoGame game;
  Loop stepped_loop;
  StateMachine<detail::NoGame> state_machine;
};

/// A flow that runs without its game, on a clock that only steps move.
class DryRun final : BareMachine, detail::Probe {
 public:
  struct Settings {
    detail::Exits exits;
    std::uint64_t seed;
    bool gives_reasons;  // and details, which a flow of version 2 always gets
    bool keeps_timeline;
  };

  /// Starts the machine.
  DryRun(const BareFlow& flow, const Settings& settings);

  /// Stops the machine, which would otherwise run on as the pauses of steps end.
  ~DryRun() override { machine().stop(); }

  Result<void> use_seed(std::uint64_t seed) { return player_.use_seed(seed); }
  Result<void> take(const detail::Step& step) { return player_.apply(step); }

  /// All that has happened since the last report.
  StepReport take_report(std::string step);

  /// A step that would change something, and where it leads if that is known.
  struct Option {
    detail::Step step;
    std::vector<std::string> targets{};
  };
  [[nodiscard]] std::vector<Option> options() const;

  /// The events that would be taken and are no options, since the flow sends them to itself.
  [[nodiscard]] std::vector<std::string> own_events() const;

  /// Empty unless the settings have asked for it.
  [[nodiscard]] std::string timeline() const { return timeline_ ? timeline_->json() : ""; }

 private:
  detail::ScriptPlayer::Hooks hooks(detail::Exits exits);
  void add_settings(std::vector<Option>& options) const;
  void log(const std::string& brief, const std::string& detail = {});
  void log_detail(std::string line);
  void note_stopped_skips();

  void on_sent(const detail::Chart& chart, const Event& event, bool from_outside) override;
  void on_sent_up(const detail::Chart& chart, const Event& event) override;
  void before_transition(const detail::Chart& chart, const detail::Plan& plan,
                         const Cause& cause) override;
  void on_skip(const detail::CommandNode& command, bool from_outside) override;
  void on_delivered(const detail::Chart& chart, const Event& event, Delivery how) override;
  void on_state(const detail::Chart& chart, const detail::CompiledState& state,
                detail::Moment moment) override;
  void on_action(const detail::Chart& chart, const detail::Action& action) override;
  void on_command_started(const detail::CommandNode& command) override;
  void on_command_stopped(const detail::CommandNode& command) override;

  /// A command that has been asked to skip during this step.
  struct Skipped {
    Handle command;
    Duration age;
    Duration time;
  };

  bool gives_reasons_;
  bool gives_details_;
  bool is_sending_up_ = false;
  std::vector<Skipped> skipped_;
  std::optional<Timeline> timeline_;
  StepReport report_;
  std::vector<detail::VariableView> reported_;
  detail::ScriptPlayer player_;
};

}  // namespace sceneflow::cli
