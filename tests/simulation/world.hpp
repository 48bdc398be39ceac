#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string_view>
#include <vector>

#include <boost/signals2/signal.hpp>

#include <sceneflow/sceneflow.hpp>

#include "simulation/audit.hpp"
#include "simulation/coverage.hpp"
#include "simulation/flows.hpp"
#include "simulation/network.hpp"

namespace simulation {

class Actor;
using Machine = sceneflow::StateMachine<World>;

/// The payload of an event that the audit follows.
struct Ticket {
  Audit::Id id;
  Level level;  // of the flow that it was sent to
};

struct Ping {
  static constexpr auto event_name = "c.ping";
};

/// The game of one seed, and the controller of its machines. It outlives all that it makes.
class World {
 public:
  World(std::uint64_t seed, Coverage& counts);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// For constructors, which have no context.
  static World& current();

  /// Replaces what has been destroyed, does one deed from outside, and checks the result.
  void step();

  [[nodiscard]] bool has_live_machine() const { return machine_ && loop; }

  /// Destroys the machine and the loop, and lets all their work go.
  void wind_up();

  /// The library has called the game, which may now do anything.
  void visit(Place place);
  void visit_or_throw(Place place);

  /// While one lasts, visits do nothing and no exception is thrown.
  struct Calm {
    explicit Calm(World& calmed) : world(calmed) { ++world.calm_; }
    ~Calm() { --world.calm_; }
    World& world;
  };

  // Chance.

  bool one_in(int count) { return random.between(1, count) == 1; }
  sceneflow::Duration some_time() { return std::chrono::milliseconds{25 * random.between(0, 6)}; }
  template <class Items>
  typename Items::value_type pick(const Items& items) {
    return items[random() % items.size()];
  }

  /// Whether to throw now.
  bool is_unlucky();
  [[noreturn]] void throw_fault(std::string_view origin, Audit::Id join = Audit::none);

  /// Whether this step has room for one more command, callback or event.
  bool may_grow() { return growth_left_-- > 0; }

  // What both commands and deeds do.

  void send_to(const sceneflow::MachineRef& target, Level level, bool by_mail);
  void note_delivered(const sceneflow::Event& event);
  void draw(const sceneflow::MachineRef& target);
  void keep(const sceneflow::Handle& handle);

  /// Attaches a callback. `owner` is the command whose code does so, if that is known.
  void watch(const sceneflow::Handle& handle, Audit::Id owner);

  /// Whether `choices()` is under way.
  [[nodiscard]] bool is_asking() const { return asking_ > 0; }
  [[nodiscard]] sceneflow::MachineOptions options();
  const sceneflow::Flow<World>& spawned_flow();
  const sceneflow::Flow<World>& provided_flow();

  sceneflow::Random random;
  Audit audit;
  Coverage& coverage;
  std::unique_ptr<sceneflow::Loop> loop;
  std::unique_ptr<boost::signals2::signal<void(int)>> signal;
  std::vector<Actor*> actors;  // between `on_start` and `on_stop`
  std::vector<sceneflow::Handle> handles;
  std::vector<std::function<void()>> answers;  // each ends a wait for work
  int resources = 0;
  int interruptions = 0;      // modals that may lie over a whole flow
  bool lends_memory = false;  // to the latest loop

 private:
  /// Counts the blocks that a loop has taken.
  struct CountedMemory final : std::pmr::memory_resource {
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
      return this == &other;
    }
    int blocks = 0;
  };

  [[nodiscard]] bool is_favoured(Place place) const;
  void make_loop();
  void make_machine();
  void observe_machine();
  void check_at_rest();
  [[nodiscard]] bool is_ending(const sceneflow::MachineRef& target) const;
  const Scene& scene(std::size_t edition);

  // In deeds.cpp. Those that give a bool tell whether there was something to do it to.
  void act(Place place, Deed deed);
  Deed draw_deed(Place place);
  bool perform(Deed deed);
  bool perform_on(Machine& target, Deed deed);
  bool advance();
  bool answer();
  bool destroy(Deed deed);
  void ask(const sceneflow::MachineRef& target);
  void take_snapshot(const Machine& target);
  bool restore(Machine& target);

  std::uint64_t seed_;
  Place favourite_;
  int rarity_;  // of deeds in places that are not favoured
  int deeds_left_ = 0;
  int faults_left_ = 0;
  int growth_left_ = 0;
  int calm_ = 0;
  int asking_ = 0;

  CountedMemory memory_;
  std::optional<GameContext> context_;
  std::array<std::optional<Scene>, 3> editions_;
  std::size_t edition_ = 0;
  std::optional<sceneflow::Flow<World>> spawned_flow_;
  std::optional<sceneflow::Flow<World>> provided_flow_;
  std::unique_ptr<Machine> machine_;
  std::vector<sceneflow::PauseToken> pauses_;
  std::optional<sceneflow::Snapshot> snapshot_;
  sceneflow::Mailbox old_mailbox_;
};

/// Keeps an offload until a deed runs or drops it. Now and then it runs one at once.
struct ManualExecutor {
  void execute(std::function<void()> work) const {
    world->one_in(8) ? work() : world->answers.push_back(std::move(work));
  }
  World* world;
};

}  // namespace simulation
