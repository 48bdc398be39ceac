// A guard that is steered by conditions, which are polled each frame. Its fight is a nested state,
// and chance comes from the machine's seed.

#include "guard.hpp"

#include <algorithm>
#include <cmath>

#include <sceneflow/sceneflow.hpp>

namespace patrol {
namespace {

using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Duration, sceneflow::Task;
using sceneflow::named, sceneflow::success;

constexpr double guardhouse = 0;
constexpr double tower = 12;
constexpr double range_of_sight = 4;

struct Skill {
  Duration wind_up;
  int damage;
};
constexpr Skill jab{500ms, 1};
constexpr Skill cleave{1s, 3};

/// Moves a little each frame, and succeeds on arrival.
struct Go : Command<Wall> {
  Go(double place, double metres_per_second) : goal(place), speed(metres_per_second) {}

  void on_update(Duration elapsed) override {
    double& place = controller().guard.place;
    const double stride = speed * std::chrono::duration<double>{elapsed}.count();
    place = std::clamp(goal, place - stride, place + stride);
    if (place == goal) finish(success());
  }

  double goal;
  double speed;
};

struct Patrol : Command<Wall> {
  Task run() override {
    while (true) {
      co_await spawn<Go>(tower, 2);
      co_await spawn<Go>(guardhouse, 2);
    }
  }
};

struct CloseIn : Command<Wall> {
  Task run() override { co_return co_await spawn<Go>(controller().intruder.place, 4); }
};

/// The skill travels to the next state as the value of the outcome.
struct PickSkill : Command<Wall> {
  void on_start() override {
    finish(success(controller().intruder.health > jab.damage ? cleave : jab));
  }
};

struct Strike : Command<Wall> {
  Task run() override {
    const Skill* picked = cause().value<Skill>();  // null if a save or a test starts here
    const Skill skill = picked ? *picked : jab;
    co_await wait(skill.wind_up);
    auto& [guard, intruder] = controller();
    intruder.health -= skill.damage;
    if (intruder.health > 0) guard.health -= intruder.health;  // a riposte with all he has left
    co_return success();
  }
};

struct Flee : Command<Wall> {
  Task run() override {
    co_await spawn<Go>(guardhouse, 5);
    co_await wait(2s);
    controller().guard.health = full_health;
    co_return success();
  }
};

struct HeedSpells : Command<Wall> {
  void on_start() override {
    listen<Spell>([this](const Spell& spell) { machine().freeze(spell.length); });
  }
};

bool sees_intruder(const Wall& wall) {
  return wall.intruder.health > 0 &&
         std::abs(wall.intruder.place - wall.guard.place) <= range_of_sight;
}
bool sees_nobody(const Wall& wall) { return !sees_intruder(wall); }
bool is_weaker(const Wall& wall) { return wall.guard.health < wall.intruder.health; }

}  // namespace

sceneflow::Flow<Wall> make_flow() {
  sceneflow::FlowBuilder<Wall> flow;
  flow.with<HeedSpells>();

  flow.state<Patrol>("patrol").when(named("sees_intruder", sees_intruder)).to("fight");

  auto fight = flow.state("fight");
  fight.when(named("is_weaker", is_weaker)).to("flee");
  fight.when(named("sees_nobody", sees_nobody)).to("patrol");
  fight.state<CloseIn>("close in").on_success("pick skill");
  fight.state<PickSkill>("pick skill").on_success("strike");
  // After each blow, there is one chance in five that it loses its nerve.
  fight.state<Strike>("strike").on_success().to_random({{"close in", 4}, {"flee", 1}});

  flow.state<Flee>("flee").on_success("patrol");

  return flow.build().value();
}

}  // namespace patrol
