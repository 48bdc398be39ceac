#pragma once

#include <optional>
#include <string>
#include <variant>

#include "expression/expression.hpp"
#include "expression/term.hpp"
#include "expression/vocabulary.hpp"

namespace sceneflow::detail {

/// The first thing that is wrong with an expression.
struct Mistake {
  std::size_t offset;  // in its text
  std::string message;
};

/// Reads the text and looks its names up. The term has no types yet.
SCENEFLOW_API std::variant<Term, Mistake> parse_expression(std::string_view text, Dialect dialect,
                                                           Vocabulary& names);

/// Gives each operation its type. Where nothing else says what type a payload has, it is `wanted`,
/// or a text if that is `none`. The caller checks that the whole has the type that it wants.
SCENEFLOW_API std::optional<Mistake> check_types(Term& term, ValueType wanted, Vocabulary& names);

/// Where that byte of an expression's text stands in its file.
SCENEFLOW_API Place place_in(const Expression& expression, std::size_t offset);

}  // namespace sceneflow::detail
