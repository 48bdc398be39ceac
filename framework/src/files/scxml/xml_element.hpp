#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <pugixml.hpp>

#include "files/common/read_context.hpp"

// Adds what pugixml lacks: places, namespaces, and the checks of well-formed XML.

namespace sceneflow::detail {

class XmlElement;

class XmlFile {
 public:
  /// Throws `Unreadable` unless the text is well formed.
  XmlFile(std::shared_ptr<const Source> source, Findings& findings);

  /// Throws `Unreadable` unless there is just one, and that is `<scxml>`.
  XmlElement root();

 private:
  friend class XmlElement;

  [[nodiscard]] Place place_of(pugi::xml_node node) const;
  [[nodiscard]] Place place_of(pugi::xml_attribute attribute) const;
  [[nodiscard]] Place place_of(const char* in_buffer) const;
  void stop_after_too_many_errors(pugi::xml_node next) const;

  std::shared_ptr<const Source> source_;
  Findings& findings_;
  std::string buffer_;  // parsed in place, so that an address gives an offset
  pugi::xml_document document_;
};

/// An element of SCXML's namespace or of ours. Those of any other, and their attributes, are
/// skipped. Our attributes are asked for as "flow:name", whichever prefix the file gives them.
class XmlElement {
 public:
  [[nodiscard]] std::string_view name() const noexcept { return name_; }
  [[nodiscard]] Place place() const { return file_->place_of(node_); }

  [[nodiscard]] std::optional<Token> attribute(std::string_view name) const;

  /// The same with the place of its value, and nothing if that is empty.
  [[nodiscard]] std::optional<Token> expression(std::string_view name) const;

  /// Reports an error if the attribute is missing.
  [[nodiscard]] std::optional<Token> required(std::string_view name) const;

  /// Reports an error for each other attribute.
  void allow(std::initializer_list<std::string_view> attributes) const;

  /// Reports an error for text between the children.
  void for_each_child(const std::function<void(const XmlElement&)>& visit) const;

  /// Says nothing of the other children, which are left to `for_each_child`.
  void for_each_child_named(std::initializer_list<std::string_view> names,
                            const std::function<void(const XmlElement&)>& visit) const;

  /// The text inside, without the white space around it. Reports an error for each child.
  [[nodiscard]] std::string text() const;

  /// Reports an error for whatever is inside.
  void expect_empty() const;

  /// Reports that `child` is not allowed in this element.
  void report_misplaced(const XmlElement& child) const;

 private:
  friend class XmlFile;

  enum class Space : unsigned char { scxml, own, foreign };

  struct Scope {
    std::map<std::string_view, Space> prefixes;
    std::shared_ptr<const Scope> outer;
  };

  XmlElement(XmlFile& file, pugi::xml_node node, std::shared_ptr<const Scope> outer);

  /// Warns of a child from another namespace, unless it is an editor's layout.
  void skip_foreign(const XmlElement& child) const;

  [[nodiscard]] Space space_of(std::string_view prefix) const;

  [[nodiscard]] pugi::xml_attribute find_attribute(std::string_view name) const;

  /// Empty for an attribute of another namespace.
  [[nodiscard]] std::string name_of(pugi::xml_attribute attribute) const;

  XmlFile* file_;
  pugi::xml_node node_;
  std::shared_ptr<const Scope> scope_;
  std::string_view name_;
  Space space_ = Space::scxml;
};

}  // namespace sceneflow::detail
