#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/place.hpp"
#include "machine/chart.hpp"
#include "machine/saved_parts.hpp"

// Held events and causes in a save. Their payloads are written as a step's result is.

namespace sceneflow::detail {

/// Adds an event to a save, or else warns that its payload keeps it out and gives null.
SCENEFLOW_API SavedEvent* save_event(const EventKinds& kinds, const Event& event,
                                     SavedEvent::Kind kind, std::vector<SavedEvent>& saved,
                                     Findings& findings);

/// Nothing if its payload cannot be read.
[[nodiscard]] SCENEFLOW_API std::optional<Event> read_event(const EventKinds& kinds,
                                                            const SavedEvent& saved);
/// The same for a save that has passed the check.
[[nodiscard]] SCENEFLOW_API Event restored_event(const Chart& chart, const SavedEvent& saved);

/// "event:TEXT" or "outcome:TEXT". Empty if the cause is neither, or has no text form.
[[nodiscard]] SCENEFLOW_API std::string cause_as_text(const EventKinds& kinds, const Cause& cause);

/// What `cause_as_text` has written.
class SCENEFLOW_API RestoredCause {
 public:
  RestoredCause(const EventKinds& kinds, std::string_view text);

  /// The text was empty, or could not be read.
  [[nodiscard]] bool empty() const noexcept { return !event_ && !outcome_; }
  [[nodiscard]] Cause view() const noexcept;

 private:
  std::optional<Event> event_;
  std::optional<Outcome> outcome_;
};

}  // namespace sceneflow::detail
