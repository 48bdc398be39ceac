#include "files/yaml_tree/mistakes.hpp"

#include <algorithm>
#include <array>

#include "core/args_node.hpp"
#include "core/names.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

constexpr std::array<std::string_view, 5> curly_quotes{
    "\xe2\x80\x98", "\xe2\x80\x99", "\xe2\x80\x9c", "\xe2\x80\x9d", "\xe2\x80\x9e"};
constexpr std::array<std::string_view, 2> odd_spaces{"\xc2\xa0", "\xe3\x80\x80"};

constexpr const char* curly_quote_advice =
    "YAML does not know curly quotes; type straight ones (\"). To keep curly ones in the text, put "
    "straight ones around it";
constexpr const char* odd_space_advice =
    "this is a no-break or wide space, which YAML takes for a letter; type an ordinary space";

std::size_t start_of_line(std::string_view text, std::size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

std::optional<Unreadable> mistake_in_line(const YamlText& yaml, std::size_t start) {
  const std::string_view line = yaml.text.substr(start, yaml.text.find('\n', start) - start);
  const std::size_t content = line.find_first_not_of(" \t");
  if (content == nowhere || line[content] == '#') return std::nullopt;
  if (line.substr(content).starts_with("```")) {
    return Unreadable{yaml.locate(start + content), "this is a Markdown fence; delete the line"};
  }
  if (const std::size_t tab = line.find('\t'); tab < content) {
    return Unreadable{yaml.locate(start + tab), "YAML is indented with spaces, and this is a tab"};
  }
  for (const std::string_view space : odd_spaces) {
    if (const std::size_t at = line.find(space); at != nowhere) {
      return Unreadable{yaml.locate(start + at), odd_space_advice};
    }
  }
  for (const std::string_view quote : curly_quotes) {
    const std::size_t at = line.find(quote);
    if (at != nowhere && (at == 0 || line[at - 1] == ' ')) {
      return Unreadable{yaml.locate(start + at), curly_quote_advice};
    }
  }
  return std::nullopt;
}

/// The first quote before `end` that begins a value and is not closed on its line.
std::size_t find_open_quote(std::string_view text, std::size_t end) {
  char before = '\n';
  for (std::size_t i = 0; i < end; ++i) {
    if (text[i] == '#' && (i == 0 || text[i - 1] == ' ' || text[i - 1] == '\n')) {
      i = std::min(text.find('\n', i), end) - 1;
    } else if ((text[i] == '"' || text[i] == '\'') &&
               std::string_view{"\n:-[{,"}.find(before) != nowhere) {
      const std::size_t length = quoted_length(text.substr(i));
      if (length == nowhere || text.substr(i, length).find('\n') != nowhere) return i;
      i += length - 1;
    }
    if (text[i] != ' ') before = text[i];
  }
  return nowhere;
}

const char* advice_for(std::string_view message) {
  if (message.find("flow") != nowhere) return "; look for a missing comma or bracket";
  if (message.find("alias") != nowhere || message.find("anchor") != nowhere) {
    return "; a text that begins with * or & needs quotes";
  }
  if (message.find("escape") != nowhere || message.find("hex") != nowhere) {
    return "; inside double quotes, write a backslash twice";
  }
  return "; check the indentation, and put quotes around a text that contains ': '";
}

/// Whether the key stands alone, as `b` does in `{a: 1, b}`.
bool lacks_colon(const Args& entry) {
  const ArgsNode& key = key_node_of(entry);
  if (node_of(entry).kind != ArgsNode::Kind::nothing || key.quotes != ArgsNode::Quotes::none) {
    return false;
  }
  const std::string_view line = key.place.source->line(key.place.line);
  const std::size_t end = static_cast<std::size_t>(key.place.column) - 1 + key.text.size();
  const std::size_t next = line.find_first_not_of(" \t", end);
  return next == nowhere || line[next] != ':';
}

}  // namespace

void warn_of_cut_texts(const Args& tree, Findings& findings) {
  const Args* before = nullptr;
  for (const Args& item : node_of(tree).items) {
    if (tree.is_map() && before != nullptr && before->is_text() &&
        node_of(*before).quotes == ArgsNode::Quotes::none && lacks_colon(item)) {
      findings.warn(key_node_of(item).place,
                    "inside { } a comma ends a text, so " + in_quotes(item.key()) +
                        " is a key without a value; put double quotes around all of the text");
    }
    warn_of_cut_texts(item, findings);
    before = &item;
  }
}

std::optional<std::string> mistake_in_plain_scalar(std::string_view scalar) {
  for (const std::string_view quote : curly_quotes) {
    if (scalar.starts_with(quote)) return curly_quote_advice;
  }
  for (const std::string_view space : odd_spaces) {
    const std::size_t at = scalar.find(space);
    if (at == 0 || (at != nowhere && (scalar[at - 1] == ':' || scalar.ends_with(space)))) {
      return odd_space_advice;
    }
  }
  return std::nullopt;
}

std::size_t quoted_length(std::string_view text) {
  const char quote = text.front();
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (quote == '"' ? text[i] == '\\' : text.substr(i).starts_with("''")) {
      ++i;
    } else if (text[i] == quote) {
      return i + 1;
    }
  }
  return nowhere;
}

bool opens_unclosed_quote(std::string_view text) {
  while (text.starts_with('&') || text.starts_with('!')) {  // an anchor or tag comes first
    text.remove_prefix(
        std::min(text.find_first_not_of(" \n", text.find_first_of(" \n")), text.size()));
  }
  return (text.starts_with('"') || text.starts_with('\'')) && quoted_length(text) == nowhere;
}

Unreadable explain_syntax_error(const YamlText& yaml, std::size_t offset,
                                const std::string& message) {
  offset = std::min(offset, yaml.text.size());
  const std::size_t line = start_of_line(yaml.text, offset);
  for (const std::size_t start : {start_of_line(yaml.text, line == 0 ? 0 : line - 1), line}) {
    if (auto mistake = mistake_in_line(yaml, start)) return *mistake;
  }
  std::string text = "this is not valid YAML: " + message;
  if (const std::size_t quote = find_open_quote(yaml.text, offset); quote != nowhere) {
    text += "; is the quote on line " + std::to_string(yaml.locate(quote).line) + " never closed?";
  } else if (yaml.text.substr(offset).starts_with('?')) {
    text += "; inside { } or [ ], a text with a ? needs double quotes around it";
  } else {
    text += advice_for(message);
  }
  return {yaml.locate(offset), text};
}

}  // namespace sceneflow::detail
