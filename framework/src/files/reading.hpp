#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <sceneflow/detail/bindings.hpp>

#include "files/limits.hpp"
#include "flow/definition.hpp"

namespace sceneflow::detail {

/// A name, and where a file says it.
struct Mention {
  std::string name;
  Place place;
};

/// A flow while a reader fills it in. It binds names and counts against the limits, so that a
/// reader only has to know its format. For a name that is wrong it notes an error, and gives
/// something that lets the reader go on.
class Reading {
 public:
  /// Gives the flow of a file that this one names, or null once it has reported why not.
  using Include = std::function<SharedDefinition(const Mention& file, Findings& findings)>;

  enum class Role : unsigned char { run, via };

  Reading(const Bindings& bindings, Allowances& allowed, Include include)
      : allowances(allowed), bindings_(bindings), include_(std::move(include)) {}

  /// References to the model's states do not last across this call.
  StateId add_state(StateId parent, Mention name);

  Transition transition(Trigger trigger, const Place& place);
  Target target(Mention state);
  EventSpec event(const Mention& descriptor);
  Guard guard(const Mention& name);
  Guard in_state(Mention state);
  Guard constant(bool value, const Place& place);
  Action action(const Mention& name);
  Action action(Action::Kind kind, const Place& place);
  Callback score(const Mention& name);
  CommandSpec command(const Mention& name, const Args& args, Role role);
  CommandSpec included_flow(const Mention& file);
  Duration duration(const Mention& text);
  double weight(const Mention& text);

  [[nodiscard]] bool has_guard(std::string_view name) const {
    return bindings_.guards.contains(name);
  }

  /// Throws `Unreadable` unless this release reads that version of the format.
  static void check_version(const Mention& version);

  Model model;
  Findings findings;
  Allowances& allowances;

 private:
  bool is_printable(std::string_view what, const Mention& name);

  template <class T>
  const T* look_up(const Bindings::ByName<T>& bound, std::string_view what, const Mention& name,
                   const T* stand_in);
  Callback callback(const Bindings::ByName<Callback>& bound, std::string_view what,
                    const Mention& name);

  const Bindings& bindings_;
  Include include_;
};

/// Each fills the reading from a file's text, and may throw `Unreadable`.
void read_yaml(const std::shared_ptr<const Source>& source, Reading& reading);
void read_scxml(const std::shared_ptr<const Source>& source, Reading& reading);

}  // namespace sceneflow::detail
