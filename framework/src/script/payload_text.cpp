#include "script/payload_text.hpp"

#include <set>

#include "core/args_node.hpp"
#include "core/text.hpp"
#include "expression/vocabulary.hpp"
#include "script/words.hpp"

namespace sceneflow::detail {

std::string print_payload_entries(std::span<const PayloadEntry> entries) {
  return join_text(entries, " ", [](const PayloadEntry& entry) {
    return as_word(entry.first + '=' + entry.second);
  });
}

std::optional<std::string> print_payload_entries(const Args& args) {
  std::vector<PayloadEntry> entries;
  for (const Args& item : node_of(args).items) entries.emplace_back(item.key(), node_of(item).text);
  std::string text = print_payload_entries(entries);
  return parse_payload_entries(text) == args ? std::optional{std::move(text)} : std::nullopt;
}

std::optional<Args> parse_payload_entries(std::string_view text) {
  ArgsNode map{ArgsNode::Kind::map, {}, {}, {}};
  std::set<std::string> keys;
  Words words{text};
  while (!words.at_end()) {
    const std::string word = words.word({});
    const std::string key{leading_word(word)};
    if (key.empty() || !word.starts_with(key + '=') || !keys.insert(key).second) {
      return std::nullopt;
    }
    map.items.push_back(keyed(key, word.substr(key.size() + 1)));
  }
  if (words.mistake() || keys.empty()) return std::nullopt;
  return make_args(std::move(map));
}

}  // namespace sceneflow::detail
