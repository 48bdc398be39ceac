#pragma once

#include <optional>

#include "command/event_listeners.hpp"
#include "command/execution.hpp"
#include "flow/definition.hpp"
#include "machine/internal_events.hpp"
#include "machine/monitor.hpp"
#include "machine/parts.hpp"
#include "steps/script_host.hpp"

namespace sceneflow::detail {

struct ChartListeners final : Part<ChartListeners, PartId::event_listeners>, EventListeners {
  explicit ChartListeners(const Chart& chart) noexcept;
};

/// One running flow: its configuration, and the work that is waiting to change it. A machine has
/// one, and one more for each `RunFlow` that is running. The chart holds and queues all that. What
/// changes it is in `life_cycle.hpp`, `dispatch.hpp` and `routing.hpp`.
///
/// Any call into the game may destroy the machine. That halts the chart but frees nothing until the
/// step ends, so code that has made such a call needs only to check `running()`.
class SCENEFLOW_API Chart : public ScriptHost {
 public:
  enum class Phase : unsigned char {
    running,
    ending,  // in a top-level final state, which takes no transition
    idle,
    halting,  // its states are being left
    over,     // its activations remain, to tell where it ended
  };

  [[nodiscard]] Pool& pool() const noexcept { return scheduler.pool(); }
  [[nodiscard]] const SharedDefinition& definition() const noexcept { return definition_; }
  [[nodiscard]] const Table& table() const noexcept { return definition_->table; }
  /// The caller points the activations at the new table.
  void swap_definition(SharedDefinition next) noexcept { definition_ = std::move(next); }

  /// The node in which an inner flow runs. Null for the machine's own, and after the end.
  [[nodiscard]] Node* owner() const noexcept { return is_inner ? find_owner() : nullptr; }
  [[nodiscard]] Chart& outermost() const noexcept {
    return is_inner ? find_outermost() : const_cast<Chart&>(*this);
  }

  /// The pauses that reach all its nodes: its owner's, or else the machine's.
  [[nodiscard]] unsigned pause_count() const noexcept { return pauses_below(owner()); }
  [[nodiscard]] unsigned pauses_below(const Node* its_owner) const noexcept {
    return its_owner != nullptr ? its_owner->pause_count() : (scheduler.paused() ? 1U : 0U);
  }

  /// It runs inside another chart, but with a controller and events of its own.
  [[nodiscard]] virtual bool is_spawned() const noexcept { return false; }

  /// Makes the part if the chart lacks it.
  template <class T>
  T& part() {
    T* found = parts.find<T>();
    return found != nullptr ? *found : add_part<T>();
  }

  // Its configuration.
  [[nodiscard]] bool running() const noexcept { return phase <= Phase::ending; }
  /// The state's activation, unless it is suspended or not active.
  [[nodiscard]] Activation* find(const CompiledState& state) noexcept { return find(state, root); }
  /// The same from an active state, which saves looking through the regions above that.
  [[nodiscard]] Activation* find(const CompiledState& state, Activation& from) noexcept;
  [[nodiscard]] StateNode& node_of(Activation& state) {
    return state.node != nullptr ? *state.node : make_node(state);
  }
  /// The node of the nearest state around `state` that has one, or else the owner.
  [[nodiscard]] inline Node* node_above(const Activation& state) const noexcept;
  void free_below(Activation& state) noexcept;

  // Its work.
  /// Has the machine come back to this chart before the step ends.
  void request_work() noexcept {
    scheduler.request_settle();
    if (is_inner) request_turn();
  }
  using Host::want_activity;

  /// Queues a state's outcome. A fault that the chart can no longer route becomes its own outcome,
  /// or else is reported as unobserved.
  SCENEFLOW_NOINLINE void queue_outcome(Activation& state, Outcome&& outcome,
                                        bool outlives_state) noexcept;
  /// Null if there is no memory for it, which ends the machine.
  SCENEFLOW_INLINE InternalEvent* add_internal_event(InternalEvent::Kind kind, Activation* state,
                                                     Outcome&& outcome) noexcept;
  void raise(std::string_view name);
  void raise(Event with_payload);
  /// Drops the internal events of a state that has been left.
  SCENEFLOW_NOINLINE void drop_internal_events(Activation& state) noexcept;

  // How it has ended.
  [[nodiscard]] RunStatus status() const noexcept {
    return running() ? RunStatus::running : ended_;
  }
  /// Null unless it has succeeded or faulted.
  [[nodiscard]] const Outcome* outcome() const noexcept;
  /// Null stands for being terminated.
  void set_outcome(const Outcome* outcome) noexcept;
  /// Someone has asked, so a fault need not be reported.
  void observe_outcome() const noexcept { has_unobserved_fault_ = false; }
  [[nodiscard]] bool has_unobserved_fault() const noexcept { return has_unobserved_fault_; }
  void report_unobserved_outcome() noexcept {
    if (has_unobserved_fault_) report_outcome();
  }
  /// The last exit has run.
  virtual void on_finished() noexcept {}

  // Monitors.
  [[nodiscard]] bool is_watched_for(unsigned interest) const noexcept {
    return parts.has_any(interest);
  }
  void set_interests(unsigned interests) noexcept {
    parts.set_flags(static_cast<std::uint8_t>(interests));
    on_journals_changed();
  }
  template <class Message>
  void tell_monitors(unsigned interest, const Message& message) noexcept {
    if (is_watched_for(interest)) tell_each_monitor(interest, message);
  }

  /// Asserts that the configuration is legal, and validates its nodes. Gives the number of items.
  std::size_t validate() const noexcept;

  // As a host.
  EventListeners& listeners() final { return part<ChartListeners>(); }
  void adopt_callback(Task callback) final;
  void for_each_node(NodeVisitor visit) final;
  bool on_command_starting(CommandNode& command) final;
  void on_command_stopped(CommandNode& command) noexcept final;
  void on_providing(CommandNode& command) noexcept final;
  void on_join_starting(CommandNode& waiting, bool is_race) final;
  void on_join_ended(CommandNode& waiting) noexcept final;
  void start_journal(CommandNode& command) final;
  void on_signal(const CommandNode& command) noexcept final;

  // As the host of scripts. These are in `chart_scripts.cpp`.
  Journals& journals() final;
  [[nodiscard]] Journals* find_journals() const noexcept final;
  void on_journals_changed() noexcept final;
  void on_script_ended(const CommandNode& command, const SharedProgress& progress) noexcept final;
  void on_skip(const CommandNode& command, bool from_outside) noexcept final;
  [[nodiscard]] const EventKinds& event_kinds() final;
  bool do_work_below(Node& node) final;
  bool for_each_awaited(NodeVisitor visit) final;

  Phase phase = Phase::idle;
  const bool is_inner;
  Activation root;
  const CompiledState* previous = nullptr;
  InternalEvents internal_events;
  [[no_unique_address]] Parts parts;
  bool has_late_commands = false;  // an activation may await its commands
  // `Polling` keeps these two here, where they cost one test.
  bool has_eventless = false;         // an active state may have eventless rules
  bool has_fired_conditions = false;  // a `when` rule may have fired during this stimulus

 protected:
  Chart(Scheduler& shared, SharedDefinition definition, void* game, bool inner) noexcept;
  SCENEFLOW_INLINE ~Chart();

  [[nodiscard]] virtual Node* find_owner() const noexcept { return nullptr; }
  [[nodiscard]] virtual Chart& find_outermost() const noexcept { return const_cast<Chart&>(*this); }
  /// Puts an inner flow in line at the flow around it.
  virtual void request_turn() noexcept {}

 private:
  template <class T>
  SCENEFLOW_COLD T& add_part() {
    return parts.add<T>(pool(), *this);
  }

  SCENEFLOW_NOINLINE StateNode& make_node(Activation& state);
  SCENEFLOW_NOINLINE void tell_each_monitor(unsigned interest,
                                            FunctionRef<void(Monitor&)> message) noexcept;
  SCENEFLOW_COLD void report_outcome() noexcept;
  void on_activity() noexcept final { request_work(); }

  RunStatus ended_ = RunStatus::terminated;
  mutable bool has_unobserved_fault_ = false;
  SharedDefinition definition_;
};

Chart::~Chart() {
  SCENEFLOW_ASSERT(!running() && internal_events.empty(), "a chart ends before it dies");
  free_below(root);
  parts.clear(pool());
}

inline void Chart::free_below(Activation& state) noexcept {
  for (Activation* at = &state; state.child != nullptr;) {
    while (at->child != nullptr) at = at->child;
    SCENEFLOW_ASSERT(at->node == nullptr, "a state is left before it is freed");
    Activation& leaf = *std::exchange(at, at->parent);
    at->child = leaf.next;
    pool().destroy(leaf);
  }
}

InternalEvent* Chart::add_internal_event(InternalEvent::Kind kind, Activation* state,
                                         Outcome&& outcome) noexcept {
  SCENEFLOW_ASSERT(scheduler.in_step(), "a step will come to the event");
  InternalEvent* event = nullptr;
  if (!try_allocating(
          [&] { event = &pool().make<InternalEvent>(kind, state, std::move(outcome)); })) {
    scheduler.on_out_of_memory();
    return nullptr;
  }
  internal_events.push(*event);
  request_work();
  return event;
}

/// While this lasts, an inner flow's own code counts as a part of the command that runs the flow.
class OwnerExecution {
 public:
  explicit OwnerExecution(const Chart& chart) noexcept {
    if (Node* owner = chart.owner()) execution_.emplace(*owner);
  }

 private:
  std::optional<Execution> execution_;
};

inline Chart& chart_of(const Node& node) noexcept { return static_cast<Chart&>(node.host()); }

}  // namespace sceneflow::detail
