#include "expression/placeholders.hpp"

#include <algorithm>

#include "core/args_node.hpp"
#include "expression/vocabulary.hpp"

namespace sceneflow::detail {
namespace {

/// Calls `plain(piece)` and `named(name, offset)` in the order of the text.
template <class Plain, class Named>
void split_at_placeholders(std::string_view text, const Plain& plain, const Named& named) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t dollar = std::min(text.find('$', at), text.size());
    plain(text.substr(at, dollar - at));
    if (dollar == text.size()) return;
    if (text.substr(dollar).starts_with("$$")) {
      plain("$");
      at = dollar + 2;
    } else {
      const std::string_view word = leading_word(text.substr(dollar + 1));
      named(is_identifier(word) ? word : std::string_view{}, dollar);
      at = dollar + 1 + word.size();
    }
  }
}

Args expanded_within(const Args& args, FunctionRef<const Value&(std::string_view)> value_of,
                     std::size_t& added) {
  if (!has_placeholders(args)) return args;
  const ArgsNode& written = node_of(args);
  ArgsNode node{written.kind, {}, {}, written.place};
  for (const Args& item : written.items) {
    node.items.push_back(expanded_within(item, value_of, added));
  }
  split_at_placeholders(
      written.text, [&](std::string_view piece) { node.text += piece; },
      [&](std::string_view name, std::size_t /*offset*/) {
        if (added > longest_expansion) return;
        const std::string value = text_of(value_of(name));
        added += value.size();
        node.text += value;
      });
  Args made = make_args(std::move(node));
  Access::impl(made).key = Access::impl(args).key;
  return made;
}

}  // namespace

bool has_placeholders(const Args& args) noexcept {
  const ArgsNode& node = node_of(args);
  return node.text.find('$') != std::string::npos ||
         std::ranges::any_of(node.items, has_placeholders);
}

void for_each_placeholder(const Args& args,
                          FunctionRef<void(std::string_view, const Args&, std::size_t)> visit) {
  for (const Args& item : node_of(args).items) for_each_placeholder(item, visit);
  split_at_placeholders(
      node_of(args).text, [](std::string_view /*piece*/) {},
      [&](std::string_view name, std::size_t offset) { visit(name, args, offset); });
}

std::optional<Args> expand_placeholders(const Args& args,
                                        FunctionRef<const Value&(std::string_view)> value_of) {
  std::size_t added = 0;
  Args expanded = expanded_within(args, value_of, added);
  return added <= longest_expansion ? std::optional{std::move(expanded)} : std::nullopt;
}

}  // namespace sceneflow::detail
