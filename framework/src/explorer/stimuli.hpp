#pragma once

#include <optional>
#include <vector>

#include <sceneflow/detail/explorer.hpp>
#include <sceneflow/random.hpp>

#include "explorer/payloads.hpp"
#include "explorer/situation.hpp"

namespace sceneflow::detail::exploring {

/// Something that the explorer can do to a machine.
struct Stimulus {
  enum class Kind : unsigned char {
    awaited,     // what the machine is waiting for
    background,  // anything else that happens in ordinary play
    fault,
    pause,
    stop,
  };

  /// A last step that is chosen anew each time that the stimulus is applied.
  enum class FinalStep : unsigned char {
    none,
    before_deadline,
    at_deadline,
    past_deadline,
    far_past_deadline,
    any_deadline,
    any_event,
    any_value,
  };

  Kind kind;
  unsigned weight;
  Script steps{};
  FinalStep final_step = FinalStep::none;
  std::optional<std::size_t> transition{};  // that it is meant to set off, in the `FlowIndex`
};

/// A number below `count`.
inline std::size_t draw(Random& random, std::size_t count) {
  return static_cast<std::size_t>(random() % count);
}

/// Makes the stimuli for the machines of one flow.
class StimulusSource {
 public:
  StimulusSource(const ExplorerSettings& settings, const FlowIndex& flows);

  [[nodiscard]] std::vector<Stimulus> stimuli_for(const TestDriver& driver,
                                                  const FlowView& view) const;

  /// The event types that the machine would take now, but that need a payload which nobody
  /// gave.
  [[nodiscard]] std::vector<std::string_view> lacking_samples(const FlowView& view) const;

  /// The steps that send such an event.
  [[nodiscard]] Script sends_for(const EventPattern& pattern) const;

  /// Nothing if there is no final step, or no such step now.
  [[nodiscard]] std::optional<Step> make_final_step(Stimulus::FinalStep final_step,
                                                    const TestDriver& driver, Random& random) const;

 private:
  class List;

  const ExplorerSettings& settings_;
  const FlowIndex& flows_;
  bool raises_done_events_ = false;  // one of the flows does, so no step may send them
  std::vector<Sample> samples_;
  Payloads payloads_;
  Script sends_;   // of every event that is known
  Script values_;  // every `set`
};

}  // namespace sceneflow::detail::exploring
