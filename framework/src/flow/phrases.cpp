#include "flow/phrases.hpp"

#include "core/args_node.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"

namespace sceneflow::detail {
namespace {

struct ArgsWriter {
  /// A key or value. It has quotes where it could be taken for more than one.
  void add_text(std::string_view text) {
    const std::string shown = shortens ? shortened(text) : std::string{text};
    const bool is_plain =
        !shown.empty() && trimmed(shown) == shown && shown.find_first_of(",:[]{}") == shown.npos;
    phrases.back() += is_plain ? shown : '"' + shown + '"';
  }

  void add(const Args& value) {
    if (value.is_text()) return add_text(node_of(value).text);
    if (!value.is_map() && !value.is_list()) return phrases.back().push_back('~');
    phrases.back() += value.is_map() ? '{' : '[';
    const std::vector<Args>& items = node_of(value).items;
    for (const Args& item : items) {
      if (&item != &items.front()) {
        phrases.back() += ',';
        phrases.emplace_back();
      }
      if (shortens && ++items_seen > most_items) {
        phrases.back() += "...";
        break;
      }
      if (value.is_map()) {
        add_text(item.key());
        phrases.back() += ": ";
      }
      add(item);
    }
    phrases.back() += value.is_map() ? '}' : ']';
  }

  Phrases& phrases;
  bool shortens;
  std::size_t items_seen = 0;
};

}  // namespace

std::string shortened(std::string_view text) {
  constexpr std::size_t longest = 60;
  return abridged(text, longest);
}

void append_args(Phrases& phrases, const Args& args) { ArgsWriter{phrases, true}.add(args); }

std::string with_args(const std::string& name, const std::optional<Args>& args) {
  if (!args || args->empty()) return name;
  Phrases phrases(1, name + ' ');
  append_args(phrases, *args);
  return join_text(phrases, " ");
}

std::string whole_args(const Args& args) {
  Phrases phrases(1);
  ArgsWriter{phrases, false}.add(args);
  return join_text(phrases, " ");
}

std::string words_for(const Expression& expression) {
  return shortened(with_single_spaces(expression.text));
}

std::string words_for(const Guard& guard) {
  if (guard.expression) return words_for(*guard.expression);
  if (guard.kind == Guard::Kind::constant) return guard.negated ? "false" : "true";
  const bool calls = guard.kind == Guard::Kind::call;
  return (guard.negated ? "not " : "") +
         (calls ? with_args(name_or(guard.callback, "guard"), guard.args)
                : "in " + guard.state.name);
}

}  // namespace sceneflow::detail
