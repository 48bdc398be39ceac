#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "expression/term.hpp"

namespace sceneflow::detail {

/// What a name in an expression stands for.
struct Meaning {
  Operator op;  // a variable, late variable, guard or score
  std::uint32_t index;
  ValueType type;  // `none` for a late variable whose type is not known yet
};

/// The names that an expression may use.
class Vocabulary {
 public:
  Vocabulary(const Vocabulary&) = delete;
  Vocabulary& operator=(const Vocabulary&) = delete;

  [[nodiscard]] virtual std::optional<Meaning> find(std::string_view name) = 0;
  [[nodiscard]] virtual std::optional<std::uint32_t> find_state(std::string_view name) = 0;

  /// What a name that `find` lacks can be taken for, where a value of that type is needed.
  [[nodiscard]] virtual std::optional<Meaning> assume(const Operation& name, ValueType type) = 0;

  /// A late variable without a type is used where one of this type is needed.
  virtual void learn(std::uint32_t variable, ValueType type) = 0;

  /// The messages for what is not found, with the nearest name.
  [[nodiscard]] virtual std::string unknown(std::string_view name) = 0;
  [[nodiscard]] virtual std::string unknown_state(std::string_view name) = 0;

 protected:
  Vocabulary() = default;
  ~Vocabulary() = default;
};

/// Letters, digits, `_`, and all that is beyond ASCII.
constexpr bool is_name_character(char c) noexcept {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// The name characters that `text` begins with.
constexpr std::string_view leading_word(std::string_view text) noexcept {
  std::size_t size = 0;
  while (size < text.size() && is_name_character(text[size])) ++size;
  return text.substr(0, size);
}

/// Whether it is one word that does not begin with a digit.
constexpr bool is_identifier(std::string_view text) noexcept {
  return !text.empty() && leading_word(text) == text && (text[0] < '0' || text[0] > '9');
}

constexpr bool is_keyword(std::string_view word) noexcept {
  return word == "and" || word == "or" || word == "not" || word == "in" || word == "true" ||
         word == "false" || word == "event" || word == "_event";
}

}  // namespace sceneflow::detail
