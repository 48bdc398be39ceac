#include "files/yaml/reader.hpp"

#include <algorithm>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "files/common/vocabulary.hpp"
#include "files/yaml/actions.hpp"
#include "files/yaml/commands.hpp"
#include "files/yaml/first_values.hpp"
#include "files/yaml/keys.hpp"
#include "files/yaml/transitions.hpp"
#include "files/yaml/values.hpp"
#include "files/yaml_tree/mistakes.hpp"
#include "files/yaml_tree/tree.hpp"

namespace sceneflow::detail {
namespace {

class YamlStateReader {
 public:
  explicit YamlStateReader(ReadContext& context)
      : context_(context), values_(context), commands_(context) {}

  void read_flow(const Args& flow) {
    // A later version may have other keys, so this comes before any complaint about them.
    if (flow.has("sceneflow")) {
      if (const auto version = values_.name(flow["sceneflow"], "1 or 2")) {
        context_.set_version(*version);
      }
    }
    const std::vector<Args> entries = values_.known_entries(flow, flow_keys, "a flow");
    if (const Args* variables = YamlValues::find(entries, "vars")) read_variables(*variables);
    read_state(root_state, entries);
    for (StateId id = 1; id < context_.model.states.size(); ++id) {
      const Args body = std::move(bodies_[id]);
      if (body.is_map()) {
        read_state(id, values_.known_entries(body, state_keys, "a state"));
      } else if (!body.empty()) {
        values_.report_mismatch(body, "a map of the state's keys, such as {run: Play}");
      }
    }
  }

 private:
  void read_variables(const Args& value) {
    for (const Args& entry : values_.entries(value, "a map from names to first values")) {
      context_.add_variable(YamlValues::key_of(entry)).first = first_value(entry);
    }
  }

  /// After an error it gives a value all the same, so that the variable's uses are checked.
  Value first_value(const Args& entry) {
    const ArgsNode& node = node_of(entry);
    if (!entry.is_text()) {
      values_.report_mismatch(entry, R"(a first value, such as 0, 0.5, false, 2min or "")");
      return Value::of_integer(0);
    }
    const bool is_quoted = node.quotes != ArgsNode::Quotes::none;
    if (auto value = is_quoted ? parse_value(node.text, ValueType::text) : parse_value(node.text)) {
      if (const auto advice = advice_for_lookalike(node.text);
          advice && !is_quoted && value->type == ValueType::text) {
        context_.findings.warn(node.place, in_quotes(node.text) + " makes this a text; " +
                                               std::string{*advice} + ", or put quotes around it");
      }
      return std::move(*value);
    }
    const bool is_long = node.text.size() > longest_text;
    context_.findings.error(
        node.place, is_long ? "this text is past the limit of 65,536 bytes"
                            : in_quotes(node.text) +
                                  " is too large for an integer; put quotes around it for a text");
    return is_long ? Value::of_text({}) : Value::of_integer(0);
  }

  void read_state(StateId id, const std::vector<Args>& entries) {
    context_.model.states[id].command = commands_.command_among(entries, ReadContext::Role::run);
    const Args* shape = nullptr;
    for (const Args& entry : entries) {
      const std::string_view key = entry.key();
      if (key != "states" && key != "regions" && key != "history") {
        read_property(entry, context_.model.states[id]);
      } else if (shape != nullptr) {
        context_.findings.error(key_node_of(entry).place,
                                "a state has only one of 'states', 'regions' and 'history'");
      } else {
        shape = &entry;
        key == "history" ? read_history(id, entry) : read_children(id, entry);
      }
    }
  }

  void read_history(StateId id, const Args& entry) {
    const std::optional<StateKind> kind = value_for(history_names, node_of(entry).text);
    if (!kind) values_.report_mismatch(entry, "'shallow' or 'deep'");
    context_.model.states[id].kind = kind.value_or(StateKind::shallow_history);
  }

  void read_children(StateId id, const Args& entry) {
    if (entry.key() == "regions") context_.model.states[id].kind = StateKind::parallel;
    for (const Args& child : values_.entries(entry, "a map from names to states")) {
      context_.add_state(id, YamlValues::key_of(child));
      bodies_.push_back(child);
    }
  }

  void read_property(const Args& entry, State& state) {
    const std::string_view key = entry.key();
    if (const std::optional<ActionList> list = value_for(yaml_action_lists, key)) {
      state.*(*list) = YamlActions{context_}.actions(entry);
    } else if (key == "initial" || key == "was") {
      for (Token& name : values_.names(entry, "a state's name")) {
        auto& list_of_names = key == "was" ? state.former_names : state.initial;
        list_of_names.push_back(context_.target(std::move(name)).state);
      }
    } else if (key == "with") {
      for (const Args& item : YamlValues::one_or_many(entry)) {
        if (auto command = commands_.command(item, ReadContext::Role::run)) {
          state.with.push_back(std::move(*command));
        }
      }
    } else if (key == "defer") {
      for (const Token& name : values_.names(entry, "an event's name")) {
        state.defers.push_back(context_.event(name));
      }
    } else if (key == "final") {
      state.final = values_.flag(entry);
    } else if (key == "exit_via") {
      state.exit_via = commands_.command(entry, ReadContext::Role::brief);
    } else if (key == "rebuild") {
      state.rebuild = values_.flag(entry);
    } else if (key == "meta") {
      state.meta = entry;
    } else if (key == "name") {
      context_.model.name = values_.name(entry, "a text").value_or(Token{}).name;
    } else {
      read_yaml_transitions(entry, context_, state.transitions);
    }
  }

  ReadContext& context_;
  YamlValues values_;
  YamlCommands commands_;
  std::vector<Args> bodies_ = std::vector<Args>(1);  // by StateId, until they are read
};

}  // namespace

void read_yaml(const std::shared_ptr<const Source>& source, ReadContext& context) {
  const YamlText yaml{source->text(), [&](std::size_t offset) { return place_at(source, offset); }};
  scan_yaml_limits(yaml, context.budgets);
  const Args flow = parse_yaml_tree(yaml, context.findings, context.budgets);
  const Place place = node_of(flow).place.source ? node_of(flow).place : place_at(source, 0);
  if (!flow.is_map()) {
    throw Unreadable{
        place, "a flow file is a map with the key 'states', and this one holds " + describe(flow)};
  }
  context.model.states[root_state].place = place;
  YamlStateReader{context}.read_flow(flow);
  explain_yaml_moves(context);
  if (context.is_version_2()) warn_of_cut_texts(flow, context.findings);
}

}  // namespace sceneflow::detail
