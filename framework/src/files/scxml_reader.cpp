#include <algorithm>
#include <deque>

#include "files/scxml_transitions.hpp"
#include "files/vocabulary.hpp"

namespace sceneflow::detail {
namespace {

class ScxmlStateReader {
 public:
  ScxmlStateReader(Reading& reading, bool is_escaped)
      : reading_(reading), content_(reading, is_escaped), states_(reading.model.states) {}

  void read_chart(const XmlElement& root) {
    root.allow(
        {"initial", "name", "version", "datamodel", "binding", "flow:version", "flow:done-events"});
    if (const auto name = root.attribute("name")) reading_.model.name = content_.name(*name).name;
    reading_.model.raises_done_events =
        content_.flag(root.attribute("flow:done-events")).value_or(true);
    states_[root_state].place = root.place();
    unread_.push_back(root);
    for (StateId id = 0; id < states_.size(); ++id) {
      read_state(id, unread_.front());
      unread_.pop_front();
    }
    settle_reentries();
  }

 private:
  /// What `settle_reentries` needs of a transition.
  struct Unsettled {
    StateId source;
    std::size_t index;
    bool is_internal;
  };

  void add_state(StateId parent, const XmlElement& element) {
    const std::optional<Mention> given = element.attribute("id");
    const auto made_up = [&] {
      return Mention{std::string{element.name()} + '#' + std::to_string(++unnamed_),
                     element.place()};
    };
    State& state = states_[reading_.add_state(parent, given ? content_.name(*given) : made_up())];
    state.final = element.name() == "final";
    if (element.name() == "parallel") state.kind = StateKind::parallel;
    if (element.name() == "history") {
      element.allow({"id", "type"});
      const Mention type = element.attribute("type").value_or(Mention{"shallow", {}});
      const std::optional<StateKind> kind = term_for(history_names, type.name);
      if (!kind) reading_.findings.error(type.place, "a history is 'shallow' or 'deep'");
      state.kind = kind.value_or(StateKind::shallow_history);
    } else {
      element.allow({"id", "initial"});
    }
    unread_.push_back(element);
  }

  void read_state(StateId id, const XmlElement& element) {
    add_initial(states_[id], element.attribute("initial"));
    std::string command_id;
    element.for_each_child([&](const XmlElement& child) {
      const std::string_view kind = child.name();
      if (kind == "state" || kind == "parallel" || kind == "final" || kind == "history") {
        add_state(id, child);
        return;
      }
      if (kind == "invoke" && !states_[id].command) {
        command_id = child.attribute("id").value_or(Mention{}).name;
      }
      read_part(id, element, child);
    });
    if (reading_.model.raises_done_events) route_done_invoke(states_[id], command_id);
  }

  void read_part(StateId id, const XmlElement& element, const XmlElement& child) {
    State& state = states_[id];
    const std::string_view kind = child.name();
    if (const std::optional<ActionList> list = term_for(scxml_moments, kind)) {
      child.allow({});
      content_.add_actions(child, state.*(*list));
    } else if (kind == "transition") {
      state.is_history() ? read_default(state, child) : add_transition(id, child);
    } else if (kind == "initial") {
      child.allow({});
      child.for_each_child([&](const XmlElement& inner) {
        inner.name() == "transition" ? read_default(state, inner) : child.refuse_child(inner);
      });
    } else if (kind == "invoke" || kind == "with") {
      std::optional<CommandSpec> command = content_.command(child, Reading::Role::run);
      if (kind == "invoke" && !state.command && id != root_state) {
        state.command = std::move(command);
      } else if (command) {
        state.with.push_back(std::move(*command));
      }
    } else if (kind == "defer") {
      if (const auto event = lone_name(child, "event")) {
        state.defers.push_back(reading_.event(*event));
      }
    } else if (kind == "was" && id != root_state) {
      if (auto name = lone_name(child, "id")) {
        state.former_names.push_back(reading_.target(*name).state);
      }
    } else if (kind == "meta" && state.meta.empty()) {
      state.meta = content_.data(child);
    } else if (kind == "datamodel") {
      child.expect_empty();
    } else {
      element.refuse_child(child);
    }
  }

  std::optional<Mention> lone_name(const XmlElement& element, std::string_view attribute) {
    element.allow({attribute});
    element.expect_empty();
    const std::optional<Mention> found = element.required(attribute);
    return found ? std::optional{content_.name(*found)} : std::nullopt;
  }

  void add_initial(State& state, const std::optional<Mention>& list) {
    for (Mention& name : content_.names(list)) {
      state.initial.push_back(reading_.target(std::move(name)).state);
    }
  }

  /// The transition of an `<initial>` or a `<history>`.
  void read_default(State& state, const XmlElement& transition) {
    transition.allow({"target", "type"});
    if (!state.initial.empty()) {
      reading_.findings.error(transition.place(), "there is already an initial state here");
      return;
    }
    add_initial(state, transition.required("target"));
    content_.add_actions(transition, state.initial_actions);
  }

  void add_transition(StateId id, const XmlElement& element) {
    ScxmlTransition read = read_scxml_transition(element, content_, reading_);
    std::vector<Transition>& transitions = states_[id].transitions;
    if (!read.reenter) unsettled_.push_back({id, transitions.size(), read.is_internal});
    read.transition.reenter = read.reenter.value_or(false);
    transitions.push_back(std::move(read.transition));
  }

  /// SCXML says with an event what we call the success of a state's command.
  void route_done_invoke(State& state, const std::string& command_id) {
    const auto is_done_invoke = [](const EventSpec& event) {
      return event.name == "done.invoke" || event.name.starts_with("done.invoke.");
    };
    for (Transition& transition : state.transitions) {
      if (std::ranges::none_of(transition.events, is_done_invoke)) continue;
      const std::string& name = transition.events.front().name;
      if (state.command && transition.events.size() == 1 &&
          (name == "done.invoke" || name == "done.invoke." + command_id)) {
        transition.trigger = Trigger::success;
        transition.events.clear();
      } else {
        reading_.findings.warn(
            transition.place,
            "done.invoke is not raised here: it works only as a transition's one "
            "event, for the first <invoke> of the same state");
      }
    }
  }

  void settle_reentries() {
    const StateIndex index{reading_.model};
    for (const auto [source, number, is_internal] : unsettled_) {
      Transition& transition = states_[source].transitions[number];
      for (Target& target : transition.targets) target.state.id = index.find(target.state.name);
      transition.reenter = stays_inside(reading_.model, source, transition) &&
                           scxml_reenters(states_[source], is_internal);
    }
  }

  Reading& reading_;
  ScxmlContent content_;
  std::vector<State>& states_;
  std::deque<XmlElement> unread_;  // of the states that have been added, in their order
  std::vector<Unsettled> unsettled_;
  std::size_t unnamed_ = 0;
};

}  // namespace

void read_scxml(const std::shared_ptr<const Source>& source, Reading& reading) {
  XmlFile file{source, reading.findings};
  const XmlElement root = file.root();
  const std::optional<Mention> version = root.attribute("flow:version");
  if (version) Reading::check_version(*version);
  ScxmlStateReader{reading, version.has_value()}.read_chart(root);
}

}  // namespace sceneflow::detail
