#include "console.hpp"

#include <ostream>

namespace sceneflow::cli {

bool Console::report(const Result<void>& result) const {
  if (const std::string message = result.message(); !message.empty()) {
    out.flush();
    err << message << '\n';
  }
  return static_cast<bool>(result);
}

Exit Console::refuse_call(const std::string& message) const {
  report(failure(message));
  return Exit::wrong_call;
}

Result<void> failure(std::string message, const detail::Place& place) {
  return Result<void>{{detail::problem_at(place, Problem::Severity::error, std::move(message))}};
}

Result<void> joined(const Result<void>& first, const Result<void>& second) {
  std::vector<Problem> all;
  for (const Result<void>* part : {&first, &second}) {
    all.insert(all.end(), part->problems().begin(), part->problems().end());
    all.insert(all.end(), part->warnings().begin(), part->warnings().end());
  }
  return Result<void>{std::move(all)};
}

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace sceneflow::cli
