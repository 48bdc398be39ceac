#include <algorithm>

#include "core/args_node.hpp"
#include "files/vocabulary.hpp"
#include "files/yaml_keys.hpp"
#include "files/yaml_tree.hpp"
#include "files/yaml_values.hpp"

namespace sceneflow::detail {
namespace {

class YamlStateReader {
 public:
  explicit YamlStateReader(Reading& reading) : reading_(reading), values_(reading) {}

  void read_flow(const Args& flow) {
    // A later version may have other keys, so this comes before any complaint about them.
    if (flow.has("sceneflow")) {
      if (const auto version = values_.name(flow["sceneflow"], "1")) {
        Reading::check_version(*version);
      }
    }
    read_state(root_state, values_.known_entries(flow, flow_keys, "a flow"));
    for (StateId id = 1; id < reading_.model.states.size(); ++id) {
      const Args body = std::move(bodies_[id]);
      if (body.is_map()) {
        read_state(id, values_.known_entries(body, state_keys, "a state"));
      } else if (!body.empty()) {
        values_.complain(body, "a map of the state's keys, such as {run: Play}");
      }
    }
  }

 private:
  void read_state(StateId id, const std::vector<Args>& entries) {
    reading_.model.states[id].command = values_.command_among(entries, Reading::Role::run);
    const Args* shape = nullptr;
    for (const Args& entry : entries) {
      const std::string_view key = entry.key();
      if (key != "states" && key != "regions" && key != "history") {
        read_property(entry, reading_.model.states[id]);
      } else if (shape != nullptr) {
        reading_.findings.error(key_node_of(entry).place,
                                "a state has only one of 'states', 'regions' and 'history'");
      } else {
        shape = &entry;
        key == "history" ? read_history(id, entry) : read_children(id, entry);
      }
    }
  }

  void read_history(StateId id, const Args& entry) {
    const std::optional<StateKind> kind = term_for(history_names, node_of(entry).text);
    if (!kind) values_.complain(entry, "'shallow' or 'deep'");
    reading_.model.states[id].kind = kind.value_or(StateKind::shallow_history);
  }

  void read_children(StateId id, const Args& entry) {
    if (entry.key() == "regions") reading_.model.states[id].kind = StateKind::parallel;
    for (const Args& child : values_.entries(entry, "a map from names to states")) {
      reading_.add_state(id, YamlValues::key_of(child));
      bodies_.push_back(child);
    }
  }

  void read_property(const Args& entry, State& state) {
    const std::string_view key = entry.key();
    if (const std::optional<ActionList> list = term_for(yaml_moments, key)) {
      state.*(*list) = values_.actions(entry);
    } else if (key == "initial" || key == "was") {
      for (Mention& name : values_.names(entry, "a state's name")) {
        auto& list_of_names = key == "was" ? state.former_names : state.initial;
        list_of_names.push_back(reading_.target(std::move(name)).state);
      }
    } else if (key == "with") {
      for (const Args& item : YamlValues::one_or_many(entry)) {
        if (auto command = values_.command(item, Reading::Role::run)) {
          state.with.push_back(std::move(*command));
        }
      }
    } else if (key == "defer") {
      for (const Mention& name : values_.names(entry, "an event's name")) {
        state.defers.push_back(reading_.event(name));
      }
    } else if (key == "final") {
      state.final = values_.flag(entry);
    } else if (key == "meta") {
      state.meta = entry;
    } else if (key == "name") {
      reading_.model.name = values_.name(entry, "a text").value_or(Mention{}).name;
    } else {
      read_yaml_transitions(entry, reading_, state.transitions);
    }
  }

  Reading& reading_;
  YamlValues values_;
  std::vector<Args> bodies_ = std::vector<Args>(1);  // by StateId, until they are read
};

}  // namespace

void read_yaml(const std::shared_ptr<const Source>& source, Reading& reading) {
  const YamlText yaml{source->text(), [&](std::size_t offset) { return place_at(source, offset); }};
  survey_yaml(yaml, reading.allowances);
  const Args flow = parse_yaml_tree(yaml, reading.findings, reading.allowances);
  const Place place = node_of(flow).place.source ? node_of(flow).place : place_at(source, 0);
  if (!flow.is_map()) {
    throw Unreadable{
        place, "a flow file is a map with the key 'states', and this one holds " + describe(flow)};
  }
  reading.model.states[root_state].place = place;
  YamlStateReader{reading}.read_flow(flow);
  explain_yaml_moves(reading);
}

}  // namespace sceneflow::detail
