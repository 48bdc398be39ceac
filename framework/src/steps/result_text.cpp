#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include <sceneflow/detail/result_text.hpp>

#include "core/args_node.hpp"
#include "core/event_data.hpp"
#include "core/text.hpp"

// An outcome is "" for a plain success, a value, or "fault:CODE:REASON". A value is "TYPE:TEXT". A
// winner is "INDEX:OUTCOME". An event is its name as a field, and then its payload, if it has data:
// a value, or "text:" and what its type's `to_text` gives.

namespace sceneflow::detail {
namespace {

constexpr int deepest_value = 64;

template <class Number>
void append_digits(std::string& text, Number number) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// What stands before the next colon.
std::optional<std::string_view> take_word(std::string_view& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string_view word = text.substr(0, colon);
  text.remove_prefix(colon + 1);
  return word;
}

template <class Integer>
bool take_integer(std::string_view& text, Integer& number) {
  const std::optional<std::string_view> word = take_word(text);
  return word && read_digits(*word, number);
}

/// Calls `visit(type, word)` for each built-in kind of value, until that gives true.
template <class Visit>
bool any_plain_kind(const Visit& visit) {
  using std::type_identity;
  return visit(type_identity<int>{}, "int") || visit(type_identity<bool>{}, "bool") ||
         visit(type_identity<std::string>{}, "string") ||
         visit(type_identity<double>{}, "double") || visit(type_identity<float>{}, "float") ||
         visit(type_identity<long double>{}, "long double") ||
         visit(type_identity<char>{}, "char") ||
         visit(type_identity<signed char>{}, "signed char") ||
         visit(type_identity<unsigned char>{}, "unsigned char") ||
         visit(type_identity<short>{}, "short") ||
         visit(type_identity<unsigned short>{}, "unsigned short") ||
         visit(type_identity<unsigned>{}, "unsigned") || visit(type_identity<long>{}, "long") ||
         visit(type_identity<unsigned long>{}, "unsigned long") ||
         visit(type_identity<long long>{}, "long long") ||
         visit(type_identity<unsigned long long>{}, "unsigned long long");
}

/// Values lie inside one another only so deep, so that no text can overflow the stack.
class Nesting {
 public:
  explicit Nesting(int& depth) noexcept : depth_(depth) { ++depth_; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

  [[nodiscard]] bool is_too_deep() const noexcept { return depth_ > deepest_value; }

 private:
  int& depth_;
};

class ResultWriter {
 public:
  ResultWriter(const EventKinds& kinds, std::string& text) noexcept : kinds_(kinds), text_(text) {}

  bool write(const Outcome& outcome) {
    if (outcome.ok()) return write(Access::impl(outcome).content);
    const std::error_code failed = Errc::failed;
    const std::error_code code = outcome.code();
    text_ += "fault:";
    append_digits(text_, (code.category() == failed.category() ? code : failed).value());
    (text_ += ':') += outcome.reason();
    return true;
  }

  bool write(const Winner& winner) {
    append_digits(text_, winner.index);
    text_ += ':';
    return write(winner.outcome);
  }

  bool write(const Event& event) {
    write_field(text_, event.name());
    if (!has_data(event)) return true;
    const EventKind* kind = Access::impl(event).kind;
    if (kind == nullptr && event.payload<PayloadText>() == nullptr) {
      return write(Access::impl(event).payload);
    }
    if (kind != nullptr && (kind->to_text == nullptr || kind->from_text == nullptr)) return false;
    (text_ += "text:") += text_form_of(event).value_or("");
    return true;
  }

 private:
  bool write(const Box& value) {
    if (value.empty()) return true;
    const Nesting nesting{depth_};
    if (nesting.is_too_deep()) return false;
    const auto write_if_plain = [&]<class T>(std::type_identity<T> /*type*/, const char* word) {
      const T* plain = value.get<T>();
      return plain != nullptr && write_result(kinds_, (text_ += word) += ':', *plain);
    };
    if (any_plain_kind(write_if_plain)) return true;
    if (const auto* event = value.get<Event>()) return write_as("event:", *event);
    if (const auto* winner = value.get<Winner>()) return write_as("winner:", *winner);
    if (const auto* args = value.get<Args>()) return write_as("args:", *args);
    return write_event_type(value);
  }

  template <class T>
  bool write_as(const char* word, const T& value) {
    text_ += word;
    return write(value);
  }

  bool write_event_type(const Box& value) {
    const EventKind* kind =
        kinds_.find_event_kind([&](const EventKind& each) { return each.type == value.type(); });
    if (kind == nullptr) return false;
    write_field(text_ += "typed:", kind->name);
    if (kind->blank != nullptr) return true;
    if (kind->to_text == nullptr || kind->from_text == nullptr) return false;
    Event event{kind->name};
    Access::impl(event).payload = value;
    text_ += kind->to_text(event);
    return true;
  }

  /// A letter for its kind, and then a text as a field, or a count and the items with their keys.
  bool write(const Args& args) {
    const Nesting nesting{depth_};
    if (nesting.is_too_deep()) return false;
    const ArgsNode& node = node_of(args);
    text_ += args.is_text() ? 't' : args.is_list() ? 'l' : args.is_map() ? 'm' : 'n';
    if (args.is_text()) write_field(text_, node.text);
    if (!args.is_list() && !args.is_map()) return true;
    append_digits(text_, node.items.size());
    text_ += ':';
    for (const Args& item : node.items) {
      if (args.is_map()) write_field(text_, item.key());
      if (!write(item)) return false;
    }
    return true;
  }

  const EventKinds& kinds_;
  std::string& text_;
  int depth_ = 0;
};

class ResultReader {
 public:
  explicit ResultReader(const EventKinds& kinds) noexcept : kinds_(kinds) {}

  std::optional<Outcome> outcome(std::string_view text) {
    if (std::string_view rest = text; take_word(rest) == "fault") {
      unsigned char code = 0;
      if (!take_integer(rest, code) || code == 0) return std::nullopt;
      return fault(static_cast<Errc>(code), std::string{rest});
    }
    std::optional<Box> content = value(text);
    if (!content) return std::nullopt;
    return Access::make<Outcome>(std::move(*content), true);
  }

  std::optional<Winner> winner(std::string_view text) {
    std::size_t index = 0;
    std::optional<Outcome> read = take_integer(text, index) ? outcome(text) : std::nullopt;
    if (!read) return std::nullopt;
    return Winner{index, std::move(*read)};
  }

  std::optional<Event> event(std::string_view text) {
    const std::optional<std::string_view> name = take_field(text);
    if (!name) return std::nullopt;
    if (std::string_view rest = text; take_word(rest) == "text") {
      const EventKind* kind = kinds_.find_event_kind(
          [&](const EventKind& each) { return each.name == name && each.from_text != nullptr; });
      if (kind != nullptr) return kind->from_text(rest);
      return Event{*name, PayloadText{std::string{rest}, {}}};
    }
    std::optional<Box> payload = value(text);
    if (!payload) return std::nullopt;
    Event read{*name};
    Access::impl(read).payload = std::move(*payload);
    return read;
  }

 private:
  template <class T>
  static std::optional<Box> boxed(std::optional<T> read) {
    if (!read) return std::nullopt;
    return box(std::move(*read));
  }

  std::optional<Box> value(std::string_view text) {
    if (text.empty()) return Box{};
    const Nesting nesting{depth_};
    const std::optional<std::string_view> type = take_word(text);
    if (!type || nesting.is_too_deep()) return std::nullopt;
    if (type == "event") return boxed(event(text));
    if (type == "winner") return boxed(winner(text));
    if (type == "typed") return event_type(text);
    if (type == "args") {
      std::optional<Args> read = take_args(text);
      return text.empty() ? boxed(std::move(read)) : std::nullopt;
    }
    std::optional<Box> plain;
    any_plain_kind([&]<class T>(std::type_identity<T> /*type*/, const char* word) {
      if (type != word) return false;
      std::optional<T> read;
      read_result(kinds_, text, read);
      plain = boxed(std::move(read));
      return true;
    });
    return plain;
  }

  [[nodiscard]] std::optional<Box> event_type(std::string_view text) const {
    const std::optional<std::string_view> name = take_field(text);
    const EventKind* kind = kinds_.find_event_kind([&](const EventKind& each) {
      return each.name == name &&
             (each.blank != nullptr ? text.empty() : each.from_text != nullptr);
    });
    if (kind == nullptr) return std::nullopt;
    std::optional<Event> read = kind->blank != nullptr ? kind->blank() : kind->from_text(text);
    if (!read) return std::nullopt;
    return std::move(Access::impl(*read).payload);
  }

  std::optional<Args> take_args(std::string_view& text) {
    const Nesting nesting{depth_};
    if (text.empty() || nesting.is_too_deep()) return std::nullopt;
    const char kind = text.front();
    text.remove_prefix(1);
    if (kind == 'n') return Args{};
    if (kind == 't') return take_text(text);
    std::size_t count = 0;
    if ((kind != 'l' && kind != 'm') || !take_integer(text, count)) return std::nullopt;
    ArgsNode node;
    node.kind = kind == 'l' ? ArgsNode::Kind::list : ArgsNode::Kind::map;
    while (node.items.size() < count) {
      const std::optional<Args> key = kind == 'm' ? take_text(text) : Args{};
      std::optional<Args> item = key ? take_args(text) : std::nullopt;
      if (!item) return std::nullopt;
      node.items.push_back(keyed(*key, std::move(*item)));
    }
    return make_args(std::move(node));
  }

  static std::optional<Args> take_text(std::string_view& text) {
    const std::optional<std::string_view> field = take_field(text);
    if (!field) return std::nullopt;
    return Args(std::string{*field});
  }

  const EventKinds& kinds_;
  int depth_ = 0;
};

}  // namespace

bool write_result(const EventKinds& kinds, std::string& text, const Outcome& value) {
  return ResultWriter{kinds, text}.write(value);
}

bool write_result(const EventKinds& kinds, std::string& text, const Winner& value) {
  return ResultWriter{kinds, text}.write(value);
}

bool write_result(const EventKinds& kinds, std::string& text, const Event& value) {
  return ResultWriter{kinds, text}.write(value);
}

void read_result(const EventKinds& kinds, std::string_view text, std::optional<Outcome>& value) {
  value = ResultReader{kinds}.outcome(text);
}

void read_result(const EventKinds& kinds, std::string_view text, std::optional<Winner>& value) {
  value = ResultReader{kinds}.winner(text);
}

void read_result(const EventKinds& kinds, std::string_view text, std::optional<Event>& value) {
  value = ResultReader{kinds}.event(text);
}

void write_number(std::string& text, long long number) { append_digits(text, number); }
void write_number(std::string& text, unsigned long long number) { append_digits(text, number); }

void write_number(std::string& text, double number) {
  if (std::isnan(number)) {
    text += "nan";
  } else {
    append_digits(text, number);
  }
}

/// As "EXPONENT:HIGH:MIDDLE:LOW", whose three doubles hold the widest mantissa.
void write_number(std::string& text, long double number) {
  int exponent = 0;
  if (std::isfinite(number)) number = std::frexp(number, &exponent);
  append_digits(text, exponent);
  for (int i = 0; i < 3; ++i) {
    const auto part = static_cast<double>(number);
    write_number(text += ':', part);
    number = std::isfinite(part) ? number - static_cast<long double>(part) : 0;
  }
}

bool read_number(std::string_view text, long long& number) { return read_digits(text, number); }

bool read_number(std::string_view text, unsigned long long& number) {
  return read_digits(text, number);
}

bool read_number(std::string_view text, double& number) {
  using Limits = std::numeric_limits<double>;
  std::optional<double> read = parse_number(text);
  if (text == "nan") read = Limits::quiet_NaN();
  if (text == "inf") read = Limits::infinity();
  if (text == "-inf") read = -Limits::infinity();
  number = read.value_or(0);
  return read.has_value();
}

bool read_number(std::string_view text, long double& number) {
  int exponent = 0;
  if (!take_integer(text, exponent)) return false;
  number = 0;
  for (int i = 0; i < 3; ++i) {
    const std::optional<std::string_view> word = i < 2 ? take_word(text) : text;
    double part = 0;
    if (!word || !read_number(*word, part)) return false;
    number += static_cast<long double>(part);
  }
  number = std::ldexp(number, exponent);
  return true;
}

void write_field(std::string& text, std::string_view field) {
  append_digits(text, field.size());
  (text += ':') += field;
}

std::optional<std::string_view> take_field(std::string_view& text) {
  std::size_t size = 0;
  if (!take_integer(text, size) || size > text.size()) return std::nullopt;
  const std::string_view field = text.substr(0, size);
  text.remove_prefix(size);
  return field;
}

}  // namespace sceneflow::detail
