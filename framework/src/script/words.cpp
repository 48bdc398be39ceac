#include "script/words.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "core/text.hpp"
#include "core/utf8.hpp"

namespace sceneflow::detail {
namespace {

struct QuoteMarks {
  std::string_view open;
  std::string_view close;
};

// The curly ones are what a word processor or a chat program makes of the straight ones.
constexpr std::array<QuoteMarks, 4> quote_marks{
    {{"\"", "\""}, {"'", "'"}, {"\xe2\x80\x9c", "\xe2\x80\x9d"}, {"\xe2\x80\x98", "\xe2\x80\x99"}}};

constexpr std::string_view escape_letters = "\"\\nrt";
constexpr std::string_view escaped_bytes = "\"\\\n\r\t";

/// How many bytes the blank at the start of `text` has: 0 if there is none.
std::size_t blank_length(std::string_view text) {
  // The last two are the no-break space and the ideographic space.
  for (const std::string_view blank : {" ", "\t", "\xc2\xa0", "\xe3\x80\x80"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

bool is_shown_as_is(std::optional<char32_t> character) {
  return character && !is_control(*character);
}

std::string quoted_unless_read_back(std::string_view text,
                                    std::string (Words::*read)(std::string_view)) {
  Words words{text};
  const bool reads_back = (words.*read)({}) == text && !words.mistake();
  return reads_back && printable(text) == text ? std::string{text} : as_quoted_word(text);
}

}  // namespace

Words::Words(std::string_view line) : line_(line), rest_(line) {
  while (!rest_.empty() && !mistake_) {
    last_ = offset();
    const std::optional<char32_t> character = take_character(rest_);
    if (!character) {
      reject("this is not UTF-8; save the script as UTF-8, or write the byte as \"\\xNN\"");
    } else if (*character < ' ' && *character != '\t') {
      reject("a control character must be written as \"\\xNN\"");
    }
  }
  rest_ = line;
  skip_blanks();
}

bool Words::is_at_quote() const noexcept {
  const auto opens = [this](const QuoteMarks& marks) { return rest_.starts_with(marks.open); };
  return std::ranges::any_of(quote_marks, opens);
}

std::string Words::word(std::string_view wanted) {
  last_ = offset();
  if (at_end()) {
    reject(std::string{wanted} + " is missing");
    return {};
  }
  std::optional<std::string> text = take_quoted();
  if (!text) text = take_bare();
  skip_blanks();
  return std::move(*text);
}

std::string Words::remainder(std::string_view wanted) {
  if (at_end()) return word(wanted);
  last_ = offset();
  if (std::optional<std::string> text = take_quoted()) {
    skip_blanks();
    if (!at_end()) reject("the quotes end before the text does; put them around all of it");
    return std::move(*text);
  }
  std::size_t end = last_;
  for (; !at_end(); skip_blanks()) {
    take_bare();
    end = offset();
  }
  return std::string{line_.substr(last_, end - last_)};
}

void Words::reject(std::string message) {
  if (!mistake_) mistake_ = Mistake{last_, std::move(message)};
}

void Words::skip_blanks() {
  while (const std::size_t length = blank_length(rest_)) rest_.remove_prefix(length);
  if (rest_.starts_with('#')) {
    line_.remove_suffix(rest_.size());
    rest_ = {};
  }
}

std::string_view Words::take_bare() {
  const std::size_t start = offset();
  while (!rest_.empty() && blank_length(rest_) == 0) rest_.remove_prefix(1);
  return line_.substr(start, offset() - start);
}

std::optional<std::string> Words::take_quoted() {
  for (const auto& [open, close] : quote_marks) {
    if (!rest_.starts_with(open)) continue;
    rest_.remove_prefix(open.size());
    std::string text;
    while (!at_end() && !rest_.starts_with(close)) {
      if (open == "\"" && rest_.starts_with('\\')) {
        take_escape(text);
      } else {
        text += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    if (at_end()) {
      reject("this quote is never closed");
    } else {
      rest_.remove_prefix(close.size());
      if (!at_end() && blank_length(rest_) == 0) reject("a space must follow the closing quote");
    }
    return text;
  }
  return std::nullopt;
}

void Words::take_escape(std::string& text) {
  const char letter = rest_.size() > 1 ? rest_[1] : ' ';
  if (const std::size_t at = escape_letters.find(letter); at != std::string_view::npos) {
    text += escaped_bytes[at];
    rest_.remove_prefix(2);
    return;
  }
  if (unsigned code = 0; letter == 'x' && rest_.size() >= 4) {
    const char* const end = rest_.data() + 4;
    if (std::from_chars(end - 2, end, code, 16).ptr == end) {
      text += static_cast<char>(code);
      rest_.remove_prefix(4);
      return;
    }
  }
  last_ = offset();
  reject(R"(the escapes are \" \\ \n \r \t and \xNN; in single quotes, a backslash is itself)");
}

std::string as_word(std::string_view text) { return quoted_unless_read_back(text, &Words::word); }

std::string as_quoted_word(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::string_view before = text;
    const bool shown = is_shown_as_is(take_character(text));
    for (const char byte : before.substr(0, before.size() - text.size())) {
      if (const std::size_t at = escaped_bytes.find(byte); at != std::string_view::npos) {
        quoted += {'\\', escape_letters[at]};
      } else if (shown) {
        quoted += byte;
      } else {
        quoted += "\\x" + in_hex(byte);
      }
    }
  }
  return quoted += '"';
}

std::string as_remainder(std::string_view text) {
  return quoted_unless_read_back(text, &Words::remainder);
}

}  // namespace sceneflow::detail
