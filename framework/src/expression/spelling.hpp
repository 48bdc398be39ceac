#pragma once

#include <string_view>

#include "expression/expression.hpp"
#include "expression/term.hpp"

namespace sceneflow::detail {

/// How a dialect writes an operator that has operands.
std::string_view symbol_of(Operator op, Dialect dialect) noexcept;

}  // namespace sceneflow::detail
