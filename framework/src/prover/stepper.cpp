// What a stepper knows of a situation. stepper_play.cpp has how it plays a move.

#include "prover/stepper.hpp"

#include <algorithm>
#include <numeric>

namespace sceneflow::detail::proving {

Stepper::Stepper(const ProofTask& proof_task, const std::vector<Step>& sends, Refinements given)
    : task(proof_task),
      given_(given),
      found_(std::move(given)),
      moves_(task.survey, task.layout, sends, task.settings.fail_anything),
      choices_(task.survey),
      codec_(task.layout, task.survey.goes_back),
      growth_(task.layout, codec_),
      footprint_(task.layout),
      cache_(task.layout, task.settings.cache_bytes),
      offers_(1),
      contexts_(task.layout.regions.size()) {
  context_keys_.add({});  // of a region that is not there
  at_.is_unfinished.resize(contexts_.size());
}

void Stepper::go_to(const Cells& cells) {
  at_.cells = cells;
  look_up_offers();
  in_every_step_.clear();
  takers_.clear();
  timers_.clear();
  is_at_goal_ = has_listeners_ = false;
  if (!is_running()) return takers_.push_back({the_start, root_region});
  bool needs_frame = false;
  for (RegionId region = 0; region < contexts_.size(); ++region) {
    if (contexts_[region] == 0) continue;
    const Offer& offer = offer_of(region);
    const bool is_ready = offer.has_eventless && has_ready_rule(region, std::nullopt);
    if (region == root_region || is_ready || offer.is_in_every_step ||
        task.layout.regions[region].is_in_every_step || given_.are_regions_coupled) {
      in_every_step_.push_back(region);
    }
    for (const MoveId move : offer.moves) takers_.push_back({move, region});
    if (offer.heeds_any_event) takers_.push_back({moves_.any_event(), root_region});
    timers_.insert(timers_.end(), offer.timers.begin(), offer.timers.end());
    needs_frame = needs_frame || is_ready || offer.needs_frame;
    is_at_goal_ = is_at_goal_ || offer.has_goal;
    has_listeners_ = has_listeners_ || offer.has_listeners;
  }
  if (!timers_.empty()) add_wait();
  if (needs_frame) takers_.push_back({moves_.wait({}), root_region});
  counts_frames_ = counts_frames_ || needs_frame;
  std::ranges::sort(takers_);
}

void Stepper::look_up_offers() {
  const std::size_t known = offers_.size();
  for (RegionId region = 0; region < contexts_.size(); ++region) {
    key_.clear();
    if (at_.cells[region] != 0) {
      put_number(key_, region != root_region ? contexts_[task.layout.regions[region].parent] : 0);
      put_number(key_, at_.cells[region]);  // no two regions have the same states
    }
    contexts_[region] = context_keys_.add(key_).first;
  }
  if (context_keys_.size() > known) {
    std::vector<Offer> offers = moves_.offers_of(inspect(load().machine()));
    if (const std::optional<StatePath>& goal = task.question.goal) {
      offers[task.layout.region_of(goal->outer)].has_goal = driven_->is_at_goal();
    }
    for (RegionId region = 0; region < contexts_.size(); ++region) {
      if (contexts_[region] < known) continue;
      other_memory_ += 2 * sizeof(Offer) + offers[region].moves.capacity() * sizeof(MoveId) +
                       offers[region].timers.capacity() * sizeof(Timer);
      offers_.push_back(std::move(offers[region]));
    }
  }
  for (RegionId region = 0; region < contexts_.size(); ++region) {
    at_.is_unfinished[region] = offer_of(region).is_unfinished;
  }
}

void Stepper::add_wait() {
  if (timers_.size() > 1) {
    for (const Timer& timer : timers_) found_.timing.racing.insert(timer.state);
  }
  const MoveId wait = moves_.wait(given_.timing.next_wait(timers_));
  for (RegionId region = 0; region < contexts_.size(); ++region) {
    if (!offer_of(region).timers.empty()) takers_.push_back({wait, region});
  }
}

void Stepper::begin_query(Asked asked, std::uint32_t number) {
  key_.clear();
  put_number(key_, static_cast<unsigned>(asked));
  put_number(key_, number);
}

bool Stepper::may_take(const Taker& taker) {
  return moves_[taker.move].step.kind != Step::Kind::send ||
         std::ranges::count(offer_of(taker.region).awaited, taker.move) > 0 ||
         has_ready_rule(taker.region, taker.move);
}

bool Stepper::has_ready_rule(RegionId region, std::optional<MoveId> send) {
  begin_query(Asked::readiness, contexts_[region]);
  if (send) put_number(key_, *send);
  if (const auto known = cache_.find(key_, at_)) return !known->empty();
  DrivenMachine& driven = load();
  footprint_.begin({&region, 1});
  footprint_.begin_play();
  bool is_ready = false;
  const auto note = [&](const Chart& flow, const Rule& rule) {
    is_ready = true;
    if (!send && (flow.is_inner || !rule.polled)) found_.are_regions_coupled = true;
  };
  driven.for_each_ready_rule(region, send ? &moves_[*send].event : nullptr, footprint_, note);
  footprint_.end_play(at_.cells, at_.cells);
  cache_.store(at_, footprint_.reads(), is_ready ? "yes" : "");
  return is_ready;
}

const Invariant* Stepper::broken_invariant() {
  std::uint32_t number = 0;
  for (const Invariant& invariant : task.question.invariants) {
    begin_query(Asked::invariant, number++);
    if (!is_running() || cache_.find(key_, at_)) continue;
    if (!invariant.holds_in(load().chart())) return &invariant;
    footprint_.begin(invariant.cells_in(task.layout));
    cache_.store(at_, footprint_.reads(), {});
  }
  return nullptr;
}

void Stepper::for_each_arrival(FunctionRef<void(const Arrival&, const Cells&)> visit) {
  for (auto first = takers_.begin(); first != takers_.end();) {
    const auto end = std::find_if(first, takers_.end(),
                                  [&](const Taker& each) { return each.move != first->move; });
    std::string_view bytes = arrivals_of({std::exchange(first, end), end});
    if (finding) return;
    while (!bytes.empty()) {  // as `write_arrival` has written them
      const Arrival arrival{take_id(bytes), static_cast<Arrival::Kind>(take_id(bytes)),
                            take_id(bytes) != 0, take_id(bytes) != 0};
      next_ = at_.cells;
      for (std::uint32_t writes = take_id(bytes); writes > 0; --writes) {
        const CellId cell = take_id(bytes);
        next_[cell] = take_id(bytes);
      }
      visit(arrival, next_);
    }
  }
}

Refinements Stepper::needed_refinements() const {
  Refinements all = found_;
  Duration::rep unit = all.timing.unit.count();
  for (const CompiledState* state : all.timing.racing) {
    const auto delays = task.survey.delays.find(state->model);
    if (delays == task.survey.delays.end()) continue;
    unit = std::gcd(unit, delays->second.unit);
    if (delays->second.has_variables) unit = std::gcd(unit, footprint_.unit_of_variables());
  }
  all.timing.unit = Duration{unit};
  return all;
}

std::size_t Stepper::memory() const noexcept {
  return codec_.memory() + context_keys_.memory() + turn_keys_.memory() + other_memory_;
}

}  // namespace sceneflow::detail::proving
