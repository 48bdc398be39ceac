#pragma once

#include "machine/state_node.hpp"

namespace sceneflow::detail {

struct InModals;

/// Stands beside a dialog, as the older child of the caller, and keeps their state suspended until
/// the dialog ends. Suspending and resuming run the state's actions, which must not happen in the
/// middle of other code, so both wait for an internal event.
class SCENEFLOW_API Modal final : public Node, public Link<InModals> {
 public:
  /// Asks for `dialog`, which has not been started, to be opened over the state of `owner`.
  static void request(CommandNode& owner, const Handle& dialog);

  /// Takes that internal event: opens the next dialog, or resumes the state after its last.
  static void review(Chart& chart, const InternalEvent& event);

  /// Takes the next such event of `state`, or with null of any state, ahead of its turn. False if
  /// there is none.
  static bool review_next(Chart& chart, const Activation* state);

  /// Terminates the dialogs over the states that contain `target`, and resumes those at once.
  static void close_around(Chart& chart, const CompiledState& target);

  Modal(CommandNode& owner, Handle dialog) noexcept;

  [[nodiscard]] CommandNode& dialog() const noexcept { return *Access::impl(dialog_); }
  [[nodiscard]] bool is_open_over(const Activation& state) const noexcept {
    return is_open_ && scope_.state() == &state;
  }

 private:
  static void update(Chart& chart, Activation& state, const Outcome* outcome);

  void start_dialog();
  void resume() override { stop(); }
  void clean_up() noexcept override;
  void dispose() noexcept override { dispose_of(*this); }

  Handle dialog_;
  const StateNode& scope_;
  bool is_open_ = false;
};

using Modals = List<Modal, InModals>;

}  // namespace sceneflow::detail
