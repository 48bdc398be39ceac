#include "files/yaml/values.hpp"

#include <algorithm>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "files/common/vocabulary.hpp"
#include "files/yaml/keys.hpp"

namespace sceneflow::detail {
namespace {

/// `{to:won}` is one key without a value.
const char* colon_advice(const Args& entry) {
  const bool lacks_space = is_nothing(entry) && entry.key().find(':') != std::string_view::npos;
  return lacks_space ? "; YAML needs a space after a colon" : "";
}

std::string advice_for_key(const Args& entry, std::span<const std::string_view> keys) {
  std::string advice = colon_advice(entry);
  if (advice.empty() && keys.data() == state_keys.data() && value_for(yaml_lines, entry.key())) {
    advice =
        "; that is a line of a script, as in script: [{" + std::string{entry.key()} + ": ...}]";
  }
  if (advice.empty()) advice = suggestion(entry.key(), keys);
  return advice.empty() ? "; its keys are " + join_text(keys, ", ") : advice;
}

}  // namespace

bool is_nothing(const Args& value) { return node_of(value).kind == ArgsNode::Kind::nothing; }

void YamlValues::report_mismatch(const Args& value, std::string_view wanted) {
  const std::string subject = value.key().empty() ? "this" : in_quotes(value.key());
  const std::string found = is_nothing(value) ? colon_advice(value) : ", not " + describe(value);
  context_.findings.error(node_of(value).place, subject + " needs " + std::string{wanted} + found);
}

std::vector<Args> YamlValues::one_or_many(const Args& value) {
  return value.is_list() ? value.items() : std::vector<Args>(1, value);
}

std::vector<Args> YamlValues::known_entries(const Args& map, std::span<const std::string_view> keys,
                                            std::string_view owner) {
  std::vector<Args> known;
  for (const Args& entry : node_of(map).items) {
    if (std::ranges::find(keys, entry.key()) != keys.end()) {
      if (std::ranges::count(version_2_keys, entry.key()) > 0) {
        context_.need_version_2(key_node_of(entry).place, in_quotes(entry.key()));
      }
      known.push_back(entry);
    } else {
      context_.findings.error(key_node_of(entry).place,
                              std::string{owner} + " has no key " + in_quotes(entry.key()) +
                                  (context_.findings.is_full() ? "" : advice_for_key(entry, keys)));
    }
  }
  return known;
}

std::vector<Args> YamlValues::entries(const Args& value, std::string_view wanted) {
  std::vector<Args> all;
  for (const Args& map : one_or_many(value)) {
    if (map.is_map()) {
      all.insert(all.end(), node_of(map).items.begin(), node_of(map).items.end());
    } else if (!is_nothing(map)) {
      report_mismatch(map, wanted);
    }
  }
  return all;
}

const Args* YamlValues::find(std::span<const Args> entries, std::string_view key) {
  const auto found = std::ranges::find(entries, key, &Args::key);
  return found != entries.end() ? &*found : nullptr;
}

Token YamlValues::key_of(const Args& entry) {
  return {key_node_of(entry).text, key_node_of(entry).place};
}

std::optional<Token> YamlValues::name(const Args& value, std::string_view wanted) {
  const ArgsNode& node = node_of(value);
  if (value.is_text() || !node.text.empty()) return Token{node.text, node.place};
  report_mismatch(value, wanted);
  return std::nullopt;
}

std::vector<Token> YamlValues::names(const Args& value, std::string_view wanted) {
  std::vector<Token> all;
  for (const Args& item : one_or_many(value)) {
    if (auto found = name(item, wanted)) all.push_back(std::move(*found));
  }
  return all;
}

bool YamlValues::flag(const Args& value) {
  const std::optional<bool> parsed = parse_bool(node_of(value).text);
  if (!parsed) report_mismatch(value, "true or false");
  return parsed.value_or(false);
}

}  // namespace sceneflow::detail
