#include "files/scxml/reader.hpp"

#include <deque>
#include <map>

#include "core/names.hpp"
#include "files/common/vocabulary.hpp"
#include "files/scxml/commands.hpp"
#include "files/scxml/data_model.hpp"
#include "files/scxml/outcome_events.hpp"
#include "files/scxml/transitions.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

bool has_data_or_payloads(const Model& model) {
  bool found = !model.variables.empty();
  auto look = [&](const Action& action, EventAtHand /*event*/) {
    found = found || (action.kind == Action::Kind::send &&
                      (action.args || action.expression || !action.parameters.empty()));
  };
  Walk{look}.model(model);
  return found;
}

class ScxmlStateReader {
 public:
  ScxmlStateReader(ReadContext& context, bool is_escaped)
      : context_(context), content_(context, is_escaped), states_(context.model.states) {}

  void read_chart(const XmlElement& root) {
    root.allow({"initial", "name", "version", "datamodel", "binding", "exmode", "flow:version",
                "flow:done-events", "flow:integers"});
    if (const auto name = root.attribute("name")) context_.model.name = content_.name(*name).name;
    // The writer turns this off for a flow from C++ or YAML, which keeps its own rules.
    const bool is_standard = content_.flag(root.attribute("flow:done-events")).value_or(true);
    context_.model.raises_done_events = is_standard;
    context_.model.starts_commands_late = is_standard;
    const bool has_integers = content_.flag(root.attribute("flow:integers")).value_or(false);
    context_.dialect = has_integers ? Dialect::yaml_in_scxml : Dialect::scxml;
    if (!context_.is_sketch) read_variables(root, content_, context_);
    states_[root_state].place = root.place();
    unread_.push_back(root);
    for (StateId id = 0; id < states_.size(); ++id) {
      read_state(id, unread_.front());
      unread_.pop_front();
    }
    resolve_reentries();
    if (is_standard) route_outcome_events(context_, invokes_);
    context_.model.rests_after_start = is_standard && has_data_or_payloads(context_.model);
  }

 private:
  /// What `resolve_reentries` needs of a transition.
  struct PendingReentry {
    StateId source;
    std::size_t index;
    bool is_internal;
  };

  void add_state(StateId parent, const XmlElement& element) {
    const std::optional<Token> given = element.attribute("id");
    const auto generated_name = [&] {
      return Token{std::string{element.name()} + '#' + std::to_string(++unnamed_), element.place()};
    };
    State& state =
        states_[context_.add_state(parent, given ? content_.name(*given) : generated_name())];
    state.final =
        content_.flag(element.attribute("flow:final")).value_or(element.name() == "final");
    if (element.name() == "parallel") state.kind = StateKind::parallel;
    if (element.name() == "history") {
      element.allow({"id", "type"});
      const Token type = element.attribute("type").value_or(Token{"shallow", {}});
      const std::optional<StateKind> kind = value_for(history_names, type.name);
      if (!kind) context_.findings.error(type.place, "a history is 'shallow' or 'deep'");
      state.kind = kind.value_or(StateKind::shallow_history);
    } else {
      element.allow({"id", "initial", "flow:final", "flow:rebuild"});
      state.rebuild = content_.flag(element.attribute("flow:rebuild")).value_or(false);
      if (state.rebuild) context_.need_version_2(element.place(), "'flow:rebuild'");
    }
    unread_.push_back(element);
  }

  void read_state(StateId id, const XmlElement& element) {
    add_initial(states_[id], element.attribute("initial"));
    element.for_each_child([&](const XmlElement& child) {
      const std::string_view kind = child.name();
      if (kind == "state" || kind == "parallel" || kind == "final" || kind == "history") {
        add_state(id, child);
        return;
      }
      read_part(id, element, child);
    });
  }

  void read_part(StateId id, const XmlElement& element, const XmlElement& child) {
    State& state = states_[id];
    const std::string_view kind = child.name();
    if (const std::optional<ActionList> list = value_for(scxml_action_lists, kind)) {
      child.allow({});
      content_.add_actions(child, state.*(*list));
    } else if (kind == "transition") {
      state.is_history() ? read_default(state, child) : add_transition(id, child);
    } else if (kind == "initial") {
      child.allow({});
      child.for_each_child([&](const XmlElement& inner) {
        inner.name() == "transition" ? read_default(state, inner) : child.report_misplaced(inner);
      });
    } else if (kind == "invoke" || kind == "with") {
      add_command(id, child);
    } else if (kind == "defer") {
      if (const auto event = only_attribute(child, "event")) {
        state.defers.push_back(context_.event(*event));
      }
    } else if (kind == "was" && id != root_state) {
      if (auto name = only_attribute(child, "id")) {
        state.former_names.push_back(context_.target(*name).state);
      }
    } else if (kind == "meta" && state.meta.empty()) {
      state.meta = content_.data(child);
    } else if (kind == "exit-via" && id != root_state && !state.exit_via) {
      context_.need_version_2(child.place(), "<flow:exit-via>");
      state.exit_via = read_command(child, ReadContext::Role::brief, content_, context_);
    } else if (kind != "datamodel" &&
               !(context_.is_sketch && (kind == "script" || kind == "donedata"))) {
      element.report_misplaced(child);
    }
  }

  /// The first `<invoke>` is the state's own command, and any other is a `with` command.
  void add_command(StateId id, const XmlElement& element) {
    std::optional<CommandSpec> command =
        read_command(element, ReadContext::Role::run, content_, context_);
    if (!command) return;
    State& state = states_[id];
    if (element.name() == "invoke") {
      // Without an id, the standard has the event begin with the state's.
      const Token unnamed{content_.is_escaped() ? "" : state.name, {}};
      std::string name = element.attribute("id").value_or(unnamed).name;
      if (!state.command && id != root_state) {
        invokes_.first[id] = std::move(name);
        state.command = std::move(command);
        return;
      }
      invokes_.further.push_back({id, state.with.size(), std::move(name)});
    } else if (const auto event = element.attribute("flow:raise")) {
      command->success_event = content_.name(*event).name;
    }
    state.with.push_back(std::move(*command));
  }

  std::optional<Token> only_attribute(const XmlElement& element, std::string_view attribute) {
    element.allow({attribute});
    element.expect_empty();
    const std::optional<Token> found = element.required(attribute);
    return found ? std::optional{content_.name(*found)} : std::nullopt;
  }

  void add_initial(State& state, const std::optional<Token>& list) {
    for (Token& name : content_.names(list)) {
      state.initial.push_back(context_.target(std::move(name)).state);
    }
  }

  /// The transition of an `<initial>` or a `<history>`.
  void read_default(State& state, const XmlElement& transition) {
    transition.allow({"target", "type", "flow:implied"});
    if (!state.initial.empty()) {
      context_.findings.error(transition.place(), "there is already an initial state here");
      return;
    }
    const std::optional<Token> target = transition.required("target");
    const std::optional<Token> implied = transition.attribute("flow:implied");
    content_.add_actions(transition, state.initial_actions);
    const bool is_implied = target && implied && target->name == implied->name;
    if (!is_implied || !state.initial_actions.empty()) add_initial(state, target);
  }

  void add_transition(StateId id, const XmlElement& element) {
    ScxmlTransition read = read_scxml_transition(element, content_, context_);
    std::vector<Transition>& transitions = states_[id].transitions;
    if (may_keep_parallel(id, read.transition)) {
      read.transition.keeps_parallel = !read.reenter.value_or(false);
      if (!read.reenter) {
        context_.findings.warn(
            read.transition.place,
            "SCXML engines differ on a region that goes to itself; this restarts "
            "the regions of " +
                in_quotes(states_[states_[id].parent].name) +
                " and does not leave it. Say flow:reenter=\"true\" to leave it too, or "
                "\"false\" to keep this");
      }
    }
    if (!read.reenter) pending_reentries_.push_back({id, transitions.size(), read.is_internal});
    read.transition.reenter = read.reenter.value_or(false);
    transitions.push_back(std::move(read.transition));
  }

  /// Where a region goes to itself, SCION stays in the `<parallel>` and the W3C's algorithm leaves
  /// it. A chart without variables is of version 1, which always leaves it.
  [[nodiscard]] bool may_keep_parallel(StateId source, const Transition& transition) const {
    return context_.model.raises_done_events && !context_.model.variables.empty() &&
           source != root_state && states_[states_[source].parent].kind == StateKind::parallel &&
           transition.move == Move::to && transition.targets.size() == 1 &&
           transition.targets.front().state.name == states_[source].name;
  }

  void resolve_reentries() {
    const StateIndex index{context_.model};
    for (const auto [source, number, is_internal] : pending_reentries_) {
      Transition& transition = states_[source].transitions[number];
      for (Target& target : transition.targets) target.state.id = index.find(target.state.name);
      transition.reenter = stays_inside(context_.model, source, transition) &&
                           scxml_reenters(states_[source], is_internal);
    }
  }

  ReadContext& context_;
  ScxmlContent content_;
  std::vector<State>& states_;
  Invokes invokes_;
  std::deque<XmlElement> unread_;  // of the states that have been added, in their order
  std::vector<PendingReentry> pending_reentries_;
  std::size_t unnamed_ = 0;
};

}  // namespace

void read_scxml(const std::shared_ptr<const Source>& source, ReadContext& context) {
  XmlFile file{source, context.findings};
  const XmlElement root = file.root();
  const std::optional<Token> version = root.attribute("flow:version");
  context.version_2_mark = "flow:version=\"2\" on <scxml>";
  if (version) context.set_version(*version);
  ScxmlStateReader{context, version.has_value()}.read_chart(root);
}

}  // namespace sceneflow::detail
