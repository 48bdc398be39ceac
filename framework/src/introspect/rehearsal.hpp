#pragma once

#include <map>
#include <string>
#include <vector>

#include "machine/selector.hpp"

namespace sceneflow::detail {

/// Lets the interpreter's `Selector` choose a chart's transitions for an event, takes none, and
/// puts into words what became of each that names the event.
class Rehearsal {
 public:
  /// `was_ignored` says that the event has just had its turn, and that nothing took it.
  Rehearsal(Chart& chart, const Event& event, bool was_ignored) noexcept;

  /// The chart is whole and in a step. This may draw random numbers, and a guard may destroy the
  /// machine.
  Verdict run();

  /// A line for each transition and deferral of the active and suspended states, innermost first.
  void add_reasons(std::vector<std::string>& reasons, bool is_deferred) const {
    add_reasons(chart_.root, is_deferred, reasons);
  }

  // As the selector's witness.
  Enabled ask_guards_of(const Rule& rule, Activation& state);
  void on_plan(const Plan& plan, Verdict verdict);
  void on_deferral(const Activation& state, Verdict verdict);

 private:
  void settle_conflicts(const Plans& kept);
  void add_reasons(const Activation& state, bool is_deferred,
                   std::vector<std::string>& reasons) const;
  [[nodiscard]] std::string why_no(const Rule& rule, const Guard& guard) const;
  [[nodiscard]] std::string why_dropped(const Plan& plan, const Plans& kept) const;
  [[nodiscard]] std::string why_not_tried(const Activation& state, const Rule& rule) const;
  [[nodiscard]] const Activation* answered_within(const Activation& state) const;

  Chart& chart_;
  const Event& event_;
  bool was_ignored_;
  Cause cause_;
  Outcome fault_ = success();  // of a guard or score
  bool has_failed_ = false;
  std::map<const Rule*, std::string> results_;  // of those that were tried
  std::vector<Plan> chosen_;                    // before conflicts were resolved
  std::vector<const Activation*> keepers_;      // that defer or absorb the event
  std::vector<const Activation*> answered_;     // in any way, so no ancestor was asked
};

/// "'play'", or "the flow" for the root.
SCENEFLOW_API std::string state_words(const CompiledState& state);

/// Such as "'play' is suspended under 'menu'". Empty unless the state is dormant.
std::string dormancy_words(const Activation& state);

/// Empty unless the event has the pattern's name but not its type.
std::string payload_words(const EventPattern& pattern, const Event& event);

}  // namespace sceneflow::detail
