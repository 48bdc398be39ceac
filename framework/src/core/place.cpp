#include "core/place.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "core/utf8.hpp"

namespace sceneflow::detail {
namespace {

// Each problem has a copy of its line, and a generated file may be all one line.
constexpr std::size_t longest_excerpt = std::size_t{64} * 1024;

}  // namespace

Source::Source(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(i + 1);
  }
}

std::string_view Source::line(int number) const noexcept {
  if (number < 1 || static_cast<std::size_t>(number) > line_starts_.size()) return {};
  const auto next = static_cast<std::size_t>(number);
  const std::size_t start = line_starts_[next - 1];
  const std::size_t end = next < line_starts_.size() ? line_starts_[next] - 1 : text_.size();
  const std::string_view line = std::string_view{text_}.substr(start, end - start);
  return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

std::pair<int, int> Source::locate(std::size_t offset) const noexcept {
  offset = std::min(offset, text_.size());
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  return {static_cast<int>(next - line_starts_.begin()), static_cast<int>(offset - next[-1]) + 1};
}

Place place_at(const std::shared_ptr<const Source>& source, std::size_t offset) {
  const auto [line, column] = source->locate(offset);
  return {source, line, column};
}

Problem problem_at(const Place& place, Problem::Severity severity, std::string message) {
  Problem problem{severity, std::move(message), {}, place.line, place.column, {}};
  if (!place.source) return problem;
  problem.file = place.source->path();
  const std::string_view line = place.source->line(place.line);
  if (line.size() <= longest_excerpt) problem.excerpt = line;
  std::string_view before = line.substr(0, static_cast<std::size_t>(std::max(place.column - 1, 0)));
  problem.column -= static_cast<int>(before.size());
  for (; !before.empty(); ++problem.column) take_character(before);
  return problem;
}

Result<void> failure(std::string message, const Place& place) {
  return Result<void>{{problem_at(place, Problem::Severity::error, std::move(message))}};
}

std::vector<Problem> findings_in(const Result<void>& result) {
  std::vector<Problem> all = result.problems();
  all.insert(all.end(), result.warnings().begin(), result.warnings().end());
  return all;
}

Result<void> joined(const Result<void>& one, const Result<void>& other) {
  std::vector<Problem> all = findings_in(one);
  std::ranges::move(findings_in(other), std::back_inserter(all));
  return Result<void>{std::move(all)};
}

void Findings::error(const Place& place, std::string message) {
  if (errors_++ >= most_kept) return;
  found_.push_back(problem_at(place, Problem::Severity::error, std::move(message)));
}

void Findings::warn(const Place& place, std::string message) {
  if (warnings_++ >= most_kept) return;
  found_.push_back(problem_at(place, Problem::Severity::warning, std::move(message)));
}

Result<void> Findings::result() const {
  if (found_.empty()) return {};
  std::vector<Problem> sorted = found_;
  const auto key = [](const Problem& problem) {
    return std::tie(problem.file, problem.line, problem.column);
  };
  std::ranges::stable_sort(sorted, {}, key);
  // A YAML alias repeats its mistakes.
  const auto repeats = std::ranges::unique(sorted, [&](const Problem& a, const Problem& b) {
    return key(a) == key(b) && a.message == b.message;
  });
  sorted.erase(repeats.begin(), repeats.end());

  const auto count_rest = [&](Problem::Severity severity, std::size_t count, const char* what) {
    if (count <= most_kept) return;
    sorted.push_back(problem_at({}, severity, "and " + std::to_string(count - most_kept) + what));
  };
  count_rest(Problem::Severity::error, errors_, " more errors");
  count_rest(Problem::Severity::warning, warnings_, " more warnings");
  return Result<void>{std::move(sorted)};
}

}  // namespace sceneflow::detail
