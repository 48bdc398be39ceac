#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "files/yaml/values.hpp"

namespace sceneflow::detail {

/// Reads guards and actions, which states, transitions and the lines of a script all have.
class YamlActions {
 public:
  explicit YamlActions(ReadContext& context) : context_(context), values_(context) {}

  /// A name or an expression.
  Guard guard(const Token& text);

  /// What stands under `if`: one or many of those, or of maps such as `{has: {item: key}}`.
  std::vector<Guard> guards(const Args& value);

  /// What stands under `do` or `enter`: one or many names, or maps such as `{give: {item: key}}`
  /// and `{set: {herbs: 0}}`.
  std::vector<Action> actions(const Args& value);

  /// The actions of the keys `do`, `set`, `send` and `send_up` among the entries, in their order.
  /// `args` is the payload of the one event that they send, unless there is a command to take it.
  std::vector<Action> actions_among(std::span<const Args> entries);

  static bool is_action_key(std::string_view key);

 private:
  /// Removes each `not` before a guard, and tells whether their number was odd.
  bool take_negations(std::string_view& text) const;

  /// Whether the text, without its `not`, means in version 2 what it does in version 1.
  [[nodiscard]] bool is_simple_guard(std::string_view text) const;

  void add_guards(const Args& map, std::vector<Guard>& guards);
  void add_map_of_actions(const Args& map, std::vector<Action>& actions);

  /// Adds what a `set`, `send` or `send_up` stands for. False for any other key.
  bool add_built_in(const Args& entry, const Args* payload, std::vector<Action>& actions);
  void add_assignments(const Args& value, std::vector<Action>& actions);
  void add_sends(Action::Kind kind, const Args& value, const Args* payload,
                 std::vector<Action>& actions);
  const Args* payload_among(std::span<const Args> entries);

  ReadContext& context_;
  YamlValues values_;
};

}  // namespace sceneflow::detail
