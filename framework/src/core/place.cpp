#include "core/place.hpp"

#include <algorithm>
#include <tuple>

namespace sceneflow::detail {

Source::Source(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(i + 1);
  }
}

std::string_view Source::line(int number) const noexcept {
  if (number < 1 || static_cast<std::size_t>(number) > line_starts_.size()) return {};
  const auto rest =
      std::string_view{text_}.substr(line_starts_[static_cast<std::size_t>(number - 1)]);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

void Findings::error(const Place& place, std::string message) {
  ++errors_;
  add(Problem::Severity::error, place, std::move(message));
}

void Findings::warn(const Place& place, std::string message) {
  add(Problem::Severity::warning, place, std::move(message));
}

void Findings::add(Problem::Severity severity, const Place& place, std::string message) {
  Problem problem{severity, std::move(message), {}, place.line, place.column, {}};
  if (place.source) {
    problem.file = place.source->path();
    problem.excerpt = place.source->line(place.line);
  }
  found_.push_back(std::move(problem));
}

Result<void> Findings::result() const {
  std::vector<Problem> sorted = found_;
  std::ranges::stable_sort(sorted, {}, [](const Problem& problem) {
    return std::tie(problem.file, problem.line, problem.column);
  });
  return Result<void>{std::move(sorted)};
}

}  // namespace sceneflow::detail
