#pragma once

#include <optional>
#include <vector>

#include "files/common/read_context.hpp"
#include "files/scxml/xml_element.hpp"

namespace sceneflow::detail {

/// Reads what SCXML's states and transitions are made of: names, values and actions.
class ScxmlContent {
 public:
  /// Only a file that our writer made has escapes in its names.
  ScxmlContent(ReadContext& context, bool is_escaped)
      : context_(context), is_escaped_(is_escaped) {}

  [[nodiscard]] bool is_escaped() const noexcept { return is_escaped_; }
  [[nodiscard]] Token name(Token token) const;

  /// The names in an attribute that lists them.
  std::vector<Token> names(const std::optional<Token>& list);

  std::optional<bool> flag(const std::optional<Token>& attribute);

  /// Also takes SCXML's units `m` and `d`, and any letter case.
  Duration duration(const Token& text);

  /// Adds the action that `element` is, or refuses it as a child of `parent`.
  void add_action(const XmlElement& parent, const XmlElement& element,
                  std::vector<Action>& actions);
  void add_actions(const XmlElement& block, std::vector<Action>& actions);

  /// The YAML inside a `<flow:meta>`.
  Args data(const XmlElement& element);

  /// The YAML inside a `<flow:args>`.
  Args args(const XmlElement& element);

  /// The same of the one `<flow:args>` that may stand in `parent`, and nothing else may.
  std::optional<Args> only_args(const XmlElement& parent);

 private:
  std::optional<Action> script(const XmlElement& element);
  Action log(const XmlElement& element);
  Action send(const XmlElement& element);
  void read_destination(const XmlElement& element, Action& send);
  Action choice(const XmlElement& element);

  ReadContext& context_;
  bool is_escaped_;
  std::size_t if_depth_ = 0;
};

}  // namespace sceneflow::detail
