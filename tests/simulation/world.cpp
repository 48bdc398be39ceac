#include "simulation/world.hpp"

#include <algorithm>
#include <stdexcept>

#include <sceneflow/observers.hpp>
#include <sceneflow/screens.hpp>

namespace simulation {

namespace {

World* current_world = nullptr;

}  // namespace

void* World::CountedMemory::do_allocate(std::size_t size, std::size_t alignment) {
  ++blocks;
  return std::pmr::new_delete_resource()->allocate(size, alignment);
}

void World::CountedMemory::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
  --blocks;
  std::pmr::new_delete_resource()->deallocate(block, size, alignment);
}

World::World(std::uint64_t seed, Coverage& counts)
    : random(seed),
      coverage(counts),
      signal(std::make_unique<boost::signals2::signal<void(int)>>()),
      seed_(seed),
      favourite_(static_cast<Place>(seed % place_count)),
      rarity_(4 << random.between(0, 3)) {
  current_world = this;
}

World::~World() { current_world = nullptr; }

World& World::current() { return *current_world; }

void World::step() {
  deeds_left_ = 6;
  faults_left_ = 3;
  growth_left_ = 12;
  if (!loop) {
    machine_.reset();
    make_loop();
  }
  if (loop && !machine_) make_machine();
  const bool has_ended = machine_ && machine_->finished();
  act(Place::outside, has_ended && one_in(2) ? Deed::start : draw_deed(Place::outside));
  const std::size_t violations = audit.violations().size();
  check_at_rest();
  if (machine_ && audit.violations().size() > violations) {
    audit.require(false, "then running", '\n' + sceneflow::to_string(*machine_));
  }
}

void World::wind_up() {
  deeds_left_ = 6;
  destroy(Deed::destroy_both);
  deeds_left_ = faults_left_ = 0;
  while (answer() && !answers.empty()) {
  }
  answers.clear();
  while (!handles.empty()) std::exchange(handles, {}).clear();
  pauses_.clear();
  context_.reset();
  sceneflow::Loop{}.advance(sceneflow::Duration{});  // the next frame, for engine callbacks
  audit.require(resources == 0, "a resource was never destroyed");
  audit.require(memory_.blocks == 0, "a loop's memory was never given back");
}

/// Each seed favours one place, and all favour those that a run seldom comes to.
bool World::is_favoured(Place place) const {
  static constexpr std::array rare{
      Place::resume_action,  Place::on_save,          Place::resource_destructor,
      Place::event_callback, Place::signal_callback,  Place::handle_callback,
      Place::load,           Place::finished_observer};
  return place == favourite_ || std::ranges::count(rare, place) > 0;
}

void World::visit(Place place) {
  if (calm_ > 0 || deeds_left_ <= 0) return;
  while (deeds_left_ > 0 && one_in(is_favoured(place) ? 2 : rarity_)) {
    --deeds_left_;
    act(place, draw_deed(place));
  }
}

void World::visit_or_throw(Place place) {
  visit(place);
  if (is_unlucky()) throw_fault("place " + std::to_string(static_cast<int>(place)));
}

bool World::is_unlucky() { return calm_ == 0 && one_in(4 * rarity_) && faults_left_-- > 0; }

void World::throw_fault(std::string_view origin, Audit::Id join) {
  throw std::runtime_error{audit.new_fault(origin, join)};
}

void World::send_to(const sceneflow::MachineRef& target, Level level, bool by_mail) {
  const std::string_view name = pick(event_names);
  const bool is_followed =
      (level == Level::main || (level == Level::inner && name != inner_deferred_event)) &&
      !one_in(3);
  const Audit::Id id =
      is_followed ? audit.new_event({by_mail, name == deferred_event, level == Level::inner})
                  : Audit::none;
  // Only an event without a payload gets into a snapshot.
  const sceneflow::Event event = is_followed ? sceneflow::Event{name, Ticket{id, level}}
                                 : one_in(2) ? sceneflow::Event{name}
                                             : sceneflow::Event{Ping{}};
  if (is_followed && is_ending(target)) audit.interrupted(level == Level::inner);
  if (by_mail) old_mailbox_ = target.mailbox();
  const bool is_accepted =
      by_mail ? old_mailbox_.post(event) : target.send(event) != sceneflow::Delivery::refused;
  if (is_accepted && is_followed) audit.accepted(id);
}

void World::note_delivered(const sceneflow::Event& event) {
  if (const auto* ticket = event.payload<Ticket>()) audit.delivered(ticket->id);
}

void World::keep(const sceneflow::Handle& handle) {
  sceneflow::Handle kept = handle;
  if (handles.size() < 6) return handles.push_back(std::move(kept));
  std::swap(kept, handles[random() % handles.size()]);
}

void World::watch(const sceneflow::Handle& handle, Audit::Id owner) {
  const auto callback = [this, owner](const sceneflow::Outcome& outcome) {
    audit.runs(owner);
    audit.observed(outcome.reason());
    visit(Place::handle_callback);
  };
  one_in(2) ? handle.on_fault(callback) : handle.on_success(callback);
}

sceneflow::MachineOptions World::options() {
  return {.seed = random(), .limits = {.transitions = 30}};  // many random flows spin
}

const sceneflow::Flow<World>& World::spawned_flow() {
  if (!spawned_flow_) spawned_flow_ = make_side_flow(~seed_, Level::spawned);
  return *spawned_flow_;
}

const sceneflow::Flow<World>& World::provided_flow() {
  if (!provided_flow_) provided_flow_ = make_side_flow(~seed_, Level::provided);
  return *provided_flow_;
}

const Scene& World::scene(std::size_t edition) {
  std::optional<Scene>& made = editions_[edition];
  if (!made) made = make_scene(seed_, static_cast<int>(edition));
  return *made;
}

void World::make_loop() {
  lends_memory = one_in(3);
  std::pmr::memory_resource* memory = lends_memory ? &memory_ : nullptr;
  const bool is_on_game_context = one_in(4);
  if (is_on_game_context && !context_) context_.emplace();
  loop =
      is_on_game_context ? context_->make_loop(memory) : std::make_unique<sceneflow::Loop>(memory);
  loop->on_unobserved_fault([this](const sceneflow::Outcome& fault) {
    audit.observed(fault.reason());
    visit_or_throw(Place::fault_handler);
  });
}

void World::make_machine() {
  machine_ = std::make_unique<Machine>(*loop, scene(edition_).flow, *this, options());
  const bool favours_observers =
      favourite_ >= Place::entered_observer && favourite_ <= Place::finished_observer;
  if (favours_observers || one_in(4)) observe_machine();
  if (!one_in(8)) machine_->start();
}

void World::observe_machine() {
  sceneflow::Observers& observers = machine_->observers();
  const auto visiting = [this](Place place) {
    return [this, place](const auto&... /*arguments*/) { visit_or_throw(place); };
  };
  observers.entered.connect([this](std::string_view state) {
    audit.announced(std::string{state});
    visit_or_throw(Place::entered_observer);
  });
  observers.exited.connect(visiting(Place::exited_observer));
  observers.transitioned.connect(visiting(Place::transitioned_observer));
  observers.command_started.connect(visiting(Place::command_started_observer));
  observers.command_stopped.connect(visiting(Place::command_stopped_observer));
  observers.finished.connect([this](sceneflow::RunStatus status) {
    if (status == sceneflow::RunStatus::faulted) audit.observed(machine_->outcome()->reason());
    visit_or_throw(Place::finished_observer);
  });
}

/// Whether it is in a top-level final state, of any edition.
bool World::is_ending(const sceneflow::MachineRef& target) const {
  std::vector<std::string_view> active = target.active();
  if (const auto all = target.stack(); active.empty() && !all.empty()) {
    active = {all.back()};  // under a modal
  }
  return active.size() == 1 && std::ranges::any_of(editions_, [&](const auto& known) {
           return known && std::ranges::count(known->endings, active.front()) > 0;
         });
}

void World::check_at_rest() {
  const bool is_running = machine_ && loop && !machine_->stack().empty();
  if (!is_running || interruptions > 0 || is_ending(*machine_)) audit.interrupted(false);
  // In a pause, a reload may be waiting, so the flow is not known.
  if (!machine_ || !loop || machine_->paused()) return audit.at_rest(true, {});

  const Scene& known = scene(edition_);
  const auto is_suspended = [&](const std::string& state) { return machine_->is_suspended(state); };
  const auto is_entered = [&](const std::string& state) {
    return is_running && (machine_->is_in(state) || is_suspended(state));
  };
  for (const std::string& state : known.audited) audit.expect_active(state, is_entered(state));
  audit.at_rest(false, {std::ranges::any_of(known.deferring, is_entered),
                        std::ranges::any_of(known.states, is_suspended)});
}

}  // namespace simulation
