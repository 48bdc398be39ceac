#pragma once

#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "introspect/machine_view.hpp"

namespace sceneflow::detail {

/// The names that steps can use in some states, each once and in declaration order. They last as
/// long as the flow does.
class SCENEFLOW_API KnownNames {
 public:
  /// Adds every state of a flow, and of the flows that it runs.
  void add(const Definition& flow);

  /// Adds what one state's own transitions and actions name.
  void add(const State& state);
  void add(const Guard& guard);

  std::vector<std::string_view> states;
  std::vector<std::string_view> events;
  std::vector<std::string_view> guards;
  std::vector<std::string_view> scores;
  std::vector<const EventKind*> event_kinds;
  bool reads_payload_entries = false;  // as in `event.count`

 private:
  void add(std::vector<std::string_view>& list, std::string_view name);
  void add(std::span<const EventSpec> specs);
  void add(const std::optional<Expression>& expression);
  void add(const Expression& expression);

  std::set<const Definition*> flows_;
  std::set<std::pair<const void*, std::string_view>> listed_;
};

/// The names in a machine's flow, and in the flows that it runs or can run.
SCENEFLOW_API KnownNames names_in(const MachineRef& machine);

/// What a `send` step with a text sends if no event type has that name. The payload is the text, or
/// args where it has their form and a flow reads such.
SCENEFLOW_API Event untyped_event(const std::string& name, const std::string& text,
                                  const KnownNames& names);

/// The event type of that name that a running command waits for, or else that the flow names.
const EventKind* find_event_kind(const MachineRef& machine, std::string_view name);

/// "there is no state 'x'", with the nearest name. Empty if one of those flows has that state.
SCENEFLOW_API std::string unknown_state(const MachineRef& machine, std::string_view name);

}  // namespace sceneflow::detail
