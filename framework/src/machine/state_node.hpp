#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "command/command_node.hpp"
#include "command/scope.hpp"
#include "machine/chart.hpp"
#include "machine/saved_parts.hpp"

namespace sceneflow::detail {

/// Which of a state's commands one is. It is kept as the command's `position()`.
enum class CommandSlot : std::uint32_t { own, via, exit_via };

/// How far a state's `exit_via` command has come, for the way out that is being taken.
enum class ExitProgress : unsigned char {
  idle,
  running,
  running_anyway,  // although the state is suspended
  over,
};

/// The slot of a state's `with` command at that index.
constexpr CommandSlot with_slot(std::size_t index) noexcept {
  return static_cast<CommandSlot>(index + 3);
}

/// The slot in which a restore runs a command again that had finished in `slot`.
constexpr CommandSlot rebuilt(CommandSlot slot) noexcept {
  return static_cast<CommandSlot>(static_cast<std::uint32_t>(slot) | 0x8000'0000U);
}

/// What a command gets that is started again for a restore.
struct Resumption {
  std::string_view saved;  // for `cause().saved()`
  /// If the command is a `RunFlow`, this takes the place of its flow's start. It may be null.
  const FunctionRef<void(Chart&)>* start_inner_flow = nullptr;
};

/// What links an activation to the command tree. Its own wait is the state's next `after`.
class SCENEFLOW_API StateNode final : public Scope {
 public:
  SCENEFLOW_INLINE StateNode(Chart& chart, Activation& state, Node* above, unsigned pauses) noexcept
      : Scope(chart), state_(&state) {
    run_below(above, pauses);
    pin();  // until `release`, so that the exit actions still have the resources
    chart.retain();
  }

  /// Null once the state has been left.
  [[nodiscard]] Activation* state() const noexcept { return state_; }

  /// Keeps why the state was entered. Only a cause with data is copied. If the state `is_last` to
  /// need that, it takes the original over if it can, and then points `cause` at its own.
  void remember(Cause& cause, const CompiledState* from, bool is_last) {
    from_ = from;
    if (const Event* event = cause.event()) {
      const EventKind* kind = Access::impl(*event).kind;
      if (kind == nullptr || kind->stand_in == nullptr) return keep_event(cause, is_last);
      blank_event_ = kind;
    } else if (const Outcome* outcome = cause.outcome()) {
      if (!Access::impl(*outcome).content.empty()) return keep_outcome(cause, is_last);
      after_plain_success_ = true;
    }
  }
  [[nodiscard]] Cause cause(const CommandNode& command) const noexcept override;
  /// The same without a saved text.
  [[nodiscard]] Cause entry_cause() const noexcept;
  [[nodiscard]] const CompiledState* from() const noexcept { return from_; }

  /// Starts the `after` timers. They count from `elapsed`, and skip the first `passed` rules.
  void start_timers(Duration elapsed = {}, std::size_t passed = 0) noexcept;
  /// The same with the delays that the two calls below have given. Any other variable is read now.
  void resume_timers(Duration elapsed, std::optional<Duration> passed,
                     std::span<const SavedVariable> delays);
  /// Of the `after` rules that have had their turn.
  [[nodiscard]] std::optional<Duration> longest_delay_passed() const noexcept;
  /// What the variables of its `after` rules were when they were read.
  [[nodiscard]] std::vector<SavedVariable> variable_delays() const;

  void start_command(const CommandSpec& spec, CommandSlot slot);
  void start_command(const CommandSpec& spec, CommandSlot slot, const Resumption* resumption);
  /// The command with the variables' values in its args, which lasts as long as this node. Null if
  /// they are too long.
  [[nodiscard]] const CommandSpec* with_values(const CommandSpec& spec);
  /// The running command in that slot, if any.
  [[nodiscard]] CommandNode* command(CommandSlot slot) const noexcept;
  /// For a command that is starting: `Resumption::start_inner_flow`, once.
  [[nodiscard]] const FunctionRef<void(Chart&)>* take_inner_start(
      const CommandNode& command) noexcept;

  /// Keeps the progress of a script that has ended, since a restore may start it again: for
  /// `rebuild`, or because the state is suspended before the outcome is routed.
  void keep_progress(CommandSlot slot, const SharedProgress& progress) noexcept;
  [[nodiscard]] const Progress* kept_progress(CommandSlot slot) const noexcept;

  void stop() noexcept override {
    if (life() == Life::running && youngest_child() == nullptr) return stop_alone();
    if (life() < Life::stopped) stop_with_children();
  }
  void fail(Outcome&& fault) noexcept override;

  /// The state has been left. The memory stays while work in flight pins it.
  void release() noexcept {
    state_ = nullptr;
    if (!scheduler().drained()) host().on_memory_kept(*this);
    unpin();
  }

  /// Instead of `release`, for a node that the next state will use. False if anything still refers
  /// to it, or if a state around it has got a node meanwhile. Otherwise the resources go now.
  [[nodiscard]] bool vacate() noexcept {
    if (!has_one_pin() || parent() != chart_of(*this).node_above(*state_)) return false;
    if (newest_resource() != nullptr) free_resources();
    return true;
  }
  /// Makes a vacated node that of the state that its activation stands for now.
  void reuse() noexcept {
    run_again();
    from_ = nullptr;
    blank_event_ = nullptr;
    next_timer_ = 0;
    after_plain_success_ = is_cause_taken_ = awaits_commands = false;
    exit_progress = ExitProgress::idle;
  }

 private:
  friend class Node;
  struct Resumed;

  [[nodiscard]] Resumed* find_resumed(const CommandNode& command) const noexcept;
  SCENEFLOW_NOINLINE Resumed* keep_resumed(CommandNode& command, const Resumption& resumption);
  SCENEFLOW_NOINLINE void keep_event(Cause& cause, bool is_last);
  SCENEFLOW_NOINLINE void keep_outcome(Cause& cause, bool is_last);
  SCENEFLOW_NOINLINE void stop_with_children() noexcept;
  SCENEFLOW_COLD void start_with_values(const CommandSpec& spec, CommandSlot slot,
                                        const Resumption* resumption);
  SCENEFLOW_COLD void start_variable_timers(Duration elapsed) noexcept;
  SCENEFLOW_COLD void take_variable_timer() noexcept;
  void arm() noexcept;
  SCENEFLOW_NOINLINE bool ask_rivals() noexcept;

  void ring() noexcept override;
  void warm_up() const noexcept override {
    prefetch(state_, sizeof(Activation));
    prefetch_host();
  }
  [[nodiscard]] bool keeps_events_from(const Node& child) const noexcept override;
  void on_child_ended(CommandNode& child) noexcept override;
  SCENEFLOW_NOINLINE void on_side_command_ended(CommandNode& command) noexcept;
  void dispose() noexcept override;

  Activation* state_;
  const CompiledState* from_ = nullptr;
  const EventKind* blank_event_ = nullptr;  // the cause, if that is an event without data
  std::uint32_t next_timer_ = 0;
  bool after_plain_success_ = false;
  mutable bool is_cause_taken_ = false;

 public:
  bool awaits_commands = false;  // they start when the machine has come to rest
  ExitProgress exit_progress = ExitProgress::idle;
};

inline Node* Chart::node_above(const Activation& state) const noexcept {
  for (const Activation* at = state.parent; at != nullptr; at = at->parent) {
    if (at->node != nullptr) return at->node;
  }
  return owner();
}

/// Constructs a command of a flow, under the name that the flow has for it.
SCENEFLOW_INLINE CommandNode& create_command(Host& host, const CommandSpec& spec) {
  const auto construct = [&spec](void* place) { return spec.construct(place, spec); };
  return CommandNode::create(host, *spec.type, construct, spec.name.c_str());
}

/// Null unless it is running.
inline CommandNode* own_command_of(const Activation& state) noexcept {
  return state.node != nullptr ? state.node->command(CommandSlot::own) : nullptr;
}

}  // namespace sceneflow::detail
