#pragma once

#include <optional>

#include <sceneflow/state_machine.hpp>

#include "files/stand_ins.hpp"
#include "introspect/probe.hpp"
#include "persist/save.hpp"
#include "prover/choices.hpp"
#include "prover/footprint.hpp"
#include "prover/question.hpp"
#include "script/step.hpp"

namespace sceneflow::detail::proving {

/// A machine on its own loop. It is a base of `DrivenMachine`, so that it is made before the probe.
struct LoneMachine {
  explicit LoneMachine(const Flow<NoGame>& flow, std::uint64_t seed = 0)
      : state_machine(own_loop, flow, game, {.seed = seed}) {
    own_loop.on_unobserved_fault([](const Outcome& /*fault*/) {});
  }

  NoGame game;
  Loop own_loop;
  StateMachine<NoGame> state_machine;
};

/// A machine that can be put into any situation. It plays a move with the answers of `Choices`, and
/// reports to a `Footprint` what the move reads and writes.
class DrivenMachine final : public LoneMachine, public Probe, private Oracle {
 public:
  DrivenMachine(const Flow<NoGame>& flow, const Layout& layout, const Question& question,
                Choices& choices);
  ~DrivenMachine() override;

  /// Null stands for the machine before its start.
  void load(const Save* save);

  /// What a move has changed. The machine reports no change of a command that hears an event, nor
  /// the start of a graceful exit, so where those can happen the caller must assume `anything`.
  enum class Effect : unsigned char { nothing, variables, anything };
  /// A null step stands for the start. `event` is that of a `send`. The choices have the answers
  /// afterwards.
  Effect play(const Step* step, const Event& event, Footprint& footprint);

  /// Visits the rules of a region that take this event, or else need none, unless their guards
  /// fail whatever the game says. It changes nothing.
  void for_each_ready_rule(RegionId region, const Event* event, Footprint& footprint,
                           FunctionRef<void(const Chart&, const Rule&)> visit);

  // Whether the last move has entered the goal or a state of `--unless`, however briefly.
  [[nodiscard]] bool has_met_goal() const noexcept { return has_met_goal_; }
  [[nodiscard]] bool has_met_unless() const noexcept { return has_met_unless_; }

  [[nodiscard]] bool is_at_goal() const;
  [[nodiscard]] bool has_suspended_timer() const;

  /// Why it has ended, if that is a fault and no `fail` in a final state.
  [[nodiscard]] const Outcome* stray_fault() const;

 private:
  void on_delivered(const Chart& flow, const Event& event, Delivery how) override;
  void before_transition(const Chart& flow, const Plan& plan, const Cause& cause) override;
  void on_state(const Chart& flow, const CompiledState& state, Moment moment) override;
  void on_variable_set(const Chart& flow, VariableId id, bool from_outside) override;
  void on_finished(const Chart& flow) override;

  double answer(const Chart& flow, const Callback& asked, const Args* args) override;
  double draw(std::span<const Target> targets) override;
  void on_read(const Chart& flow, const Term& term, const Activation& reader) override;
  void on_read_variable(const Chart& flow, VariableId variable) override;
  void on_read_state(const Chart& flow, StateId state) override;

  const Layout& layout_;
  const Question& question_;
  Choices& choices_;
  // Of the move at hand.
  Footprint* footprint_ = nullptr;
  const Event* sent_ = nullptr;  // the move's event, until it has been delivered
  Effect effect_ = Effect::nothing;
  bool has_asked_the_game_ = false;
  bool has_outer_transition_ = false;
  bool has_met_goal_ = false;
  bool has_met_unless_ = false;
};

}  // namespace sceneflow::detail::proving
