#pragma once

#include <optional>

#include <sceneflow/state_machine.hpp>

#include "files/stand_ins.hpp"
#include "introspect/probe.hpp"
#include "persist/save.hpp"
#include "prover/choices.hpp"
#include "prover/moves.hpp"

namespace sceneflow::detail::proving {

/// A machine on its own loop. It is a base of `Puppet`, so that it is made before the probe.
struct LoneMachine {
  explicit LoneMachine(const Flow<NoGame>& flow, std::uint64_t seed = 0)
      : state_machine(own_loop, flow, game, {.seed = seed}) {
    own_loop.on_unobserved_fault([](const Outcome& /*fault*/) {});
  }

  NoGame game;
  Loop own_loop;
  StateMachine<NoGame> state_machine;
};

/// A machine that can be put into any situation, and that tells what a move has done to it.
class Puppet final : public LoneMachine, public Probe {
 public:
  Puppet(const Flow<NoGame>& flow, const Survey& survey, const CompiledState* goal);
  ~Puppet() override;

  /// Null stands for the machine before its start.
  void load(const Save* save);

  enum class Effect : unsigned char {
    nothing,
    variables,  // only the variables have changed, unless a command has heard an event
    anything,
  };
  /// Null stands for the start. `choices` has the answers afterwards.
  Effect play(const GameMove* move);

  /// Equal for two moves that have taken the same transitions to the same targets.
  [[nodiscard]] const std::string& trail() const noexcept { return trail_; }

  /// Whether the last move has entered the goal, however briefly.
  [[nodiscard]] bool has_met_goal() const noexcept { return has_met_goal_; }
  [[nodiscard]] bool is_at_goal() const;

  /// Why it has ended, if that is a fault and no `fail` in a final state.
  [[nodiscard]] const Outcome* stray_fault() const;

  Choices choices;

 private:
  void before_transition(const Chart& flow, const Plan& plan, const Cause& cause) override;
  void on_state(const Chart& flow, const CompiledState& state, Moment moment) override;

  const CompiledState* goal_;
  std::string trail_;
  Effect effect_ = Effect::nothing;
  bool has_met_goal_ = false;
};

}  // namespace sceneflow::detail::proving
