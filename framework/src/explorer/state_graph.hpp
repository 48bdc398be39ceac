#pragma once

#include <limits>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "explorer/outside_waits.hpp"
#include "explorer/stimuli.hpp"

namespace sceneflow::detail::exploring {

inline constexpr std::size_t unknown = (std::numeric_limits<std::size_t>::max)();

struct Situation;

/// A stimulus in one situation, and what has come of it there.
struct Option : Stimulus {
  Situation* from;
  std::vector<const Situation*> destinations{};  // that it has led to, if it is ordinary
  std::size_t tries = 0;
  std::size_t effort = 1;          // of the last try
  bool was_last = false;           // the last try ended the run
  bool has_failed = false;         // some try has led to a failure
  std::size_t distance = unknown;  // the fewest options that have led to the end, with this one

  /// Whether it could happen in play where nothing goes wrong.
  [[nodiscard]] bool is_ordinary() const {
    return kind == Kind::awaited || kind == Kind::background;
  }
};

/// What can be seen of a machine: its states, its commands and what they wait for. The controller
/// cannot be seen, so one option may lead to several situations.
struct Situation {
  std::vector<std::size_t> states;        // the active ones, by their numbers in the `FlowIndex`
  std::vector<std::size_t> under_modals;  // likewise
  std::vector<Option> options;
  std::vector<OutsideWait> outside_waits;
  std::vector<Option*> arrivals;   // the ordinary options that have led here
  std::size_t distance = unknown;  // the least of its options'
  std::size_t depth = unknown;     // of the shortest schedule that the systematic search has for it
  std::size_t stuck_checks = 0;    // how often it was a candidate for being stuck
  bool is_dead_end = false;        // nothing ordinary can change it
  bool is_reported = false;        // a finding shows how a run gets stuck here
};

/// The situations seen so far, and the ways between them.
class StateGraph {
 public:
  StateGraph(const StimulusSource& source, const FlowIndex& flows)
      : source_(source), flows_(flows) {}

  /// The machine's situation, which is added if it is new. The reference stays valid.
  Situation& locate(const TestDriver& driver, const FlowView& view);

  /// `to` is null for the end.
  static void connect(Option& option, Situation* to);

  /// For each situation with no known way to the end, takes an option that has led to a failure as
  /// one. A run that can fail is not stuck, but only the search for stuck places should head there.
  void count_failures_as_ends();

  /// The events that some situation would take, but that need a payload which nobody gave.
  [[nodiscard]] std::vector<std::string> unsent() const { return {unsent_.begin(), unsent_.end()}; }

 private:
  const StimulusSource& source_;
  const FlowIndex& flows_;
  std::map<std::string, Situation> situations_;
  std::set<std::string> unsent_;
};

}  // namespace sceneflow::detail::exploring
