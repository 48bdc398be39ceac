#include "prover/moves.hpp"

#include <algorithm>

#include "quest/commands.hpp"
#include "script/known_names.hpp"
#include "script/step_targets.hpp"

namespace sceneflow::detail::proving {

Moves::Moves(const Survey& survey, const Layout& layout, const std::vector<Step>& sends,
             bool fail_anything)
    : survey_(survey), layout_(layout), fail_anything_(fail_anything), moves_(1) {
  KnownNames names;
  names.add(*survey.flows.front());
  for (const Step& send : sends) {
    if (!send.text) {
      ids_[{send.kind, send.name, root_region, 0}] = static_cast<MoveId>(moves_.size());
    }
    moves_.push_back(
        {send, send.text ? untyped_event(send.name, *send.text, names) : Event{send.name}});
  }
  sends_end_ = static_cast<MoveId>(moves_.size());
}

std::vector<Offer> Moves::offers_of(const FlowView& view) {
  offers_.assign(layout_.regions.size(), {});
  stand_ins_.assign(layout_.regions.size(), {});
  listeners_.clear();
  look_at(view.root, {root_region, false, false});
  for (Offer& offer : offers_) {
    offer.moves.insert(offer.moves.end(), offer.awaited.begin(), offer.awaited.end());
    std::ranges::sort(offer.moves);
    offer.moves.erase(std::ranges::unique(offer.moves).begin(), offer.moves.end());
  }
  return std::move(offers_);
}

Step Moves::step_for(MoveId id, const MachineRef& machine) {
  const GameMove& move = moves_[id];
  Step step = move.step;
  if (step.kind != Step::Kind::succeed && step.kind != Step::Kind::fail) return step;
  const FlowView view = inspect(machine);
  static_cast<void>(offers_of(view));
  SCENEFLOW_ASSERT(move.stand_in < stand_ins_[move.region].size(), "the machine offers the move");
  for (StepTarget& target : step_targets(view)) {
    if (target.command == stand_ins_[move.region][move.stand_in]) {
      step.name = std::move(target.name);
    }
  }
  return step;
}

void Moves::look_at(const StateView& view, Surroundings around) {
  const CompiledState& state = *view.state;
  if (!around.is_inner) around.region = layout_.region_of(state.id);
  Offer& offer = offers_[around.region];
  const std::vector<MoveId>& sends = sends_for(state, view.suspended);
  offer.moves.insert(offer.moves.end(), sends.begin(), sends.end());
  offer.is_in_every_step = offer.is_in_every_step || view.exiting;  // it absorbs other transitions
  if (!around.is_inner &&
      (state.final || view.succeeded || state.shape == CompiledState::Shape::parallel)) {
    offer.is_unfinished = false;
  }
  if (!view.suspended) {
    // A flow in a top-level final state takes none of its routes any more.
    const bool is_ending =
        state.model->ends_the_flow() ||
        (!view.children.empty() && view.children.front().state->model->ends_the_flow());
    around.is_routed = around.is_routed || (!is_ending && !state.rules(Topic::fault).empty());
    if (view.next_timer != never) offer.timers.push_back({&state, view.next_timer});
    offer.has_eventless = offer.has_eventless || !state.rules(Topic::eventless).empty();
    // Any event makes the machine ask a guarded rule without an event again, and the game's guard
    // may have changed.
    if (state.has_guarded_always && survey_.asks_the_game) {
      offer.heeds_any_event = offer.is_in_every_step = true;
    }
    if (survey_.skippable.contains(state.model) && !view.commands.empty() && !around.is_inner &&
        state.parent != nullptr) {
      offer.moves.push_back(id_of({.kind = Step::Kind::skip, .name = std::string{state.name}}));
    }
  }
  for (const CommandView& command : view.commands) {
    if (view.suspended && !view.covered) {
      offer.has_listeners = offer.is_in_every_step = true;
    } else {
      look_at(command, view, around);
    }
  }
  for (const StateView& child : view.children) look_at(child, around);
}

void Moves::look_at(const CommandView& command, const StateView& owner, Surroundings around) {
  Offer& offer = offers_[around.region];
  const WaitKind wait = command.wait.kind;
  const bool is_flow = !command.inner_flow.empty();
  if (wait == WaitKind::timer) offer.timers.push_back({owner.state, command.wait.time_left});
  if (wait == WaitKind::next_frame || wait == WaitKind::each_frame || wait == WaitKind::turn) {
    offer.needs_frame = offer.is_in_every_step = true;
  }
  if (wait == WaitKind::event) add_sends(command.wait.event, offer.awaited);
  if (wait == WaitKind::event || is_flow) {
    // An inner flow hears every event, and then waits anew behind the other listeners. So where
    // both kinds listen, any event changes their order.
    const auto other = listeners_.try_emplace({around.region, owner.state->path[0]}, is_flow).first;
    const bool is_mixed = other->second != is_flow;
    const bool may_share_event =
        !is_flow && !around.is_inner && layout_.regions[around.region].shares_awaited_event;
    offer.is_in_every_step = offer.is_in_every_step || is_mixed || command.deaf;
    offer.heeds_any_event =
        offer.heeds_any_event || is_mixed || (may_share_event && survey_.flows.size() > 1);
    offer.has_listeners = true;
  }
  if (command.running && !command.suspended && !is_flow && !is_script(*command.type)) {
    const auto number = static_cast<std::uint32_t>(stand_ins_[around.region].size());
    stand_ins_[around.region].push_back(&command);
    offer.moves.push_back(id_of({.kind = Step::Kind::succeed}, around.region, number));
    if (around.is_routed || fail_anything_) {
      offer.moves.push_back(id_of({.kind = Step::Kind::fail}, around.region, number));
    }
  }
  for (const CommandView& child : command.children) look_at(child, owner, around);
  for (const FlowView& inner : command.inner_flow) {
    look_at(inner.root, {around.region, true, around.is_routed});
  }
}

MoveId Moves::wait(Duration length) {
  const auto [entry, is_new] = waits_.try_emplace(length, static_cast<MoveId>(moves_.size()));
  if (is_new) moves_.push_back({{.length = length}});
  return entry->second;
}

MoveId Moves::id_of(const Step& step, RegionId region, std::uint32_t stand_in) {
  const auto [entry, is_new] = ids_.try_emplace({step.kind, step.name, region, stand_in},
                                                static_cast<MoveId>(moves_.size()));
  if (is_new) moves_.push_back({step, Event{step.name}, region, stand_in});
  return entry->second;
}

void Moves::add_sends(const EventPattern& pattern, std::vector<MoveId>& moves) const {
  // The sends are sorted by name, so those that a pattern takes begin where its own name would.
  const auto end = moves_.begin() + static_cast<std::ptrdiff_t>(sends_end_);
  const std::string_view prefix = pattern.name == "*" ? "" : pattern.name;
  const auto name_of = [](const GameMove& move) -> std::string_view { return move.step.name; };
  for (auto at = std::ranges::lower_bound(moves_.begin() + 1, end, prefix, {}, name_of);
       at != end && at->step.name.starts_with(prefix); ++at) {
    if (pattern.matches(at->event)) moves.push_back(static_cast<MoveId>(at - moves_.begin()));
  }
}

const std::vector<MoveId>& Moves::sends_for(const CompiledState& state, bool is_suspended) {
  const auto [entry, is_new] = sends_.try_emplace({&state, is_suspended});
  if (!is_new) return entry->second;
  for (const EventSpec& deferred : state.model->defers) {
    add_sends(deferred.pattern(), entry->second);
  }
  if (is_suspended) return entry->second;
  for (const Rule& rule : state.rules(Topic::event)) add_sends(rule.event, entry->second);
  return entry->second;
}

}  // namespace sceneflow::detail::proving
