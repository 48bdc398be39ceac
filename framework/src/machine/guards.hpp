#pragma once

#include <optional>

#include "machine/chart.hpp"

namespace sceneflow::detail {

enum class Enabled : unsigned char {
  no,
  yes,
  failed,  // a guard or score has thrown, or has destroyed the machine
};

/// How guards and scores are asked.
struct GuardMode {
  /// For `choices()`: nothing is drawn or reported, and a guard that lacks its payload holds.
  bool only_asking = false;
  /// While a fault is routed, an exception takes its place here, and for `explain` that of a
  /// success. Any other time, an exception is a fault of the state that asks.
  Outcome* routed_fault = nullptr;
};

SCENEFLOW_COLD void report_guard_exception(Chart& chart, GuardMode mode, Activation& state,
                                           Outcome&& fault) noexcept;

/// What a guard or score gives: NaN if it takes a payload that the cause lacks, and nothing if it
/// throws. `args` are as the file has them.
SCENEFLOW_API std::optional<double> evaluate(Chart& chart, const Cause& cause, GuardMode mode,
                                             const Callback& callback, Activation& state,
                                             const Args* args = nullptr) noexcept;

SCENEFLOW_API Enabled ask_guard(Chart& chart, const Cause& cause, GuardMode mode,
                                const Guard& guard, Activation& state) noexcept;

/// The same for all guards of a rule.
SCENEFLOW_API Enabled ask_guards(Chart& chart, const Cause& cause, GuardMode mode,
                                 Run<CompiledGuard> guards, Activation& state) noexcept;

/// The same for a rule that `is_decision`.
SCENEFLOW_API Enabled decide(const Chart& chart, const Rule& rule) noexcept;

/// The same for guards that are all calls into the game, in a running chart that has no overrides.
SCENEFLOW_INLINE Enabled call_guards(Chart& chart, const Cause& cause, GuardMode mode,
                                     Run<CompiledGuard> guards, Activation& state) noexcept {
  for (const CompiledGuard& each : guards) {
    double value = 0;
    bool has_thrown = false;
    attempt([&] { value = each.invoke(each.function, chart.controller, cause); },
            [&](Outcome&& fault) {
              has_thrown = true;
              report_guard_exception(chart, mode, state, std::move(fault));
            });
    if (has_thrown || !chart.running()) [[unlikely]] {
      return Enabled::failed;
    }
    if (value != each.passes_with) return Enabled::no;
  }
  return Enabled::yes;
}

}  // namespace sceneflow::detail
