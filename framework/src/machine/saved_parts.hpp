#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sceneflow/detail/value.hpp>
#include <sceneflow/duration.hpp>

// What the parts of a chart put into a save. States are named and never numbered, so that a save
// outlasts edits of the flow.

namespace sceneflow::detail {

struct SavedHistory {
  std::string name;
  std::vector<std::string> states;

  bool operator==(const SavedHistory&) const = default;
};

struct SavedVariable {
  std::string name;
  Value value;

  bool operator==(const SavedVariable&) const = default;
};

/// A graceful exit that is under way.
struct SavedExit {
  std::string trigger;               // What set the transition off, such as "on quit".
  std::vector<std::string> targets;  // Where it leads.
  std::string cause{};               // If that has data, as `cause_as_text` gives it.

  bool operator==(const SavedExit&) const = default;
};

/// An event that has not been taken yet.
struct SavedEvent {
  enum class Kind : unsigned char { deferred, deferred_by_suspended, queued, delayed };

  Kind kind = Kind::deferred;
  std::string name;
  Duration delay{};        // For SCXML's delayed send: the time left,
  std::string id;          // its id,
  std::uint32_t rank = 0;  // and its place among all that wait for the same moment.
  std::string payload{};   // As "TYPE:TEXT". Empty if it has none.

  bool operator==(const SavedEvent&) const = default;
};

}  // namespace sceneflow::detail
