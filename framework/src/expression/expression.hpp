#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/place.hpp"
#include "expression/value.hpp"

// An expression of a flow file. A reader gives its text and place, `compile` checks it and fills in
// its `Term`, and the interpreter evaluates that.

namespace sceneflow::detail {

inline constexpr std::size_t longest_expression = 4096;  // in bytes
inline constexpr std::size_t deepest_expression = 128;   // operators and brackets in one another

/// The format that an expression comes from. Both may use either spelling, `and` or `&&`. In
/// SCXML, every numeric literal is a number and not an integer, and the name of a registered guard
/// hides that of a variable. `yaml_in_scxml` has YAML's rules in an SCXML file, as `to_scxml`
/// writes a flow that has integers.
enum class Dialect : unsigned char { yaml, scxml, yaml_in_scxml };

struct Term;

struct Expression {
  std::string text;  // as it was written
  /// Where the text begins in the file, or the quote before it. A mistake's column is found from
  /// there, across escapes, entities and line breaks.
  Place place;
  Dialect dialect = Dialect::yaml;
  std::shared_ptr<const Term> term{};  // compiled
};

/// A compiled expression as `dialect` says the same: its own text if it is from there, and else
/// with `&&`, `===`, `In('x')` and `_event.data`, or the other way round. Nothing if SCXML has no
/// way to say it, as for a duration or a division of integers.
SCENEFLOW_API std::optional<std::string> spelled_in(Dialect dialect, const Expression& expression);

/// An expression that gives this value, with quotes around a text.
SCENEFLOW_API std::string literal_of(const Value& value, Dialect dialect);

}  // namespace sceneflow::detail
