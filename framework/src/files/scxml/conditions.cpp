#include "files/scxml/conditions.hpp"

#include <algorithm>
#include <iterator>

#include "core/text.hpp"
#include "expression/parser.hpp"
#include "files/common/dollars.hpp"
#include "files/scxml/names.hpp"
#include "files/scxml/sketch.hpp"

namespace sceneflow::detail {
namespace {

/// Where `wanted` first stands outside quotes and outside brackets that open in the text.
std::size_t find_outermost(std::string_view text, std::string_view wanted) {
  char quote = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (depth == 0 && text.substr(i).starts_with(wanted)) {
      return i;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '(' || c == ')') {
      depth += c == '(' ? 1 : -1;
    }
  }
  return std::string_view::npos;
}

bool is_bracketed(std::string_view text) {
  return text.starts_with('(') && find_outermost(text.substr(1), ")") + 2 == text.size() &&
         text.size() > 1;
}

bool is_state_test(std::string_view text) {
  return text.starts_with("In(") && text.find(')') == text.size() - 1;
}

std::string_view without_negations(std::string_view text) {
  while (text.starts_with('!')) text = trimmed(text.substr(1));
  return text;
}

/// Visits the items until `visit` gives false, and tells whether it never did.
bool all_items(std::string_view text, const auto& visit) {
  while (true) {
    const std::size_t end = find_outermost(text, "&&");
    if (!visit(trimmed(text.substr(0, end)))) return false;
    if (end == std::string_view::npos) return true;
    text.remove_prefix(end + 2);
  }
}

class ConditionReader {
 public:
  ConditionReader(ScxmlContent& content, ReadContext& context)
      : content_(content), context_(context) {}

  std::vector<Guard> read(const Token& attribute, const Token& value) {
    std::vector<Guard> guards;
    const auto is_item = [&](std::string_view text) {
      const std::string_view rest = without_negations(text);
      return is_guard(rest) ||
             (context_.is_version_2() && (is_bracketed(text) || is_one_word(rest)));
    };
    if (!all_items(value.name, is_item)) {
      guards.push_back(expression(value));
      return guards;
    }
    rest_ = value.name;
    place_ = value.place;
    all_items(value.name, [&](std::string_view text) {
      guards.push_back(is_guard(without_negations(text)) ? guard(text, attribute.place)
                                                         : next_expression(text));
      return true;
    });
    return guards;
  }

  Guard guard(std::string_view text, const Place& place, std::optional<Args> args = {}) {
    const std::string_view rest = without_negations(text);
    const bool negated =
        std::ranges::count(text.substr(0, text.size() - rest.size()), '!') % 2 == 1;
    Guard made;
    if (!args && (rest == "true" || rest == "false")) {
      made = context_.constant(rest == "true", place);
    } else if (!args && is_state_test(rest)) {
      const std::string_view state = unquoted(trimmed(rest.substr(3, rest.size() - 4)));
      made = context_.in_state(content_.name({std::string{state}, place}));
    } else {
      made = context_.guard(content_.name({std::string{rest}, place}), std::move(args));
    }
    made.negated = made.negated != negated;
    return made;
  }

 private:
  [[nodiscard]] bool is_guard(std::string_view text) const {
    if (text == "true" || text == "false" || is_state_test(text)) return true;
    if (!is_plain_name(text)) return false;
    if (content_.name({std::string{text}, {}}).name != text) return true;  // it has an escape
    const VariableNames& variables = context_.variable_names();
    if (context_.has_guard(text)) {
      return context_.dialect == Dialect::scxml || !variables.contains(text);
    }
    if (variables.empty()) return !text.starts_with("_event.");
    // For one word, `compile` finds the nearest name among the variables too.
    return !is_one_word(text) && is_only_words(text, variables);
  }

  Guard expression(const Token& text) {
    return context_.is_sketch ? sketched_guard(text, context_) : context_.condition(text);
  }

  Guard next_expression(std::string_view text) {
    if (is_bracketed(text)) text = text.substr(1, text.size() - 2);
    // Each place is found from the one before, so that a long list takes linear time.
    const auto gap = static_cast<std::size_t>(text.data() - rest_.data());
    place_ = place_in({std::string{rest_.substr(0, gap + 1)}, place_, context_.dialect}, gap);
    rest_.remove_prefix(gap);
    return expression({std::string{text}, place_});
  }

  ScxmlContent& content_;
  ReadContext& context_;
  std::string_view rest_;  // of the list, from its last expression on
  Place place_;            // where that begins
};

}  // namespace

std::vector<Guard> read_condition(const XmlElement& element, ScxmlContent& content,
                                  ReadContext& context) {
  const std::optional<Token> attribute = element.attribute("cond");
  const std::optional<Token> value = element.expression("cond");
  if (!attribute || !value) return {};
  return ConditionReader{content, context}.read(*attribute, *value);
}

void read_guard_element(const XmlElement& element, std::vector<Guard>& guards,
                        ScxmlContent& content, ReadContext& context) {
  context.need_version_2(element.place(), "<flow:guard>");
  element.allow({"cond"});
  const std::optional<Token> text = element.required("cond");
  std::optional<Args> args = content.only_args(element);
  if (text && args) {
    guards.push_back(
        ConditionReader{content, context}.guard(text->name, text->place, std::move(args)));
  } else {
    std::ranges::move(read_condition(element, content, context), std::back_inserter(guards));
  }
}

bool looks_like_a_list(std::string_view expression) {
  const std::string_view name = expression.substr(expression.starts_with('!') ? 1 : 0);
  if (is_plain_name(name)) return unescape_name(name) != name;  // a variable, or the payload
  return all_items(expression, [](std::string_view item) {
    const std::string_view rest = without_negations(item);
    return is_bracketed(item) || is_state_test(rest) || is_plain_name(rest);
  });
}

}  // namespace sceneflow::detail
