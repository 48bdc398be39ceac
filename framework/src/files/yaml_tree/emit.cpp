#include <algorithm>

#include <yaml-cpp/emitter.h>

#include "core/args_node.hpp"
#include "files/yaml_tree/mistakes.hpp"
#include "files/yaml_tree/tree.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::size_t widest_inline_value = 64;

/// Subtracts the tree's width on one line from `room`. False if it does not fit.
bool fits_in(std::size_t& room, const Args& tree) {
  // An empty value is written `~`, however it was spelled, so a rewritten file keeps its layout.
  const std::size_t text = tree.is_text() ? node_of(tree).text.size() : 0;
  const std::size_t width = tree.key().size() + text + 4;
  if (width > room) return false;
  room -= width;
  return std::ranges::all_of(node_of(tree).items, [&](const Args& item) {
    return item.key() != "states" && item.key() != "regions" && fits_in(room, item);
  });
}

void emit_text(YAML::Emitter& out, const std::string& text) {
  // The emitter quotes too little: it misses `<<`, "---" and some marks inside brackets.
  const bool has_punctuation = text.find_first_of("<>:?#&*!|%@`'\"\\\t") != std::string::npos;
  if (has_punctuation || text.starts_with("--") || text.starts_with("..") || text == "-" ||
      mistake_in_plain_scalar(text)) {
    out << YAML::DoubleQuoted;
  }
  out << text;
}

void emit_value(YAML::Emitter& out, const Args& tree) {
  const ArgsNode& node = node_of(tree);
  if (node.kind == ArgsNode::Kind::nothing) {
    out << YAML::Null;
    return;
  }
  if (tree.is_text()) {
    if (node.quotes == ArgsNode::Quotes::needed) out << YAML::DoubleQuoted;
    emit_text(out, node.text);
    return;
  }
  std::size_t room = widest_inline_value;
  const bool lists_states = tree.key() == "states" || tree.key() == "regions";
  if (tree.empty() || (!lists_states && fits_in(room, tree))) out << YAML::Flow;
  out << (tree.is_map() ? YAML::BeginMap : YAML::BeginSeq);
  for (const Args& item : node.items) {
    if (tree.is_map()) emit_text(out, key_node_of(item).text);
    emit_value(out, item);
  }
  out << (tree.is_map() ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

std::string emit_yaml_tree(const Args& tree) {
  YAML::Emitter out;
  emit_value(out, keyed({}, tree));  // a key that it stood under must not change its layout
  return {out.c_str(), out.size()};
}

}  // namespace sceneflow::detail
