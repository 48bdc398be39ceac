#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <pugixml.hpp>

#include "files/common/write_context.hpp"
#include "flow/definition.hpp"

namespace sceneflow::detail {

/// An empty value leaves the attribute out.
void put_attribute(pugi::xml_node node, const char* name, const std::string& value);

/// Where SCXML has no such element, or does not allow it, it goes into our namespace.
pugi::xml_node add_element(pugi::xml_node parent, std::string_view name, bool is_standard);

/// An element that holds the data as YAML.
void add_data(pugi::xml_node parent, const char* name, const Args& data);

/// The value of an `event` attribute.
std::string descriptors(std::span<const EventSpec> events);

/// The value of an `expr` attribute, in ECMAScript's spelling where that can say it.
std::string scxml_text(const Expression& expression);

/// Writes what states and transitions are made of: guards, actions, commands and scripts.
class ScxmlContentWriter {
 public:
  ScxmlContentWriter(const Definition& flow, WriteContext& context)
      : flow_(flow), context_(context) {}

  /// As `cond`, and from the first one with args on as `<flow:guard>` elements.
  void put_guards(pugi::xml_node node, std::span<const Guard> guards, const Place& place);
  void add_actions(pugi::xml_node parent, const std::vector<Action>& actions);
  void fill_command(pugi::xml_node node, const CommandSpec& spec, const Place& place);

  /// Once all is written: a `<cancel>` must name the `id` of a `<send>`, or be ours.
  void rename_loose_cancels();

 private:
  std::string condition(std::span<const Guard> guards, const Place& place);
  void add_call(pugi::xml_node parent, const Action& action);
  void add_send(pugi::xml_node parent, const Action& action);
  void put_send_id(pugi::xml_node node, const std::string& id);
  void add_branches(pugi::xml_node node, std::span<const Action::Branch> branches,
                    const Place& place);
  void add_line(pugi::xml_node parent, const Line& line);

  const Definition& flow_;
  WriteContext& context_;
  std::unordered_set<std::string> send_ids_;  // those written as `id`
  std::vector<pugi::xml_node> cancels_;
  std::size_t if_depth_ = 0;
};

}  // namespace sceneflow::detail
