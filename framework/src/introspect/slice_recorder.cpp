#include "introspect/slice_recorder.hpp"

#include <algorithm>

#include "command/command_node.hpp"
#include "core/event_data.hpp"
#include "flow/phrases.hpp"
#include "introspect/trace_text.hpp"
#include "machine/state_node.hpp"

namespace sceneflow::detail {

SliceRecorder::SliceRecorder(const MachineRef& recorded, std::size_t most_entries)
    : Probe(recorded, Interest::all & ~Interest::actions),
      log_(most_entries),
      flow_name_(running_definition(chart().outermost()).model.name),
      marks_(log_.take_track("events")) {
  const Chart& outermost = chart().outermost();
  if (outermost.running()) begin_running(outermost, outermost.root);
}

void SliceRecorder::begin_running(const Chart& flow, const Activation& state) {
  if (state.left) return;
  if (state.parent != nullptr) on_state(flow, *state.compiled, Moment::enter);
  if (state.node != nullptr) begin_running(*state.node);
  std::vector<const Activation*> children;
  for (const Activation* child = state.child; child != nullptr; child = child->next) {
    children.push_back(child);
  }
  if (!state.has_regions()) std::ranges::reverse(children);  // a stack from its bottom
  for (const Activation* child : children) begin_running(flow, *child);
}

void SliceRecorder::begin_running(const Node& node) {
  if (node.life() >= Life::stopping_children) return;
  if (node.is_command() && !node.as_command().hidden()) on_command_started(node.as_command());
  if (const auto* inner = static_cast<const Chart*>(node.inner_host()); inner && inner->running()) {
    begin_running(*inner, inner->root);
  }
  node.for_each_child([this](const Node& child) { begin_running(child); });
}

/// A reload may have renamed the state since it was entered.
SliceRecorder::Key SliceRecorder::key_of(const Chart& flow, const CompiledState& state) const {
  if (state.parent == nullptr) return {owner_of(flow), {}};
  Key key{&flow, state.name};
  for (const Reference& former : state.model->former_names) {
    if (!tracks_.contains(key) && tracks_.contains({&flow, former.name})) key.second = former.name;
  }
  return key;
}

void SliceRecorder::on_state(const Chart& flow, const CompiledState& state, Moment moment) {
  if (moment == Moment::exit) return end(key_of(flow, state));
  if (moment != Moment::enter) return mark(flow, "suspension", describe_moment(moment, state.name));
  const CompiledState& parent = *state.parent;
  Slice slice{{&flow, std::string{state.name}}, "state", std::string{state.name}};
  if (parent.shape == CompiledState::Shape::parallel) {
    return begin(std::move(slice), {}, state.name);
  }
  begin(std::move(slice), key_of(flow, parent), parent.parent != nullptr ? parent.name : "states");
}

void SliceRecorder::on_command_started(const CommandNode& command) {
  const Node* above = command.parent();
  while (above->is_command() && above->as_command().hidden()) above = above->parent();
  Key owner{above->is_command() ? &above->as_command() : nullptr, {}};
  // The room in a state is for its children, or else for its own command.
  if (is_own_command(command) && state_of(command).shape == CompiledState::Shape::leaf) {
    owner = key_of(flow_of(command), state_of(command));
  }
  begin({{&command, {}}, "command", std::string{command.name()}}, owner, command.name());
}

void SliceRecorder::on_command_stopped(const CommandNode& command) {
  end({&command, {}}, {{"status", std::string{to_string(command.status())}}});
  if (command.status() != RunStatus::faulted) return;
  mark(flow_of(command), "fault", "fault of " + std::string{command.name()},
       {{"reason", command.outcome().reason()}});
}

void SliceRecorder::on_delivered(const Chart& flow, const Event& event, Delivery how) {
  // An inner flow is offered every event, and most are not meant for it.
  if (how == Delivery::ignored && flow.is_inner && !flow.is_spawned()) return;
  Facts facts{{"delivery", delivery_word(how)}};
  if (const auto payload = text_form_of(event)) facts.emplace_back("payload", shortened(*payload));
  mark(flow, "event", std::string{event.name()}, std::move(facts));
}

void SliceRecorder::before_transition(const Chart& flow, const Plan& plan, const Cause& cause) {
  if (cause.outcome() == nullptr || cause.outcome()->ok()) return;
  mark(flow, "fault", "fault routed from " + std::string{plan.from->name},
       {{"reason", cause.outcome()->reason()}});
}

void SliceRecorder::on_skip(const CommandNode& command, bool /*from_outside*/) {
  mark(flow_of(command), "skip", "skip " + std::string{name_of(command)});
}

void SliceRecorder::on_paused(bool paused) {
  mark(chart().outermost(), "pause", paused ? "pause" : "resume");
}

void SliceRecorder::on_finished(const Chart& flow) {
  // A state that reloads have renamed more than once has left under a name that is not known here.
  for (auto left = tracks_.lower_bound({&flow, {}});
       left != tracks_.end() && left->first.first == &flow;
       left = tracks_.lower_bound({&flow, {}})) {
    end(Key{left->first});
  }
  if (flow.is_inner || flow.status() != RunStatus::faulted) return;
  mark(flow, "fault", "fault of the flow", {{"reason", flow.outcome()->reason()}});
}

void SliceRecorder::begin(Slice slice, const Key& owner, std::string_view label) {
  if (tracks_.contains(slice.key)) return;  // it was starting when the recording began
  const auto around = tracks_.find(owner);
  const bool has_room = around != tracks_.end() && stacks_[around->second].back().key == owner;
  const Track track = has_room ? around->second : log_.take_track(label);
  std::vector<Slice>& stack = stacks_[track];
  stack.reserve(stack.size() + 1);
  const auto listed = tracks_.emplace(slice.key, track).first;
  Rollback unlist{[&] { tracks_.erase(listed); }};
  log_.add({SliceLog::Phase::begin, track, loop().now(), slice.category, slice.name});
  unlist.dismiss();
  stack.push_back(std::move(slice));
}

/// What lies in the slice ends with it, as a command does that has destroyed its own machine.
void SliceRecorder::end(const Key& key, const Facts& facts) {
  const auto found = tracks_.find(key);
  if (found == tracks_.end()) return;
  const Track track = found->second;
  std::vector<Slice>& stack = stacks_[track];
  for (bool is_it = false; !is_it; stack.pop_back()) {
    const Slice& slice = stack.back();
    is_it = slice.key == key;
    log_.add({SliceLog::Phase::end, track, loop().now(), slice.category, slice.name,
              is_it ? facts : Facts{}});
    tracks_.erase(slice.key);
  }
  if (stack.empty()) log_.give_back(track);
}

/// An inner flow's marks lie on the track of the command that runs it.
void SliceRecorder::mark(const Chart& flow, const char* category, std::string name, Facts facts) {
  const auto owner = tracks_.find({owner_of(flow), {}});
  log_.add({SliceLog::Phase::mark, owner != tracks_.end() ? owner->second : marks_, loop().now(),
            category, std::move(name), std::move(facts)});
}

}  // namespace sceneflow::detail
