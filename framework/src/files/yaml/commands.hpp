#pragma once

#include <optional>
#include <span>
#include <vector>

#include "files/yaml/values.hpp"

namespace sceneflow::detail {

/// Reads a command: one of the game's, another flow, or a script.
class YamlCommands {
 public:
  explicit YamlCommands(ReadContext& context) : context_(context), values_(context) {}

  /// A command's name, or a map with `run`, `flow` or `script`.
  std::optional<CommandSpec> command(const Args& value, ReadContext::Role role);

  /// The command that the keys `run`, `flow`, `args` and `script` among the entries describe.
  std::optional<CommandSpec> command_among(std::span<const Args> entries, ReadContext::Role role);

 private:
  std::vector<Line> lines(const Args& value, std::size_t depth);
  void read_line(std::span<const Args> entries, Line& line, std::size_t depth);

  /// The entry that gives a line its kind. Null for a line that only has actions.
  const Args* main_entry(std::span<const Args> entries);
  void read_main_entry(const Args& entry, Line& line, std::size_t depth);

  ReadContext& context_;
  YamlValues values_;
};

}  // namespace sceneflow::detail
