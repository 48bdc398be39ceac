#include "expression/parser.hpp"

#include <algorithm>
#include <array>

#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"

namespace sceneflow::detail {
namespace {

struct Symbol {
  std::string_view text;
  Operator op;
};

/// One that begins like another comes before it.
constexpr auto binary_symbols = std::to_array<Symbol>({{"or", Operator::logical_or},
                                                       {"||", Operator::logical_or},
                                                       {"and", Operator::logical_and},
                                                       {"&&", Operator::logical_and},
                                                       {"===", Operator::equal},
                                                       {"==", Operator::equal},
                                                       {"!==", Operator::not_equal},
                                                       {"!=", Operator::not_equal},
                                                       {"<=", Operator::less_equal},
                                                       {"<", Operator::less},
                                                       {">=", Operator::greater_equal},
                                                       {">", Operator::greater},
                                                       {"+", Operator::add},
                                                       {"-", Operator::subtract},
                                                       {"*", Operator::multiply},
                                                       {"/", Operator::divide},
                                                       {"%", Operator::remainder}});

constexpr std::size_t most_words_in_a_name = 16;

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }

/// What may stand between the words of a state's or guard's name, and of a path into an inner flow.
constexpr std::string_view name_marks = "-.:";
constexpr std::string_view path_marks = "-.:/";

std::string_view leading_words(std::string_view text, std::string_view marks) {
  std::size_t size = leading_word(text).size();
  for (std::size_t words = 1; words < most_words_in_a_name && size + 1 < text.size(); ++words) {
    const std::size_t next = leading_word(text.substr(size + 1)).size();
    if (next == 0 || marks.find(text[size]) == std::string_view::npos) break;
    size += next + 1;
  }
  return text.substr(0, size);
}

/// Precedence climbing. After the first mistake the text counts as read, so every loop ends.
class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, Dialect dialect, Vocabulary& names)
      : text_(text), rest_(text), dialect_(dialect), names_(names) {}

  std::variant<Term, Mistake> run() {
    if (text_.size() > longest_expression) {
      return Mistake{0, "this expression is past the limit of " +
                            std::to_string(longest_expression) + " bytes"};
    }
    if (!whole_text_as_name()) expression(Precedence::either, 0);
    if (!at_end()) refuse_rest();
    if (mistake_) return std::move(*mistake_);
    return linked();
  }

 private:
  /// An operation, while the list of them may still move.
  struct Draft {
    Operation operation;
    std::size_t left = 0;
    std::size_t right = 0;
    std::size_t height = 0;
  };

  Term linked() {
    Term term;
    term.operations.reserve(drafts_.size());
    for (Draft& draft : drafts_) {
      Operation& made = term.operations.emplace_back(std::move(draft.operation));
      if (has_operand(made.op)) made.left = &term.operations[draft.left];
      if (is_binary(made.op)) made.right = &term.operations[draft.right];
    }
    return term;
  }

  /// The registry takes any name, such as "door is open".
  bool whole_text_as_name() {
    const std::string_view name = trimmed(text_);
    const std::optional<Meaning> meaning = is_identifier(name) ? std::nullopt : names_.find(name);
    if (!meaning) return false;
    add_name(*meaning, name, 0);
    rest_.remove_prefix(rest_.size());
    return true;
  }

  void expression(Precedence loosest, std::size_t depth) {
    operand(depth);
    bool has_compared = false;
    while (const Symbol* symbol = next_symbol()) {
      const Precedence precedence = precedence_of(symbol->op);
      if (precedence < loosest) return;
      if (std::exchange(has_compared, is_comparison(symbol->op)) && has_compared) {
        return refuse(here(), "comparisons do not chain; put 'and' between two of them");
      }
      const std::size_t offset = here();
      const std::size_t left = drafts_.size() - 1;
      if (rest_.starts_with("++") || rest_.starts_with("--") ||
          (is_arithmetic(symbol->op) && rest_.substr(1).starts_with('='))) {
        return refuse(offset, "an expression changes nothing; write the new value, as in 'n + 1'");
      }
      rest_.remove_prefix(symbol->text.size());
      expression(tighter_than(precedence), depth + 1);
      combine(symbol->op, offset, left);
    }
  }

  const Symbol* next_symbol() {
    if (at_end()) return nullptr;
    const std::string_view word = leading_word(rest_);
    const auto found = std::ranges::find_if(binary_symbols, [&](const Symbol& symbol) {
      return word.empty() ? rest_.starts_with(symbol.text) : word == symbol.text;
    });
    return found != binary_symbols.end() ? &*found : nullptr;
  }

  void operand(std::size_t depth) {
    if (at_end()) return refuse(here(), "a value is missing here");
    const std::size_t offset = here();
    if (depth > deepest_expression) return refuse_depth(offset);
    if (take("(")) {
      expression(Precedence::either, depth + 1);
      if (!take(")")) at_end() ? refuse(offset, "this bracket is never closed") : refuse_rest();
    } else if (take_word("not")) {
      expression(Precedence::negation, depth + 1);
      combine(Operator::logical_not, offset, drafts_.size() - 1);
    } else if (!rest_.starts_with("--") && (take("!") || take("-"))) {
      operand(depth + 1);
      const Operator op = text_[offset] == '!' ? Operator::logical_not : Operator::negate;
      combine(op, offset, drafts_.size() - 1);
    } else {
      leaf(offset);
    }
  }

  void leaf(std::size_t offset) {
    const char first = rest_.front();
    if (first == '\'' || first == '"') {
      add_literal(Value::of_text(quoted_text()), offset);
    } else if (is_digit(first) || (first == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
      number(offset);
    } else if (take_word("true") || take_word("false")) {
      add_literal(Value::of_boolean(first == 't'), offset);
    } else if (take_word("in")) {
      state(offset);
    } else if (take_call("In")) {
      state(offset);
      if (!take(")")) refuse(here(), "In() takes the name of one state");
    } else if (take_word("event")) {
      payload(offset);
    } else if (take_word("_event")) {
      system_event(offset);
    } else if (first == '$') {
      refuse(offset, "in an expression, a variable has no '$' before it");
    } else if (is_name_character(first) && !is_keyword(leading_word(rest_))) {
      name(offset);
    } else {
      refuse(offset, "a value is missing before " + next_token());
    }
  }

  std::string quoted_text() {
    constexpr std::string_view escaped = "\\'\"nrt";
    constexpr std::string_view meant = "\\'\"\n\r\t";
    std::string text;
    for (std::size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == rest_.front()) {
        rest_.remove_prefix(i + 1);
        return text;
      }
      if (rest_[i] != '\\' || i + 1 == rest_.size()) {
        text += rest_[i];
      } else if (const std::size_t at = escaped.find(rest_[++i]); at != std::string_view::npos) {
        text += meant[at];
      } else {
        refuse(here() + i - 1, R"(a text knows only the escapes \\ \' \" \n \r and \t)");
        return {};
      }
    }
    refuse(here(), "this quote is never closed");
    return {};
  }

  void number(std::size_t offset) {
    std::size_t size = 0;
    const auto is_exponent_sign = [&] {
      return (rest_[size] == '+' || rest_[size] == '-') && (rest_[size - 1] | 0x20) == 'e';
    };
    while (size < rest_.size() &&
           (is_name_character(rest_[size]) || rest_[size] == '.' || is_exponent_sign())) {
      ++size;
    }
    if (rest_.substr(size).starts_with(' ')) {  // as in "2 min"
      const std::size_t with_unit = size + 1 + leading_word(rest_.substr(size + 1)).size();
      if (parse_duration(rest_.substr(0, with_unit))) size = with_unit;
    }
    const std::string_view spelled = rest_.substr(0, size);
    rest_.remove_prefix(size);
    const bool is_scxml = dialect_ == Dialect::scxml;
    const auto value = is_scxml ? parse_value(spelled, ValueType::number) : parse_value(spelled);
    if (is_scxml && size > 1 && spelled[0] == '0' && is_digit(spelled[1])) {
      refuse(offset, "ECMAScript reads a number that begins with 0 as octal; leave the 0 out");
    } else if (!value && !is_scxml) {
      refuse(offset, in_quotes(spelled) + " is too large for an integer");
    } else if (!value || value->type == ValueType::text) {
      refuse(offset, in_quotes(spelled) + " is not a number" +
                         (is_scxml ? "" : ", nor a duration such as 250ms, 1.5s or 2min"));
    } else {
      add_literal(*value, offset);
    }
  }

  void state(std::size_t offset) {
    if (at_end()) return refuse(here(), "the name of a state is missing here");
    const std::size_t name_offset = here();
    std::string name{leading_words(rest_, path_marks)};
    rest_.remove_prefix(name.size());
    if (name.empty() && (rest_.starts_with('\'') || rest_.starts_with('"'))) name = quoted_text();
    if (mistake_) return;
    const std::optional<std::uint32_t> id = names_.find_state(name);
    if (!id) return refuse(name_offset, names_.unknown_state(name));
    add_name({Operator::in_state, *id, ValueType::boolean}, name, offset);
  }

  void payload(std::size_t offset) {
    if (!rest_.starts_with('.')) return add_name({Operator::payload, 0, {}}, {}, offset);
    const std::string_view key = leading_word(rest_.substr(1));
    if (key.empty()) return refuse(here(), "the name of a value is missing after this dot");
    rest_.remove_prefix(key.size() + 1);
    add_name({Operator::payload_entry, 0, {}}, key, offset);
  }

  void system_event(std::size_t offset) {
    const bool has_field = take(".");
    if (has_field && take_word("data")) return payload(offset);
    if (!has_field || !take_word("name")) {
      return refuse(offset, "of _event, an expression can read _event.name and _event.data");
    }
    add_name({Operator::event_name, 0, ValueType::text}, {}, offset);
  }

  /// The longest name that is known, so that `has-key` can be a guard and `herbs-1` a difference.
  void name(std::size_t offset) {
    std::string_view name = leading_words(rest_, path_marks);
    std::optional<Meaning> meaning = names_.find(name);
    while (!meaning && !is_identifier(name)) {
      name = name.substr(0, name.find_last_of(path_marks));
      meaning = names_.find(name);
    }
    if (!meaning) name = leading_words(rest_, name_marks);
    rest_.remove_prefix(name.size());
    if (take("(")) {
      return refuse(offset, "an expression calls no functions, so " + in_quotes(name) +
                                " cannot have brackets after it");
    }
    add_name(meaning.value_or(Meaning{Operator::unknown, 0, {}}), name, offset);
  }

  void add_literal(Value value, std::size_t offset) {
    add(Operator::literal, offset).operation.type = value.type;
    drafts_.back().operation.value = std::move(value);
  }

  void add_name(const Meaning& meaning, std::string_view name, std::size_t offset) {
    Operation& made = add(meaning.op, offset).operation;
    made.type = meaning.type;
    made.index = meaning.index;
    made.value.text = name;
  }

  /// The last operation is its last operand.
  void combine(Operator op, std::size_t offset, std::size_t left) {
    if (mistake_) return;
    const std::size_t right = drafts_.size() - 1;
    const std::size_t height = std::max(drafts_[left].height, drafts_[right].height) + 1;
    if (height > deepest_expression) return refuse_depth(offset);
    Draft& made = add(op, offset);
    made.left = left;
    made.right = right;
    made.height = height;
  }

  Draft& add(Operator op, std::size_t offset) {
    return drafts_.emplace_back(Draft{{.op = op, .offset = static_cast<std::uint16_t>(offset)}});
  }

  /// Skips white space first, as `take` and `take_word` do.
  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool take(std::string_view symbol) {
    if (at_end() || !rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  bool take_word(std::string_view word) {
    return !at_end() && leading_word(rest_) == word && take(word);
  }

  bool take_call(std::string_view function) {
    const std::string_view before = rest_;
    if (take_word(function) && take("(")) return true;
    rest_ = before;
    return false;
  }

  [[nodiscard]] std::size_t here() const noexcept { return text_.size() - rest_.size(); }

  [[nodiscard]] std::string next_token() const {
    const std::string_view word = leading_word(rest_);
    return in_quotes(printable(word.empty() ? rest_.substr(0, 1) : word));
  }

  void refuse_rest() {
    const auto hint = [&](std::string_view wrong, std::string_view right) {
      if (rest_.starts_with(wrong)) {
        refuse(here(),
               in_quotes(wrong) + " is no operator; did you mean " + in_quotes(right) + '?');
      }
    };
    hint("=>", ">=");
    hint("=<", "<=");
    hint("=", "==");
    hint("&", "&&");
    hint("|", "||");
    hint("AND ", "and");
    hint("OR ", "or");
    if (rest_.starts_with(')')) refuse(here(), "this bracket was never opened");
    if (!mistake_) refuse(here(), "an operator is missing before " + next_token());
  }

  void refuse_depth(std::size_t offset) {
    refuse(offset, "this is past the limit of " + std::to_string(deepest_expression) +
                       " operators and brackets in one another");
  }

  void refuse(std::size_t offset, std::string message) {
    if (!mistake_) mistake_ = Mistake{offset, std::move(message)};
    rest_.remove_prefix(rest_.size());
  }

  std::string_view text_;
  std::string_view rest_;
  Dialect dialect_;
  Vocabulary& names_;
  std::vector<Draft> drafts_;
  std::optional<Mistake> mistake_;
};

}  // namespace

std::variant<Term, Mistake> parse_expression(std::string_view text, Dialect dialect,
                                             Vocabulary& names) {
  return ExpressionParser{text, dialect, names}.run();
}

}  // namespace sceneflow::detail
