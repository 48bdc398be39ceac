#include "files/scxml/xml_element.hpp"

#include <algorithm>
#include <vector>

#include "core/names.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "files/scxml/names.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::size_t most_attributes = 256;
constexpr std::size_t most_errors = 10'000;

/// The prefix, which may be empty, and the rest.
std::pair<std::string_view, std::string_view> split_prefix(std::string_view name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos) return {{}, name};
  return {name.substr(0, colon), name.substr(colon + 1)};
}

std::string tag(std::string_view name) {
  const std::string quoted = in_quotes(name);
  return '<' + quoted.substr(1, quoted.size() - 2) + '>';
}

bool is_character_data(pugi::xml_node node) {
  return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
}

/// pugixml turns a reference such as &#xD800; into bytes that are not UTF-8.
std::string checked(std::string text, const Place& place) {
  for (std::string_view rest = text; !rest.empty();) {
    if (!take_character(rest)) throw Unreadable{place, "a reference here is to no character"};
  }
  return text;
}

}  // namespace

XmlFile::XmlFile(std::shared_ptr<const Source> source, Findings& findings)
    : source_(std::move(source)), findings_(findings), buffer_(source_->text() + '\n') {
  const pugi::xml_parse_result parsed = document_.load_buffer_inplace(
      buffer_.data(), buffer_.size(),
      pugi::parse_default | pugi::parse_doctype | pugi::parse_fragment, pugi::encoding_utf8);
  if (parsed) return;
  const auto offset = static_cast<std::size_t>(parsed.offset);
  const bool is_curly =
      source_->text().compare(std::min(offset, source_->text().size()), 2, "\xe2\x80") == 0;
  throw Unreadable{
      place_at(source_, offset),
      std::string{"this is not valid XML: "} +
          (is_curly ? "it needs straight quotes, not curly ones" : parsed.description())};
}

XmlElement XmlFile::root() {
  pugi::xml_node found;
  for (const pugi::xml_node node : document_.children()) {
    if (node.type() != pugi::node_doctype) {
      if (!found.empty() || node.type() != pugi::node_element) {
        throw Unreadable{place_of(node), "this stands outside the file's one root element"};
      }
      found = node;
    } else if (std::string_view{node.value()}.find('[') != std::string_view::npos) {
      throw Unreadable{place_of(node),
                       "a DOCTYPE with declarations is not supported; write its entities out"};
    }
  }
  if (found.empty()) throw Unreadable{place_at(source_, 0), "the file has no <scxml> element"};
  XmlElement element{*this, found, nullptr};
  if (element.name() != "scxml" || element.space_ != XmlElement::Space::scxml) {
    throw Unreadable{element.place(), "the root element must be <scxml xmlns=\"" +
                                          std::string{scxml_namespace} + "\">"};
  }
  return element;
}

Place XmlFile::place_of(pugi::xml_node node) const {
  auto offset = static_cast<std::size_t>(node.offset_debug());
  if (node.type() == pugi::node_element) --offset;  // back to the bracket
  return place_at(source_, source_->text().find_first_not_of(" \t\n", offset));
}

Place XmlFile::place_of(pugi::xml_attribute attribute) const { return place_of(attribute.name()); }

Place XmlFile::place_of(const char* in_buffer) const {
  return place_at(source_, static_cast<std::size_t>(in_buffer - buffer_.data()));
}

void XmlFile::stop_after_too_many_errors(pugi::xml_node next) const {
  if (findings_.error_count() <= most_errors) return;
  throw Unreadable{place_of(next), "there are too many errors to read on from here"};
}

XmlElement::XmlElement(XmlFile& file, pugi::xml_node node, std::shared_ptr<const Scope> outer)
    : file_(&file), node_(node), scope_(std::move(outer)) {
  Scope own{{}, scope_};
  std::vector<std::string_view> seen;
  for (const pugi::xml_attribute attribute : node.attributes()) {
    const std::string_view name = seen.emplace_back(attribute.name());
    if (seen.size() > most_attributes) {
      throw Unreadable{place(), "this element is past the limit of 256 attributes"};
    }
    if (std::ranges::count(seen, name) > 1) {
      file.findings_.error(file.place_of(attribute),
                           "the attribute " + in_quotes(name) + " is given twice");
    }
    if (name != "xmlns" && !name.starts_with("xmlns:")) continue;
    const std::string_view uri = attribute.value();
    const Space other = uri == own_namespace ? Space::own : Space::foreign;
    own.prefixes[name.substr(name == "xmlns" ? 5 : 6)] =
        uri == scxml_namespace || uri.empty() ? Space::scxml : other;
  }
  if (!own.prefixes.empty()) scope_ = std::make_shared<const Scope>(std::move(own));
  const auto [prefix, local] = split_prefix(node.name());
  name_ = local;
  space_ = space_of(prefix);
}

XmlElement::Space XmlElement::space_of(std::string_view prefix) const {
  for (const Scope* scope = scope_.get(); scope != nullptr; scope = scope->outer.get()) {
    if (const auto found = scope->prefixes.find(prefix); found != scope->prefixes.end()) {
      return found->second;
    }
  }
  if (prefix.empty()) return Space::scxml;
  if (prefix == "xml" || prefix == "xmlns") return Space::foreign;
  throw Unreadable{place(), "the prefix " + in_quotes(prefix) + " is not declared with xmlns"};
}

std::string XmlElement::name_of(pugi::xml_attribute attribute) const {
  const auto [prefix, local] = split_prefix(attribute.name());
  const Space space = prefix.empty() ? Space::scxml : space_of(prefix);
  if (space == Space::foreign || local == "xmlns") return {};
  return (space == Space::own ? "flow:" : "") + std::string{local};
}

pugi::xml_attribute XmlElement::find_attribute(std::string_view name) const {
  const std::string_view local = split_prefix(name).second;
  for (const pugi::xml_attribute candidate : node_.attributes()) {
    if (std::string_view{candidate.name()}.ends_with(local) && name_of(candidate) == name) {
      return candidate;
    }
  }
  return {};
}

std::optional<Token> XmlElement::attribute(std::string_view name) const {
  const pugi::xml_attribute found = find_attribute(name);
  if (found.empty()) return std::nullopt;
  const Place place = file_->place_of(found);
  return Token{checked(std::string{trimmed(found.value())}, place), place};
}

std::optional<Token> XmlElement::expression(std::string_view name) const {
  std::optional<Token> found = attribute(name);
  if (!found || found->name.empty()) return std::nullopt;
  found->place = file_->place_of(find_attribute(name).value());
  return found;
}

std::optional<Token> XmlElement::required(std::string_view name) const {
  std::optional<Token> found = attribute(name);
  if (found && !found->name.empty()) return found;
  file_->findings_.error(place(), tag(name_) + " needs the attribute " + in_quotes(name));
  return std::nullopt;
}

void XmlElement::allow(std::initializer_list<std::string_view> attributes) const {
  for (const pugi::xml_attribute attribute : node_.attributes()) {
    const std::string name = name_of(attribute);
    if (name.empty() || std::ranges::find(attributes, name) != attributes.end()) continue;
    const bool needs_script = name.ends_with("expr") || name.ends_with("location");
    file_->findings_.error(
        file_->place_of(attribute),
        tag(name_) + " cannot have the attribute " + in_quotes(name) +
            (needs_script ? ", which needs a script engine" : suggestion(name, attributes)));
  }
}

void XmlElement::for_each_child(const std::function<void(const XmlElement&)>& visit) const {
  for (const pugi::xml_node node : node_.children()) {
    file_->stop_after_too_many_errors(node);
    if (node.type() == pugi::node_element) {
      const XmlElement child{*file_, node, scope_};
      child.space_ == Space::foreign ? skip_foreign(child) : visit(child);
    } else if (is_character_data(node) && !trimmed(node.value()).empty()) {
      file_->findings_.error(file_->place_of(node), tag(name_) + " cannot hold text");
    }
  }
}

void XmlElement::for_each_child_named(std::initializer_list<std::string_view> names,
                                      const std::function<void(const XmlElement&)>& visit) const {
  for (const pugi::xml_node node : node_.children()) {
    if (std::ranges::count(names, split_prefix(node.name()).second) == 0) continue;
    file_->stop_after_too_many_errors(node);
    const XmlElement child{*file_, node, scope_};
    if (child.space_ != Space::foreign) visit(child);
  }
}

std::string XmlElement::text() const {
  std::string all;
  for (const pugi::xml_node node : node_.children()) {
    if (is_character_data(node)) all += node.value();
    if (node.type() != pugi::node_element) continue;
    const XmlElement child{*file_, node, scope_};
    child.space_ == Space::foreign ? skip_foreign(child) : report_misplaced(child);
  }
  return checked(std::string{trimmed(all)}, place());
}

void XmlElement::skip_foreign(const XmlElement& child) const {
  // Editors keep their layout in these elements. Qt Creator has its <editorinfo> in any other too.
  const auto holders = {"scxml", "state", "parallel", "final", "history", "initial", "datamodel"};
  const auto behaviour = {"onentry", "onexit", "transition", "invoke", "script"};
  const bool is_layout = std::ranges::find(holders, name_) != holders.end()
                             ? std::ranges::find(behaviour, child.name_) == behaviour.end()
                             : child.name_ == "editorinfo";
  if (is_layout) return;
  file_->findings_.warn(child.place(), tag(child.node_.name()) +
                                           " is from another namespace, and is left out; to call "
                                           "the game, write <script>name</script>");
}

void XmlElement::expect_empty() const {
  for_each_child([this](const XmlElement& child) { report_misplaced(child); });
}

void XmlElement::report_misplaced(const XmlElement& child) const {
  const auto scripted = {"foreach", "content", "donedata", "finalize"};
  const bool needs_script = std::ranges::find(scripted, child.name_) != scripted.end() ||
                            (child.name_ == "script" && name_ == "scxml");
  file_->findings_.error(
      child.place(),
      tag(child.name_) + (needs_script ? " needs a script engine, and Sceneflow has none"
                                       : " cannot stand in " + tag(name_)));
}

}  // namespace sceneflow::detail
