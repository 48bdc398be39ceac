#include "machine/modal.hpp"

#include "command/unstarted.hpp"
#include "machine/microstep.hpp"
#include "machine/suspensions.hpp"
#include "steps/catch_up.hpp"

namespace sceneflow::detail {

void Modal::request(CommandNode& owner, const Handle& dialog) {
  Chart& chart = chart_of(owner);
  CommandNode& command = *Access::impl(dialog);
  const Journals* journals = command.ending() ? nullptr : chart.find_journals();
  const Stretch* saved = journals != nullptr ? journals->find_saved(owner, command) : nullptr;
  if (saved != nullptr && saved->has_ended()) {
    // It only gives its saved outcome, so nothing is suspended for it.
    return command.start(owner, Role::subcommand, ++command_around(owner).spawned);
  }
  chart.scheduler.prepare_to_wait();
  Modals& modals = chart.part<Suspensions>().modals;
  Modal& modal = chart.pool().make<Modal>(owner, dialog);
  modals.push_back(modal);
  chart.add_internal_event(InternalEvent::Kind::modal, modal.scope_.state(), success());
}

Modal::Modal(CommandNode& owner, Handle dialog) noexcept
    : Node(owner.host(), Kind::helper),
      dialog_(std::move(dialog)),
      scope_(static_cast<StateNode&>(Scope::around(owner))) {
  attach_to(owner);
  begin_wait(Wait::command, &this->dialog().admit_watcher());
}

void Modal::review(Chart& chart, const InternalEvent& event) {
  const auto* closed = event.outcome.value<Handle>();
  const bool has_outcome = closed != nullptr && closed->status() != RunStatus::terminated;
  update(chart, *event.state, has_outcome ? &Access::impl(*closed)->outcome() : nullptr);
}

bool Modal::review_next(Chart& chart, const Activation* state) {
  if (!chart.running() || !chart.parts.has_any<Suspensions>()) return false;
  InternalEvent* event = chart.internal_events.take([state](const InternalEvent& each) {
    return each.kind == InternalEvent::Kind::modal && (state == nullptr || each.state == state);
  });
  if (event == nullptr) return false;
  const Retained<Chart> alive{chart};
  const Rollback destroy{[&] { chart.pool().destroy(*event); }};
  const OwnerExecution execution{chart};
  review(chart, *event);
  return true;
}

void Modal::update(Chart& chart, Activation& state, const Outcome* outcome) {
  bool has_any = false;
  Modal* opened = nullptr;
  for (Modal& modal : chart.parts.find<Suspensions>()->modals) {
    if (modal.scope_.state() != &state || opened != nullptr) continue;
    has_any = true;
    if (!std::exchange(modal.is_open_, true)) opened = &modal;
  }
  if (opened == nullptr) return Microstep{chart, outcome}.set_under_modal(state, has_any);
  const Pin pin{*opened};
  Microstep{chart}.set_under_modal(state, true);
  if (!opened->ending()) opened->start_dialog();
}

void Modal::start_dialog() {
  if (dialog().ending()) return;
  CommandNode& owner = parent()->as_command();
  std::optional<CatchUp> catch_up;
  if (Journals* journals = chart_of(owner).find_journals()) {
    journals->on_modal_opening(owner);
    if (journals->catch_up == nullptr && journals->find_saved(owner, dialog()) != nullptr) {
      catch_up.emplace(*journals, scheduler().pool());
    }
  }
  // This node is exempt from the state's suspension whenever the newest dialog is.
  dialog().start_with_pauses(pause_count(), owner, Role::modal, ++command_around(owner).spawned);
  if (catch_up && !dialog().ending()) catch_up->run(dialog());
}

void Modal::clean_up() noexcept {
  Link<InModals>::unlink();
  terminate_if_unstarted(dialog_);
  Chart& chart = chart_of(*this);
  if (!is_open_ || scope_.ending() || !chart.running()) return;
  chart.add_internal_event(InternalEvent::Kind::modal, scope_.state(), success(dialog_));
}

void Modal::close_around(Chart& chart, const CompiledState& target) {
  const auto next = [&]() -> Modal* {
    auto* suspensions = chart.running() ? chart.parts.find<Suspensions>() : nullptr;
    if (suspensions == nullptr) return nullptr;
    for (Modal& modal : suspensions->modals) {
      if (modal.scope_.state()->compiled->contains(target.id)) return &modal;
    }
    return nullptr;
  };
  while (Modal* modal = next()) {
    Activation& state = *modal->scope_.state();
    const Pin pin{*modal};
    modal->dialog_.terminate();
    modal->stop();
    if (chart.running()) update(chart, state, nullptr);
  }
}

}  // namespace sceneflow::detail
