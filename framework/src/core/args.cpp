#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/args_node.hpp"
#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace sceneflow {
namespace detail {
namespace {

const ArgsNode& or_nothing(const std::shared_ptr<const ArgsNode>& node) noexcept {
  static const ArgsNode nothing;
  return node ? *node : nothing;
}

}  // namespace

Args make_args(ArgsNode node) {
  Args args;
  Access::impl(args).value = std::make_shared<const ArgsNode>(std::move(node));
  return args;
}

Args keyed(const Args& key, Args value) {
  Access::impl(value).key = Access::impl(key).value;
  return value;
}

const ArgsNode& node_of(const Args& args) noexcept { return or_nothing(Access::impl(args).value); }

const ArgsNode& key_node_of(const Args& args) noexcept {
  return or_nothing(Access::impl(args).key);
}

std::string describe(const Args& args) {
  if (args.is_text()) return in_quotes(node_of(args).text);
  if (args.is_list()) return "a list";
  return args.is_map() ? "a map" : "nothing";
}

}  // namespace detail

namespace {

using detail::node_of;
using Kind = detail::ArgsNode::Kind;

[[noreturn]] void refuse_value(const Args& args, const std::string& wanted) {
  const std::string subject = args.key().empty() ? "the value" : detail::in_quotes(args.key());
  const std::string message =
      node_of(args).kind == Kind::nothing
          ? subject + " is missing; it must be " + wanted
          : subject + " must be " + wanted + ", not " + detail::describe(args);
  detail::refuse(to_string(problem_at(node_of(args).place, Problem::Severity::error, message)));
}

template <class Integer>
Integer read_integer(const Args& args, Integer least, Integer most) {
  std::string_view text = node_of(args).text;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Integer number = 0;
  if (!detail::read_digits(text, number) || number < least || number > most) {
    const bool is_whole = !text.empty() && text.find_first_not_of("-0123456789") == text.npos;
    const std::string range = " from " + std::to_string(least) + " to " + std::to_string(most);
    refuse_value(args, "a whole number" + (is_whole ? range : ""));
  }
  return number;
}

const Args* find_entry(const Args& map, std::string_view key) noexcept {
  if (!map.is_map()) return nullptr;
  const std::vector<Args>& items = node_of(map).items;
  const auto found = std::ranges::find(items, key, &Args::key);
  return found != items.end() ? &*found : nullptr;
}

}  // namespace

Args::Args(std::initializer_list<std::pair<std::string_view, Args>> entries) {
  std::vector<Args> items;
  for (const auto& [key, value] : entries) {
    if (std::ranges::find(items, key, &Args::key) != items.end()) {
      detail::refuse("Args: the key " + detail::in_quotes(key) + " is given twice");
    }
    items.push_back(detail::keyed(std::string{key}, value));
  }
  *this = detail::make_args({Kind::map, {}, std::move(items), {}});
}

Args::Args(std::string text) : Args(detail::make_args({Kind::text, std::move(text), {}, {}})) {}

Args Args::list(std::vector<Args> items) {
  for (Args& item : items) item.impl_.key = nullptr;
  return detail::make_args({Kind::list, {}, std::move(items), {}});
}

bool Args::empty() const noexcept { return !is_text() && node_of(*this).items.empty(); }
bool Args::is_text() const noexcept { return node_of(*this).kind == Kind::text; }
bool Args::is_list() const noexcept { return node_of(*this).kind == Kind::list; }
bool Args::is_map() const noexcept { return node_of(*this).kind == Kind::map; }

bool Args::has(std::string_view key) const noexcept {
  const Args* found = find_entry(*this, key);
  return found != nullptr && node_of(*found).kind != Kind::nothing;
}

Args Args::operator[](std::string_view key) const {
  if (!is_map() && !empty()) refuse_value(*this, "a map with the key " + detail::in_quotes(key));
  if (const Args* found = find_entry(*this, key)) return *found;
  return detail::keyed(std::string{key},
                       detail::make_args({Kind::nothing, {}, {}, node_of(*this).place}));
}

std::vector<Args> Args::items() const {
  return is_text() ? std::vector<Args>(1, *this) : node_of(*this).items;
}

std::string_view Args::key() const noexcept { return detail::key_node_of(*this).text; }

bool Args::operator==(const Args& other) const noexcept {
  if (impl_.value == other.impl_.value || (empty() && other.empty())) return true;
  const detail::ArgsNode& mine = node_of(*this);
  const detail::ArgsNode& theirs = node_of(other);
  return mine.kind == theirs.kind && mine.text == theirs.text &&
         std::ranges::equal(mine.items, theirs.items, [](const Args& a, const Args& b) {
           return a.key() == b.key() && a == b;
         });
}

std::string Args::real_text(double number, bool single) {
  std::array<char, 32> text{};
  char* const first = text.data();
  char* const last = first + text.size();
  return {first, single ? std::to_chars(first, last, static_cast<float>(number)).ptr
                        : std::to_chars(first, last, number).ptr};
}

std::string Args::duration_text(Duration duration) { return detail::format_duration(duration); }

bool Args::read_bool() const {
  if (const auto value = detail::parse_bool(node_of(*this).text)) return *value;
  refuse_value(*this, "true or false");
}

long long Args::read_signed(long long least, long long most) const {
  return read_integer(*this, least, most);
}

unsigned long long Args::read_unsigned(unsigned long long most) const {
  return read_integer(*this, 0ULL, most);
}

double Args::read_real(bool single) const {
  const auto number = detail::parse_number(node_of(*this).text);
  if (!number) refuse_value(*this, "a number such as 1.5");
  if (single && std::abs(*number) > static_cast<double>(std::numeric_limits<float>::max())) {
    refuse_value(*this, "a number that fits a float");
  }
  return *number;
}

std::string Args::read_text() const {
  if (!is_text()) refuse_value(*this, "a text");
  return node_of(*this).text;
}

Duration Args::read_duration() const {
  if (const auto duration = detail::parse_duration(node_of(*this).text)) return *duration;
  refuse_value(*this, "a duration with a unit, such as 250ms or 1.5s");
}

std::vector<Args> Args::read_list() const {
  if (!is_list() && !is_text()) refuse_value(*this, "a list");
  std::vector<Args> list = items();
  for (Args& item : list) item.impl_.key = impl_.key;  // so that a bad item is refused by its key
  return list;
}

}  // namespace sceneflow
