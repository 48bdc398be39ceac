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

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace sceneflow::cli
