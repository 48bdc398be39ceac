#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "files/reading.hpp"

namespace sceneflow::detail {

/// Reads the kinds of value that the YAML format is made of. A value of the wrong kind is noted as
/// an error, and read as if it were not there.
class YamlValues {
 public:
  explicit YamlValues(Reading& reading) : reading_(reading) {}

  /// Notes that `value` is not what is `wanted` under its key.
  void complain(const Args& value, std::string_view wanted);

  /// A list's items, or the value alone.
  static std::vector<Args> one_or_many(const Args& value);

  /// The entries of a map, without those whose key is not one of `keys`.
  std::vector<Args> known_entries(const Args& map, std::span<const std::string_view> keys,
                                  std::string_view owner);

  /// The entries of a map, or of a list of maps, which lets a key come twice.
  std::vector<Args> entries(const Args& value, std::string_view wanted);

  static Mention key_of(const Args& entry);
  std::optional<Mention> name(const Args& value, std::string_view wanted);
  std::vector<Mention> names(const Args& value, std::string_view wanted);
  bool flag(const Args& value);

  Guard guard(Mention text);
  std::vector<Action> actions(const Args& value);

  /// A command's name, or a map with `run` and `args`, or with `flow`.
  std::optional<CommandSpec> command(const Args& value, Reading::Role role);

  /// What the keys `run`, `args` and `flow` among the entries say.
  std::optional<CommandSpec> command_among(std::span<const Args> entries, Reading::Role role);

 private:
  Reading& reading_;
};

/// Adds to `transitions` what stands under one of the keys `success`, `fault`, `then`, `after`,
/// `when` and `on`. Any other entry is left alone.
void read_yaml_transitions(const Args& entry, Reading& reading,
                           std::vector<Transition>& transitions);

/// Once all states are read: explains a target that is no state but a move, such as `pop`.
void explain_yaml_moves(Reading& reading);

}  // namespace sceneflow::detail
