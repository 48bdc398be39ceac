#include <sceneflow/result.hpp>

namespace sceneflow {

std::string to_string(const Problem& problem) {
  std::string text = problem.file;
  if (problem.line > 0) text += ':' + std::to_string(problem.line);
  if (problem.column > 0) text += ':' + std::to_string(problem.column);
  if (!text.empty()) text += ": ";
  text += problem.severity == Problem::Severity::error ? "error: " : "warning: ";
  text += problem.message;
  if (!problem.excerpt.empty()) {
    text += "\n  " + problem.excerpt;
    if (problem.column > 0) {
      text += "\n  " + std::string(static_cast<std::size_t>(problem.column - 1), ' ') + '^';
    }
  }
  return text;
}

Result<void>::Result() noexcept = default;
Result<void>::Result(const Result& other) = default;
Result<void>::Result(Result&& other) noexcept = default;
Result<void>& Result<void>::operator=(const Result& other) = default;
Result<void>& Result<void>::operator=(Result&& other) noexcept = default;
Result<void>::~Result() = default;

Result<void>::Result(std::vector<Problem> findings) {
  for (Problem& finding : findings) {
    auto& list = finding.severity == Problem::Severity::error ? problems_ : warnings_;
    list.push_back(std::move(finding));
  }
}

std::string Result<void>::message() const {
  std::string text;
  for (const auto* list : {&problems_, &warnings_}) {
    for (const Problem& problem : *list) text += (text.empty() ? "" : "\n") + to_string(problem);
  }
  return text;
}

void Result<void>::value() const {
  if (!problems_.empty()) detail::refuse(message());
}

}  // namespace sceneflow
