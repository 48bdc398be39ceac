#include "prover/moves.hpp"

#include <algorithm>
#include <numeric>

#include "quest/commands.hpp"
#include "script/known_names.hpp"
#include "script/step_targets.hpp"

namespace sceneflow::detail::proving {

Moves::Moves(const Survey& survey, const std::vector<Step>& sends, Pace pace, bool fail_anything)
    : survey_(survey),
      pace_(std::move(pace)),
      fail_anything_(fail_anything),
      moves_(1),
      racing_(pace_.racing) {
  KnownNames names;
  names.add(*survey.flows.front());
  for (const Step& send : sends) {
    moves_.push_back(
        {send, send.text ? untyped_event(send.name, *send.text, names) : Event{send.name}});
  }
  sends_end_ = static_cast<MoveId>(moves_.size());
}

Moves::Offer Moves::offered_by(const FlowView& view, bool needs_frame) {
  offer_ = {};
  timers_.clear();
  stand_ins_.clear();
  look_at(view.root, false);
  add_outcomes(view);
  add_wait();
  if (needs_frame) add({});
  counts_frames_ = counts_frames_ || needs_frame;
  std::ranges::sort(offer_.moves);
  offer_.moves.erase(std::ranges::unique(offer_.moves).begin(), offer_.moves.end());
  return std::move(offer_);
}

void Moves::look_at(const StateView& view, bool is_routed) {
  const CompiledState& state = *view.state;
  const std::vector<MoveId>& sends = sends_for(state, view.suspended);
  offer_.moves.insert(offer_.moves.end(), sends.begin(), sends.end());
  if (!view.suspended) {
    // A flow in a top-level final state takes none of its routes any more.
    const bool is_ending =
        state.model->ends_the_flow() ||
        (!view.children.empty() && view.children.front().state->model->ends_the_flow());
    is_routed = is_routed || (!is_ending && !state.rules(Topic::fault).empty());
    if (view.next_timer != never) timers_.push_back({&state, view.next_timer});
    // Any event has such a rule asked again, and the game's guard may have changed.
    if (state.has_guarded_always && survey_.asks_the_game) {
      add({.kind = Step::Kind::send, .name = "anything"});
    }
    if (survey_.skippable.contains(state.model) && !view.commands.empty() &&
        state.path[0] == &survey_.flows.front()->table[root_state] && state.parent != nullptr) {
      add({.kind = Step::Kind::skip, .name = std::string{state.name}});
    }
  }
  for (const CommandView& command : view.commands) {
    if (view.suspended && !view.covered) {
      offer_.only_the_table_listens = false;
    } else {
      look_at(command, view, is_routed);
    }
  }
  for (const StateView& child : view.children) look_at(child, is_routed);
}

void Moves::look_at(const CommandView& command, const StateView& owner, bool is_routed) {
  if (command.wait.kind == WaitKind::timer) {
    timers_.push_back({owner.state, command.wait.time_left});
  }
  if (command.wait.kind == WaitKind::event) add_sends(command.wait.event, offer_.moves);
  if (command.wait.kind == WaitKind::event || !command.inner_flow.empty()) {
    offer_.only_the_table_listens = false;
  }
  if (command.running && command.inner_flow.empty() && !is_script(*command.type)) {
    stand_ins_.emplace_back(&command, is_routed);
  }
  for (const CommandView& child : command.children) look_at(child, owner, is_routed);
  for (const FlowView& inner : command.inner_flow) look_at(inner.root, is_routed);
}

void Moves::add_outcomes(const FlowView& view) {
  if (stand_ins_.empty()) return;
  for (const StepTarget& target : step_targets(view)) {
    const auto found = std::ranges::find_if(
        stand_ins_, [&](const auto& each) { return each.first == target.command; });
    if (found == stand_ins_.end()) continue;
    add({.kind = Step::Kind::succeed, .name = target.name});
    if (found->second || fail_anything_) add({.kind = Step::Kind::fail, .name = target.name});
  }
}

void Moves::add_wait() {
  if (timers_.empty()) return;
  Duration length = never;
  for (const auto& [state, left] : timers_) {
    if (timers_.size() > 1) racing_.insert(state);
    units_[state] = std::gcd(units_[state], left.count());
    length = std::min(length, pace_.racing.contains(state) ? std::min(left, pace_.tick) : left);
  }
  add({.length = length});
}

Pace Moves::needed_pace() const {
  Duration::rep unit = pace_.tick.count();
  for (const auto& [state, its_own] : units_) {
    if (racing_.contains(state)) unit = std::gcd(unit, its_own);
  }
  // With half the unit, an event can also come between two deadlines.
  const bool is_kept = unit == pace_.tick.count() || unit % 2 != 0;
  return {racing_, Duration{is_kept ? unit : unit / 2}};
}

void Moves::add_sends(const EventPattern& pattern, std::vector<MoveId>& moves) const {
  // The sends are sorted by name, so those that a pattern takes begin where its own name would.
  const auto end = moves_.begin() + static_cast<std::ptrdiff_t>(sends_end_);
  const std::string_view prefix = pattern.name == "*" ? "" : pattern.name;
  const auto name_of = [](const GameMove& move) -> std::string_view { return move.step.name; };
  for (auto at = std::ranges::lower_bound(moves_.begin() + 1, end, prefix, {}, name_of);
       at != end && at->step.name.starts_with(prefix); ++at) {
    if (pattern.matches(*at->event)) moves.push_back(static_cast<MoveId>(at - moves_.begin()));
  }
}

void Moves::add(const Step& step) {
  const auto [entry, is_new] = ids_.emplace(print_step(step), static_cast<MoveId>(moves_.size()));
  if (is_new) moves_.push_back({step, Event{step.name}});
  offer_.moves.push_back(entry->second);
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
