#include "files/common/dollars.hpp"

#include "core/args_node.hpp"
#include "expression/value.hpp"

namespace sceneflow::detail {
namespace {

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    (result += text.substr(0, at)) += to;
    text.remove_prefix(at + from.size());
  }
  return result += text;
}

/// Keys stay as they are.
Args replaced(const Args& args, std::string_view from, std::string_view to) {
  ArgsNode node = node_of(args);
  node.text = replaced(std::string_view{node.text}, from, to);
  for (Args& item : node.items) item = replaced(item, from, to);
  Args made = make_args(std::move(node));
  Access::impl(made).key = Access::impl(args).key;
  return made;
}

}  // namespace

Args with_dollars_doubled(const Args& args) { return replaced(args, "$", "$$"); }

Args with_dollars_single(const Args& args) { return replaced(args, "$$", "$"); }

std::optional<std::string> as_args_text(std::string_view expression, const VariableNames& variables,
                                        bool expands_args) {
  if (variables.contains(expression)) return '$' + std::string{expression};
  if (expression == "true" || expression == "false") return std::string{expression};
  if (const auto number = parse_value(expression, ValueType::number)) return text_of(*number);
  const std::string_view text = unquoted(expression);
  if (text == expression || text.find('\\') != std::string_view::npos) return std::nullopt;
  return replaced(text, "$", expands_args ? "$$" : "$");
}

std::string_view unquoted(std::string_view text) {
  const bool is_literal = text.size() >= 2 && (text.front() == '\'' || text.front() == '"') &&
                          text.find(text.front(), 1) == text.size() - 1;
  return is_literal ? text.substr(1, text.size() - 2) : text;
}

}  // namespace sceneflow::detail
