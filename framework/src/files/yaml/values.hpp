#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "files/common/read_context.hpp"

namespace sceneflow::detail {

/// Whether the value is left out, or is `null` or `~`.
bool is_nothing(const Args& value);

/// Reads the kinds of value that the YAML format is made of. A value of the wrong kind is reported
/// as an error and skipped.
class YamlValues {
 public:
  explicit YamlValues(ReadContext& context) : context_(context) {}

  /// Reports that `value` is not what is `wanted` under its key.
  void report_mismatch(const Args& value, std::string_view wanted);

  /// A list's items, or the value alone.
  static std::vector<Args> one_or_many(const Args& value);

  /// The entries of a map, without those whose key is not one of `keys`.
  std::vector<Args> known_entries(const Args& map, std::span<const std::string_view> keys,
                                  std::string_view owner);

  /// The entries of a map, or of a list of maps, which lets a key come twice.
  std::vector<Args> entries(const Args& value, std::string_view wanted);

  /// Null if none of the entries has that key.
  static const Args* find(std::span<const Args> entries, std::string_view key);

  static Token key_of(const Args& entry);
  std::optional<Token> name(const Args& value, std::string_view wanted);
  std::vector<Token> names(const Args& value, std::string_view wanted);
  bool flag(const Args& value);

 private:
  ReadContext& context_;
};

}  // namespace sceneflow::detail
