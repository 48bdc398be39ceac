#pragma once

#include <deque>
#include <string>

#include "introspect/probe.hpp"

namespace sceneflow::detail {

/// A machine's latest transitions, and its end.
class TransitionLog final : Probe {
 public:
  static constexpr std::size_t most_entries = 200;
  static constexpr std::size_t longest_text = 400;

  struct Entry {
    Duration time;  // the loop's
    std::string move;
    std::string cause;
    bool faulted;
  };

  explicit TransitionLog(const MachineRef& watched) : Probe(watched) {}

  /// The newest first.
  [[nodiscard]] const std::deque<Entry>& entries() const noexcept { return entries_; }

 private:
  void on_command_started(const CommandNode& command) override;
  void before_transition(const Chart& flow, const Plan& plan, const Cause& cause) override;
  void on_finished(const Chart& flow) override;
  void add(std::string_view move, std::string_view cause, bool faulted);

  std::deque<Entry> entries_;
};

}  // namespace sceneflow::detail
