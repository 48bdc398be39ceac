#pragma once

#include "machine/modal.hpp"

namespace sceneflow::detail {

/// A suspension pauses all the nodes of a state, with three exceptions: a covered state's commands,
/// the newest modal with the races around it, and the `exit_via` of a state that is being left. A
/// chart has this part once it has had one of those, and then works out each node's pause.
class SCENEFLOW_API Suspensions final : public Part<Suspensions, PartId::suspensions> {
 public:
  explicit Suspensions(Chart& chart) noexcept : chart_(chart) {}

  /// Pauses and resumes the nodes of `state` to fit how it stands now.
  void fit(Activation& state, const Cause& cause) noexcept;
  /// The same for `top` and all states below it.
  void fit_all(Activation& top, const Cause& cause) noexcept;

  /// Asserts that `fit` would change nothing.
  void validate(const Activation& state) const noexcept;

  Modals modals;  // oldest first

 private:
  /// Visits the nodes of `state` whose pause is wrong: those that lack it, or those that have it.
  void for_each_misfit(const Activation& state, bool should_be_held,
                       NodeVisitor visit) const noexcept;

  Chart& chart_;
};

/// Whether a command that starts in that slot would run, although its state is suspended.
[[nodiscard]] bool runs_while_dormant(const Activation& state, CommandSlot slot) noexcept;

/// Lets the commands of a state that is being suspended go on, without events.
SCENEFLOW_API void cover(Chart& chart, Activation& state);

}  // namespace sceneflow::detail
