#pragma once

#include <span>
#include <string>
#include <vector>

#include <sceneflow/duration.hpp>
#include <sceneflow/outcome.hpp>

#include "introspect/variable_view.hpp"

namespace sceneflow::cli {

/// What a step did, and where the machine stands after it.
struct StepReport {
  /// Something that happened. JSON's `log` has only the `brief` forms that are not empty.
  struct Entry {
    std::string brief;  // "enter play", "start Say", "do flash"
    std::string full;   // "start Say {text: Hello}", "send_up quest.done"
  };

  std::string step;
  Duration time{};
  std::vector<Entry> log;
  std::vector<std::string> answer;  // to `why` or `vars`
  std::vector<std::string> notes;   // such as "nothing takes 'jump'"
  std::vector<std::string> active;
  std::vector<detail::VariableView> variables;
  RunStatus status = RunStatus::running;
  std::string reason;  // of a fault
  bool paused = false;
  bool has_new_values = false;  // of the variables
};

/// "a, b, c", safe to show in a terminal.
std::string printable_list(std::span<const std::string> names);

/// Indented lines for a person, without the step itself.
std::string as_lines(const StepReport& report);

/// One line. A byte that is not UTF-8 becomes U+FFFD.
std::string as_json(const StepReport& report, bool with_reasons);

}  // namespace sceneflow::cli
