// How a stepper plays a move on its machine, and what it keeps of that.

#include <algorithm>
#include <bit>

#include "machine/inner_flows.hpp"
#include "machine/state_node.hpp"
#include "machine/variables.hpp"
#include "persist/restore.hpp"
#include "prover/saved_commands.hpp"
#include "prover/stepper.hpp"
#include "prover/wait_order.hpp"

namespace sceneflow::detail::proving {
namespace {

constexpr std::size_t most_held_events = 100;
constexpr std::size_t most_combinations = 65'536;  // of answers to one move

/// Once a state's timers have all rung, its age no longer bears on the future.
void forget_spent_timers(Chart& outermost) {
  for_each_chart(outermost, [](Chart& chart) {
    for_each_activation(chart.root, [](Activation& state) {
      StateNode* node = state.compiled->rules(Topic::after).empty() ? nullptr : state.node;
      if (node == nullptr || node->wait() != Wait::nothing) return;
      node->resume_timers({}, node->longest_delay_passed(), node->variable_delays());
    });
  });
}

bool lets_time_pass(const Step& step) {
  return step.kind == Step::Kind::wait && step.length > Duration::zero();
}

}  // namespace

DrivenMachine& Stepper::load() {
  // The loop's clock only goes forward, and it must not run over.
  if (!driven_ || driven_->own_loop.now() > std::chrono::years{1}) {
    driven_ = std::make_unique<DrivenMachine>(task.flow, task.layout, task.question, choices_);
    loaded_.clear();
  }
  const Cells& cells = at_.cells;
  const CellId first = task.layout.cell_of(0);
  const CellId end = first + static_cast<CellId>(task.layout.flow.model.variables.size());
  const auto are_loaded = [&](std::size_t from, std::size_t to) {
    return std::equal(cells.data() + from, cells.data() + to, loaded_.data() + from);
  };
  const bool only_variables_differ =
      !loaded_.empty() && are_loaded(0, first) && are_loaded(end, cells.size());
  if (only_variables_differ) {
    for (CellId cell = first; cell < end; ++cell) {
      if (cells[cell] == loaded_[cell]) continue;
      codec_.for_each_value(cells[cell], [&](Value&& value) {
        driven_->chart().part<Variables>().values[cell - first] = std::move(value);
      });
    }
  } else {
    driven_->load(is_running() ? &codec_.decode(cells) : nullptr);
  }
  loaded_ = cells;
  return *driven_;
}

std::string_view Stepper::arrivals_of(std::span<const Taker> takers) {
  const MoveId move = takers.front().move;
  concerned_ = in_every_step_;
  for (const Taker& taker : takers) {
    // A region whose guards refuse the event has no part in the step, and stays out of the query.
    if (takers.size() == 1 || may_take(taker)) concerned_.push_back(taker.region);
  }
  begin_query(Asked::move, move);
  put_number(key_, at_.cells[task.layout.order_cell()]);
  for (const RegionId region : concerned_) put_number(key_, contexts_[region]);
  if (const auto known = cache_.find(key_, at_)) return *known;

  footprint_.begin(concerned_);
  answer_.clear();
  for (std::size_t combinations = 1;; ++combinations) {
    play_once(move);
    if (finding || !choices_.try_next()) break;
    if (combinations == most_combinations) {
      give_up("one step asks so many of the game's guards and draws that they have over " +
              std::to_string(most_combinations) + " combinations");
      break;
    }
  }
  choices_.forks.clear();
  if (!finding) cache_.store(at_, footprint_.reads(), answer_);
  return answer_;
}

/// Plays the move with one combination of answers, and adds its arrival to `answer_`.
void Stepper::play_once(MoveId move) {
  DrivenMachine& driven = load();
  const Step step = moves_.step_for(move, driven.machine());
  const bool is_race = lets_time_pass(step) && given_.timing.covers(timers_);
  if (is_race && driven.has_suspended_timer()) found_.timing.is_sampled = true;
  footprint_.begin_play();
  const DrivenMachine::Effect seen =
      driven.play(move != the_start ? &step : nullptr, moves_[move].event, footprint_);
  const DrivenMachine::Effect effect =
      has_listeners_ || task.survey.has_exit_commands ? DrivenMachine::Effect::anything : seen;
  const Arrival::Kind kind = read_next_cells(move, effect, is_race);
  const std::vector<CellId>& writes = footprint_.end_play(at_.cells, next_);
  if (effect != DrivenMachine::Effect::nothing) write_arrival(move, kind, writes);
}

/// Fills `next_` from the machine, which has just played the move.
Stepper::Arrival::Kind Stepper::read_next_cells(MoveId move, DrivenMachine::Effect effect,
                                                bool is_race) {
  using Kind = Arrival::Kind;
  next_ = at_.cells;
  if (effect == DrivenMachine::Effect::nothing) return Kind::situation;
  if (effect == DrivenMachine::Effect::variables && !task.survey.has_late_variables) {
    // A save and a restore cost ten times as much as such a move.
    const std::span<const Value> values = variables_of(driven_->chart());
    for (VariableId id = 0; id < values.size(); ++id) {
      next_[task.layout.cell_of(id)] = codec_.number_of(values[id]);
    }
    loaded_ = next_;
    return Kind::situation;
  }
  loaded_.clear();
  if (!driven_->chart().running()) return judge_end();
  return save_into(next_, move, is_race && !found_.timing.is_sampled);
}

/// Appends the turn, the kind, what it met on the way, and the written cells with their values.
void Stepper::write_arrival(MoveId move, Arrival::Kind kind, std::span<const CellId> writes) {
  if (kind != Arrival::Kind::situation) writes = {};
  turn_to_finding = number_turn(move);
  put_number(answer_, turn_to_finding);
  put_number(answer_, static_cast<unsigned>(kind));
  put_number(answer_, driven_->has_met_goal() ? 1 : 0);
  put_number(answer_, driven_->has_met_unless() ? 1 : 0);
  put_number(answer_, writes.size());
  for (const CellId cell : writes) {
    put_number(answer_, cell);
    put_number(answer_, next_[cell]);
    growth_.note(cell, next_[cell]);
  }
}

/// The graph keeps no cells of an ended machine, so its fault and the invariants are checked now.
Stepper::Arrival::Kind Stepper::judge_end() {
  if (const Outcome* fault = driven_->stray_fault()) {
    finding = {.verdict = Proof::Verdict::fault, .detail = fault->reason()};
  }
  for (const Invariant& invariant : task.question.invariants) {
    for (const CellId cell : invariant.cells_in(task.layout)) footprint_.read(cell);
    if (!finding && !invariant.holds_in(driven_->chart())) {
      finding = {.verdict = Proof::Verdict::broken, .detail = invariant.expression.text};
    }
  }
  if (task.question.goal) footprint_.read(task.layout.region_of(task.question.goal->outer));
  return driven_->is_at_goal() ? Arrival::Kind::end_at_goal : Arrival::Kind::end;
}

Stepper::Arrival::Kind Stepper::save_into(Cells& cells, MoveId move, bool evens_out) {
  Chart& chart = driven_->chart();
  forget_spent_timers(chart);
  const Result<Snapshot> snapshot = take_snapshot(chart);
  if (const std::vector<Problem> lacks = findings_in(snapshot); !lacks.empty()) {
    give_up("a save cannot hold all of one situation: " + lacks.front().message);
    return Arrival::Kind::not_followed;
  }
  // Nothing shares this snapshot, so its save may be consumed.
  Save& save = const_cast<Save&>(save_of(snapshot.value()));
  const Step& step = moves_[move].step;
  std::size_t held = 0;
  bool has_too_many_alike = false;
  for_each_save(save, [&](const Save& each) {
    held += each.events.size();
    const auto alike = std::ranges::count(each.events, step.name, &SavedEvent::name);
    has_too_many_alike |= step.kind == Step::Kind::send && std::cmp_greater(alike, most_held_alike);
  });
  if (has_too_many_alike) {
    has_left_out_deferrals_ = true;
    return Arrival::Kind::not_followed;
  }
  if (held > most_held_events) {
    give_up("the flow's own events pile up, to over " + std::to_string(most_held_events));
  }
  if (evens_out && (driven_->has_suspended_timer() || !even_out_timers(save, given_.timing.unit))) {
    found_.timing.is_sampled = true;
  }
  const WaitOrder order{chart, task.layout, given_.are_regions_coupled};
  order.localize(save);
  codec_.encode(save, order.interleaving, cells);
  return Arrival::Kind::situation;
}

void Stepper::give_up(std::string why) {
  finding = {.verdict = Proof::Verdict::undecided, .detail = std::move(why)};
}

TurnId Stepper::number_turn(MoveId move) {
  const std::span<const Answer> answers = choices_.answers();
  std::string key;
  put_number(key, move);
  for (const Answer& answer : answers) {
    (key += answer.name) += '\0';
    put_number(key, std::bit_cast<std::uint64_t>(answer.value));
    put_number(key, std::bit_cast<std::uint64_t>(answer.end));
  }
  const auto [id, is_new] = turn_keys_.add(key);
  if (is_new) {
    turns_.push_back({move, {answers.begin(), answers.end()}, choices_.forks});
    other_memory_ += 200 + 100 * answers.size();
  }
  return id;
}

std::optional<Step> Stepper::replay(const Turn& turn) {
  loaded_.clear();
  DrivenMachine& driven = load();
  Step step = moves_.step_for(turn.move, driven.machine());
  if (lets_time_pass(step) && !timers_.empty()) step.length = given_.timing.next_wait(timers_);
  choices_.forks = turn.forks;
  footprint_.begin({});
  footprint_.begin_play();
  driven.play(turn.move != the_start ? &step : nullptr, moves_[turn.move].event, footprint_);
  choices_.forks.clear();
  loaded_.clear();
  if (driven.chart().running()) {
    Cells cells = at_.cells;
    save_into(cells, turn.move, false);
    go_to(cells);
  }
  return turn.move != the_start ? std::optional{step} : std::nullopt;
}

}  // namespace sceneflow::detail::proving
