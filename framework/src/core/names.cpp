#include "core/names.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/utf8.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::size_t longest_compared = 64;
constexpr std::size_t most_work = 2'000'000;  // pairs of letters compared for one suggestion
constexpr std::size_t longest_quoted = 200;

char folded(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Edits from one name to the other, ignoring case. Swapping two neighbours is one edit.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = folded(a[i - 1]) == folded(b[j - 1]) ? 0 : 1;
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string suggest_within(std::size_t most_edits, std::string_view name,
                           std::span<const std::string_view> known) {
  if (name.size() > longest_compared) return {};
  std::string_view nearest;
  std::size_t fewest = most_edits + 1;
  std::size_t work = 0;
  for (const std::string_view candidate : known) {
    if (candidate.size() >= name.size() + fewest || candidate.size() + fewest <= name.size()) {
      continue;
    }
    work += name.size() * candidate.size();
    if (work > most_work) break;
    if (const std::size_t edits = edits_between(name, candidate); edits < fewest) {
      fewest = edits;
      nearest = candidate;
    }
  }
  return nearest.empty() ? std::string{} : "; did you mean " + in_quotes(nearest) + '?';
}

}  // namespace

std::string in_quotes(std::string_view name) {
  return '\'' + abridged(name, longest_quoted) + '\'';
}

std::string suggestion(std::string_view name, std::span<const std::string_view> known) {
  return suggest_within(name.size() / 3 + 1, name, known);
}

std::string typo_suggestion(std::string_view name, std::span<const std::string_view> known) {
  return suggest_within(name.size() < 4 ? 0 : name.size() < 7 ? 1 : 2, name, known);
}

std::optional<bool> boolean_meant_by(std::string_view word) noexcept {
  const auto is = [word](std::string_view other) {
    return std::ranges::equal(word, other, {}, folded);
  };
  if (is("yes") || is("on") || is("true")) return true;
  if (is("no") || is("off") || is("false")) return false;
  return std::nullopt;
}

}  // namespace sceneflow::detail
