#include "machine/chart.hpp"

#include "machine/instrumentation.hpp"
#include "machine/state_node.hpp"
#include "steps/journal.hpp"

namespace sceneflow::detail {
namespace {

/// Any outcome but a plain success and a lack of memory, which need no room.
struct FinalOutcome final : Part<FinalOutcome, PartId::final_outcome> {
  explicit FinalOutcome(const Outcome& kept) : outcome(kept) {}
  Outcome outcome;
};

}  // namespace

ChartListeners::ChartListeners(const Chart& chart) noexcept : EventListeners(chart.pool()) {}

Chart::Chart(Scheduler& shared, SharedDefinition definition, void* game, bool inner) noexcept
    : ScriptHost(shared, game),
      is_inner(inner),
      root(definition->table[root_state], nullptr),
      definition_(std::move(definition)) {}

Activation* Chart::find(const CompiledState& state, Activation& from) noexcept {
  if (phase == Phase::idle) return nullptr;
  Activation* at = &from;
  while (at->parent != nullptr && !at->compiled->contains(state.id)) at = at->parent;
  while (at != nullptr && at->compiled != &state) {
    if (at->compiled->contains(state.id)) {
      at = at->is_set_aside() ? nullptr : at->child;
    } else {
      at = at->parent != nullptr && at->parent->has_regions() ? at->next : nullptr;
    }
  }
  return at != nullptr && !at->is_set_aside() && (!at->left || phase == Phase::over) ? at : nullptr;
}

StateNode& Chart::make_node(Activation& state) {
  SCENEFLOW_ASSERT(running(), "only a running chart starts anything");
  Node* const above = node_above(state);
  const unsigned pauses = pause_count() + (state.is_dormant() ? 1U : 0U);
  state.needs_leaving = true;
  return *(state.node = &pool().make<StateNode>(*this, state, above, pauses));
}

void Chart::raise(std::string_view name) {
  EventName owned{name};
  if (InternalEvent* event = add_internal_event(InternalEvent::Kind::raised, nullptr, success())) {
    event->name = std::move(owned);
  }
}

void Chart::raise(Event with_payload) {
  EventName owned{with_payload.name()};
  if (InternalEvent* event = add_internal_event(InternalEvent::Kind::raised, nullptr,
                                                success(std::move(with_payload)))) {
    event->name = std::move(owned);
  }
}

void Chart::queue_outcome(Activation& state, Outcome&& outcome, bool outlives_state) noexcept {
  if (running()) {
    Activation* at = &state;
    while (at->left) at = at->parent;
    // NOLINTBEGIN(bugprone-use-after-move): it is moved only into an event that could be made
    if (auto* event = add_internal_event(InternalEvent::Kind::outcome, at, std::move(outcome))) {
      event->outlives_state = outlives_state;
      return;
    }
  }
  if (outcome.ok()) return;
  const bool is_gone = phase == Phase::over && (is_inner || scheduler.dead());
  if (running() || phase == Phase::idle || ended_ == RunStatus::faulted || is_gone) {
    return scheduler.loop.report_unobserved(outcome);
  }
  set_outcome(&outcome);
  // NOLINTEND(bugprone-use-after-move)
}

void Chart::drop_internal_events(Activation& state) noexcept {
  SCENEFLOW_ASSERT(state.left, "only a state that has been left has no use for its outcome");
  while (InternalEvent* event = internal_events.take_for(state)) {
    if (event->outlives_state) {
      queue_outcome(state, std::move(event->outcome), true);
    } else if (!event->outcome.ok()) {
      scheduler.loop.report_unobserved(event->outcome);
    }
    pool().destroy(*event);
  }
}

const Outcome* Chart::outcome() const noexcept {
  if (const auto* kept = parts.find<FinalOutcome>()) return &kept->outcome;
  if (status() == RunStatus::succeeded) return &plain_success();
  return status() == RunStatus::faulted ? &out_of_memory_fault() : nullptr;
}

void Chart::set_outcome(const Outcome* outcome) noexcept {
  SCENEFLOW_ASSERT(!has_unobserved_fault_, "a fault is reported before another takes its place");
  parts.remove<FinalOutcome>(pool());
  ended_ = RunStatus::terminated;
  if (outcome == nullptr) return;
  ended_ = outcome->ok() ? RunStatus::succeeded : RunStatus::faulted;
  if (!Access::impl(*outcome).content.empty()) {
    attempt([&] { parts.add<FinalOutcome>(pool(), *outcome); },
            [this](const Outcome& /*fault*/) { ended_ = RunStatus::faulted; });
  }
  has_unobserved_fault_ = ended_ == RunStatus::faulted;
}

void Chart::report_outcome() noexcept {
  has_unobserved_fault_ = false;
  scheduler.loop.report_unobserved(Outcome{*outcome()});
}

void Chart::adopt_callback(Task callback) {
  if (running()) {
    StateNode& node = node_of(root);
    CommandNode::create(*this, std::move(callback)).start(node, Role::callback);
  } else if (phase != Phase::halting) {
    // The command that it watches waits in the queue, for a start that is queued too.
    scheduler.enqueue(
        make_call(pool(), [chart = Retained<Chart>{*this}, task = std::move(callback)]() mutable {
          if (chart->running()) chart->adopt_callback(std::move(task));
        }));
  }
}

void Chart::for_each_node(NodeVisitor visit) {
  if (root.left) return;  // it is left last
  for_each_activation(root, [&](const Activation& state) {
    if (state.node != nullptr) state.node->for_each_node(visit);
  });
}

bool Chart::on_command_starting(CommandNode& command) {
  if (Journals* kept = find_journals(); kept && !kept->on_command_starting(command)) return false;
  tell_monitors(Interest::commands, [&](Monitor& each) { each.on_command_started(command); });
  return !is_watched_for(Interest::overrides) ||
         !outermost().parts.find<Instrumentation>()->replace_if_stubbed(command);
}

void Chart::on_command_stopped(CommandNode& command) noexcept {
  if (const Journals* kept = find_journals()) kept->on_command_stopped(command);
  tell_monitors(Interest::commands, [&](Monitor& each) { each.on_command_stopped(command); });
}

void Chart::on_skip(const CommandNode& command, bool from_outside) noexcept {
  tell_monitors(Interest::commands, [&](Monitor& each) { each.on_skip(command, from_outside); });
}

void Chart::on_providing(CommandNode& command) noexcept {
  if (const Journals* kept = find_journals()) kept->on_providing(command);
}

void Chart::on_join_starting(CommandNode& waiting, bool is_race) {
  if (const Journals* kept = find_journals()) kept->on_join_starting(waiting, is_race);
}

void Chart::on_join_ended(CommandNode& waiting) noexcept {
  if (const Journals* kept = find_journals()) kept->on_join_ended(waiting);
}

void Chart::start_journal(CommandNode& command) {
  Journal& journal = Journal::of(command);
  if ((command.type()->helpers & CommandType::saved_age) != 0) journal.saves_age = true;
  if ((command.type()->helpers & CommandType::script) != 0) journal.note_script();
}

void Chart::on_signal(const CommandNode& command) noexcept {
  tell_monitors(Interest::commands, [&](Monitor& each) { each.on_signal(command); });
}

void Chart::tell_each_monitor(unsigned interest, FunctionRef<void(Monitor&)> message) noexcept {
  tell_each(*this, interest, message);
}

}  // namespace sceneflow::detail
