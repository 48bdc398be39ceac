#pragma once

#include <iosfwd>

#include <sceneflow/result.hpp>

#include "core/place.hpp"

namespace sceneflow::cli {

using detail::failure;
using detail::joined;

enum class Exit : unsigned char { fine, problem, wrong_call };

/// The program's standard streams.
struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
  bool interactive = false;  // a person types into `in`

  /// Prints the problems and warnings, and gives whether there was no problem.
  bool report(const Result<void>& result) const;

  [[nodiscard]] Exit refuse_call(const std::string& message) const;
};

/// "1 error", "2 errors"
std::string counted(std::size_t count, const std::string& noun);

}  // namespace sceneflow::cli
