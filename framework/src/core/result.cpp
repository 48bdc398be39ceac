#include <algorithm>

#include <sceneflow/result.hpp>

#include "core/place.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"

namespace sceneflow {
namespace {

constexpr int shown_before_mark = 80;
constexpr int shown_in_all = 120;

/// Removes up to `count` characters from `line`, and gives them as they are shown.
std::string take_shown(std::string_view& line, int count) {
  std::string taken;
  for (const char c : detail::take_characters(line, static_cast<std::size_t>(count))) {
    taken.append(c == '\t' ? 4 : 1, c == '\t' ? ' ' : c);
  }
  return detail::printable(taken);
}

/// The line, or the part of a long one around the column, and a mark under that column.
std::string marked_excerpt(std::string_view line, int column) {
  const int skipped = std::max(column - 1 - shown_before_mark, 0);
  const int kept = std::max(column - 1 - skipped, 0);
  take_shown(line, skipped);
  const std::string before = (skipped > 0 ? "..." : "") + take_shown(line, kept);
  std::string text = "\n  " + before + take_shown(line, shown_in_all - kept);
  if (!line.empty()) text += "...";
  if (column > 0) text += "\n  " + std::string(detail::width_of(before), ' ') + '^';
  return text;
}

}  // namespace

std::string to_string(const Problem& problem) {
  std::string text = detail::printable(problem.file);
  if (problem.line > 0) text += ':' + std::to_string(problem.line);
  if (problem.column > 0) text += ':' + std::to_string(problem.column);
  if (!text.empty()) text += ": ";
  text += problem.severity == Problem::Severity::error ? "error: " : "warning: ";
  text += detail::printable(problem.message);
  if (!problem.excerpt.empty()) text += marked_excerpt(problem.excerpt, problem.column);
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
  return detail::join_text(detail::findings_in(*this), "\n",
                           [](const Problem& problem) { return to_string(problem); });
}

void Result<void>::value() const {
  if (!problems_.empty()) detail::refuse(message());
}

}  // namespace sceneflow
