#pragma once

#include <span>
#include <string>
#include <vector>

#include "files/common/write_context.hpp"
#include "files/yaml/items.hpp"

namespace sceneflow::detail {

/// Writes what states and transitions are made of: guards, actions, commands and scripts.
class YamlContentWriter {
 public:
  explicit YamlContentWriter(WriteContext& context) : context_(context) {}

  /// A text, or a map for a guard that has args or a name that would read as an expression.
  Args guard(const Guard& guard, const Place& place);
  void put_guards(Items& entries, std::span<const Guard> guards, const Place& place);
  std::string score(const Target& target, const Place& place);

  /// As they stand under `enter` or `do`.
  Items actions(const std::vector<Action>& list);

  /// As keys of a transition or a line, if no key has to come twice, and else all under `do`.
  void put_actions(Items& entries, const std::vector<Action>& list);

  Args command(const CommandSpec& spec, const Place& place);
  void put_command(Items& entries, const CommandSpec& spec, const Place& place);

 private:
  /// An entry `do`, `set`, `send` or `send_up` for each run of actions of that kind.
  Items action_entries(const std::vector<Action>& list);
  Args call(const Action& action);
  Args send(const Action& action);
  Args args_text(const Expression& expression);
  void refuse(const Action& action);

  Args lines(const std::vector<Line>& list);
  Args line(const Line& line);

  WriteContext& context_;
};

}  // namespace sceneflow::detail
