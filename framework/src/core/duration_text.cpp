#include "core/duration_text.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/text.hpp"

namespace sceneflow::detail {
namespace {

struct Unit {
  std::string_view name;
  std::int64_t nanoseconds;
};

constexpr std::int64_t second = 1'000'000'000;
constexpr std::array<Unit, 6> units{{{"h", 3600 * second},
                                     {"min", 60 * second},
                                     {"s", second},
                                     {"ms", 1'000'000},
                                     {"us", 1'000},
                                     {"ns", 1}}};

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  while (text.starts_with(' ')) text.remove_prefix(1);
  const auto unit = std::ranges::find(units, text, &Unit::name);
  if (unit == units.end() || (whole.empty() && fraction.empty())) return std::nullopt;

  std::int64_t count = 0;
  if (!whole.empty() && !read_digits(whole, count)) return std::nullopt;
  if (count >= AnyDuration::never.count() / unit->nanoseconds) return std::nullopt;

  std::int64_t part = 0;  // from the last digit to the first, so that it stays exact
  for (std::size_t i = fraction.size(); i-- > 0;) {
    part = (part + (fraction[i] - '0') * unit->nanoseconds) / 10;
  }
  return Duration{count * unit->nanoseconds + part};
}

std::string format_duration(Duration duration) {
  const std::int64_t count = std::max(duration, -AnyDuration::never).count();
  if (count < 0) return '-' + format_duration(Duration{-count});
  for (const Unit& unit : units) {
    const std::int64_t rest = count % unit.nanoseconds;
    const bool large = unit.nanoseconds > second;
    if (count < unit.nanoseconds || (large && (rest != 0 || count == 60 * second))) continue;
    std::string text = std::to_string(count / unit.nanoseconds);
    if (rest != 0) {
      const std::string digits = std::to_string(unit.nanoseconds + rest).substr(1);
      text += '.' + digits.substr(0, digits.find_last_not_of('0') + 1);
    }
    return text += unit.name;
  }
  return "0s";
}

}  // namespace sceneflow::detail
