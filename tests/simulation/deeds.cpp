// What the game does to the library, from any place. Each call may destroy the machine and the
// loop, and may come back here, so nothing is used after it that it could have changed.

#include <array>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include <sceneflow/scripts.hpp>

#include "simulation/actor.hpp"
#include "simulation/world.hpp"

namespace simulation {

namespace {

constexpr Part executed{.level = Level::spawned, .may_be_of_root = true};

/// Takes an item out, so that the list is in order before the item's destructor runs.
template <class T>
T take_any(std::vector<T>& items, sceneflow::Random& random) {
  std::swap(items[random() % items.size()], items.back());
  T item = std::move(items.back());
  items.pop_back();
  return item;
}

}  // namespace

void World::act(Place place, Deed deed) {
  static const bool traces = std::getenv("SCENEFLOW_SIMULATION_TRACE") != nullptr;
  const auto where = static_cast<std::size_t>(place);
  const auto what = static_cast<std::size_t>(deed);
  if (traces) std::cout << "place " << where << ": deed " << what << " {\n" << std::flush;
  if (perform(deed)) ++coverage.deeds[where][what];
  if (traces) std::cout << "}\n" << std::flush;
}

/// Most deeds are those that let a flow get somewhere.
Deed World::draw_deed(Place place) {
  static constexpr std::array usual{Deed::send,    Deed::send,    Deed::send,   Deed::advance,
                                    Deed::advance, Deed::advance, Deed::answer, Deed::unpause};
  const bool is_outside = place == Place::outside;
  if (is_outside ? !one_in(4) : !is_favoured(place) && one_in(2)) return pick(usual);
  return static_cast<Deed>(random() % deed_count);
}

bool World::perform(Deed deed) {
  switch (deed) {
    case Deed::advance:
      return advance();
    case Deed::answer:
      return answer();
    case Deed::unpause:
      if (pauses_.empty()) return false;
      take_any(pauses_, random);
      return true;
    case Deed::use_handle:
    case Deed::terminate: {
      if (handles.empty()) return false;
      const sceneflow::Handle handle = one_in(2) ? take_any(handles, random) : pick(handles);
      deed == Deed::terminate ? handle.terminate() : watch(handle, Audit::none);
      return true;
    }
    case Deed::call_command:
      if (actors.empty()) return false;
      pick(actors)->call_back();
      return true;
    case Deed::destroy_machine:
    case Deed::destroy_loop:
    case Deed::destroy_both:
      return destroy(deed);
    default:
      return machine_ && perform_on(*machine_, deed);
  }
}

bool World::perform_on(Machine& target, Deed deed) {
  switch (deed) {
    case Deed::send:
    case Deed::post:
      send_to(target, Level::main, deed == Deed::post);
      break;
    case Deed::start:
      target.start();
      break;
    case Deed::stop:
      target.stop();
      break;
    case Deed::pause: {
      sceneflow::PauseToken token = target.pause();
      pauses_.push_back(std::move(token));
      break;
    }
    case Deed::freeze:
      target.freeze(some_time());
      break;
    case Deed::scale_time:
      target.set_time_scale(pick(std::array{0.0, 0.3, 1.0, 1.0, 1.0, 2.0}));
      break;
    case Deed::apply_state:
      try {
        one_in(3) ? target.apply_state<UpdatingActor>(Part{Level::main, 1})
                  : target.apply_state(pick(scene(edition_).states));
      } catch (const std::invalid_argument&) {
        return false;  // the flow has no such state, or not before a reload that is queued
      }
      break;
    case Deed::execute:
      keep(one_in(2) ? target.execute<Actor>(executed) : target.execute<UpdatingActor>(executed));
      break;
    case Deed::ask:
      ask(target);
      break;
    case Deed::draw:
      draw(target);
      break;
    case Deed::skip:
      try {
        target.skip(pick(scene(edition_).states));
      } catch (const std::invalid_argument&) {
        return false;
      }
      break;
    case Deed::snapshot:
      take_snapshot(target);
      break;
    case Deed::restore:
      return restore(target);
    default:
      edition_ = random() % editions_.size();
      static_cast<void>(target.reload(scene(edition_).flow));
  }
  return true;
}

bool World::advance() {
  if (!loop) return false;
  const Audit::Id next_event = audit.next_event();
  try {
    loop->advance(some_time());
  } catch (const std::invalid_argument&) {
    return true;  // from inside the loop it is refused
  }
  audit.mail_read(next_event);
  if (context_) context_->poll();
  return true;
}

/// Emits or destroys the signal, and ends or drops a wait for other work.
bool World::answer() {
  if (one_in(12)) {
    std::exchange(signal, std::make_unique<boost::signals2::signal<void(int)>>()).reset();
  } else if (one_in(2)) {
    (*signal)(1);
  }
  for (int left = 3; left > 0 && !answers.empty(); --left) {
    const std::function<void()> work = take_any(answers, random);
    if (!one_in(8)) work();
  }
  return true;
}

bool World::destroy(Deed deed) {
  const bool ends_machine = deed != Deed::destroy_loop && machine_;
  const bool ends_loop = deed != Deed::destroy_machine && loop;
  if (ends_loop && one_in(2)) loop.reset();
  if (ends_machine) machine_.reset();
  if (ends_loop) loop.reset();
  if (!ends_machine && !ends_loop) return false;
  audit.interrupted(false);
  audit.machine_gone();
  return true;
}

void World::ask(const sceneflow::MachineRef& target) {
  if (const sceneflow::Outcome* outcome = target.outcome()) audit.observed(outcome->reason());
  ++asking_;
  static_cast<void>(target.choices());
  --asking_;
}

void World::draw(const sceneflow::MachineRef& target) {
  if (!may_grow()) return;
  const auto draw_one = [](Drawn& drawn) { drawn.draw(); };
  try {
    one_in(2) ? target.each<Drawn>(draw_one) : target.each<Drawn>(sceneflow::top_first, draw_one);
  } catch (const std::runtime_error& error) {
    audit.observed(error.what());
  }
}

void World::take_snapshot(const Machine& target) {
  const auto taken = target.snapshot();
  if (taken) snapshot_ = taken.value();
  for (const sceneflow::Problem& problem : taken.problems()) audit.observed(problem.message);
}

bool World::restore(Machine& target) {
  if (!snapshot_) return false;
  const auto load = [this] {
    audit.restoring();
    visit_or_throw(Place::load);
  };
  return static_cast<bool>(target.restore(*snapshot_, load));
}

}  // namespace simulation
