#include <sceneflow/detail/draft.hpp>
#include <sceneflow/detail/make_command.hpp>

#include "flow/definition.hpp"

namespace sceneflow::detail {

class Draft {
 public:
  Place place(std::source_location where) {
    if (!source_ || source_->path() != where.file_name()) {
      source_ = std::make_shared<const Source>(where.file_name());
    }
    return {source_, static_cast<int>(where.line()), static_cast<int>(where.column())};
  }

  Reference reference(const Name& name) { return {std::string{name.text}, place(name.where)}; }

  Model model;
  Findings findings;

 private:
  std::shared_ptr<const Source> source_;
};

namespace {

State& state_of(const StateDraft& state) { return state.draft->model.states[state.id]; }

Transition& transition_of(const TransitionDraft& transition) {
  return state_of(transition.source).transitions[transition.index];
}

Action calling(Callback&& callback, const Place& place) {
  Action action;
  action.callback = std::move(callback);
  action.place = place;
  return action;
}

}  // namespace

CommandSpec plain_command(const CommandType& type,
                          Constructed (*construct)(void*, const CommandSpec&)) {
  CommandSpec spec;
  spec.name = type.id.short_name();
  spec.type = &type;
  spec.construct = construct;
  return spec;
}

void DraftDeleter::operator()(Draft* draft) const noexcept { delete draft; }

OwnedDraft make_draft(std::string_view name, std::source_location where) {
  OwnedDraft draft{new Draft};
  draft->model.name = name;
  draft->model.states[root_state].place = draft->place(where);
  return draft;
}

void add_variable(Draft& draft, const Name& name, Value&& first) {
  draft.model.variables.push_back(
      {std::string{name.text}, draft.place(name.where), std::move(first)});
}

Result<SharedDefinition> build_draft(const Draft& draft, const TypeId& controller) {
  Model model = draft.model;
  model.controller = &controller;
  return compile(std::move(model), draft.findings);
}

StateDraft StateDraft::add_state(const Name& name, StateKind kind) const {
  State& state = draft->model.states.emplace_back();
  state.name = name.text;
  state.place = draft->place(name.where);
  state.parent = id;
  state.kind = kind;
  return {draft, static_cast<StateId>(draft->model.states.size() - 1)};
}

TransitionDraft StateDraft::add_transition(Trigger trigger, std::source_location where,
                                           EventPattern event, Duration delay) const {
  std::vector<Transition>& transitions = state_of(*this).transitions;
  Transition& transition = transitions.emplace_back();
  transition.trigger = trigger;
  transition.delay = delay;
  transition.place = draft->place(where);
  if (trigger == Trigger::event) transition.events.push_back({std::string{event.name}, event.kind});
  return {*this, static_cast<std::uint32_t>(transitions.size() - 1)};
}

void StateDraft::set_command(CommandSpec&& command) const {
  state_of(*this).command = std::move(command);
}

void StateDraft::add_with(CommandSpec&& command) const {
  state_of(*this).with.push_back(std::move(command));
}

void StateDraft::set_exit_via(CommandSpec&& command) const {
  State& state = state_of(*this);
  if (state.exit_via) draft->findings.error(state.place, "a state has one exit_via");
  state.exit_via = std::move(command);
}

void StateDraft::add_action(Moment moment, Callback&& action) const {
  State& state = state_of(*this);
  const std::array lists{&state.on_enter, &state.on_exit, &state.on_suspend, &state.on_resume};
  lists[static_cast<std::size_t>(moment)]->push_back(calling(std::move(action), state.place));
}

void StateDraft::add_defer(EventPattern event) const {
  state_of(*this).defers.push_back({std::string{event.name}, event.kind});
}

void StateDraft::add_former_name(const Name& name) const {
  state_of(*this).former_names.push_back(draft->reference(name));
}

void StateDraft::set_initial(const Name& name) const {
  state_of(*this).initial.push_back(draft->reference(name));
}

void StateDraft::set_final() const { state_of(*this).final = true; }
void StateDraft::set_rebuild() const { state_of(*this).rebuild = true; }
void StateDraft::set_meta(Args&& meta) const { state_of(*this).meta = std::move(meta); }

void TransitionDraft::add_guard(Callback&& guard) const {
  transition_of(*this).guards.emplace_back().callback = std::move(guard);
}

void TransitionDraft::add_state_guard(const Name& state, bool negated) const {
  Guard& guard = transition_of(*this).guards.emplace_back();
  guard.kind = Guard::Kind::in_state;
  guard.negated = negated;
  guard.state = source.draft->reference(state);
}

void TransitionDraft::add_action(Callback&& action) const {
  Transition& transition = transition_of(*this);
  transition.actions.push_back(calling(std::move(action), transition.place));
}

void TransitionDraft::set_via(CommandSpec&& command) const {
  Transition& transition = transition_of(*this);
  if (transition.via) source.draft->findings.error(transition.place, "a transition has one via");
  transition.via = std::move(command);
}

void TransitionDraft::set_overlap(CommandSpec&& command) const {
  Transition& transition = transition_of(*this);
  if (transition.overlap) {
    source.draft->findings.error(transition.place, "a transition has one overlap");
  }
  transition.overlap = std::move(command);
}

void TransitionDraft::set_keep_running() const { transition_of(*this).keep_running = true; }
void TransitionDraft::set_reenter() const { transition_of(*this).reenter = true; }
void TransitionDraft::set_consume() const { transition_of(*this).consume = true; }

void TransitionDraft::set_move(Move move) const {
  Transition& transition = transition_of(*this);
  if (transition.move != Move::unfinished) {
    source.draft->findings.error(transition.place, "this transition is finished twice");
  }
  transition.move = move;
}

void TransitionDraft::add_target(const Name& target) const {
  transition_of(*this).targets.emplace_back().state = source.draft->reference(target);
}

void TransitionDraft::add_candidate(const Candidate& candidate) const {
  transition_of(*this).targets.push_back(
      {source.draft->reference({candidate.name, candidate.where}), candidate.score,
       candidate.weight});
}

}  // namespace sceneflow::detail
