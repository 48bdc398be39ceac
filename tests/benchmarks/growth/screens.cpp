// Many spawned flows in one machine.

#include <sceneflow/observers.hpp>
#include <sceneflow/screens.hpp>

#include "growth/growth.hpp"

namespace bench {
namespace {

using Enemies = std::vector<sceneflow::FlowHandle>;

/// A level with `size` enemies, to which `use` does something. Each counts the end of its command.
template <class Use>
std::int64_t with_enemies(int size, Use use) {
  Builder enemy;
  enemy.state<Ticker>("walk").on<Next>().to("dead");
  enemy.state("dead").final();
  Enemies enemies;
  Builder level;
  level.state("level", [&, flow = enemy.build().value()](Context& self) -> Task {
    for (int i = 0; i < size; ++i) {
      enemies.push_back(sceneflow::spawn_flow(self, flow, self.controller()));
    }
    co_await self.next("ask");
    co_await sceneflow::modal<Sleep>(self, 1h);
    co_return success();
  });
  Scene scene{level};
  use(scene.machine, enemies);
  return scene.game.count;
}

std::int64_t hit_one_by_one(int size) {
  return with_enemies(size, [](Machine& /*level*/, const Enemies& enemies) {
    for (const auto& enemy : enemies) enemy.machine().send(Next{});
  });
}

std::int64_t each_with_an_observer(int size) {
  int heard = 0;
  with_enemies(size, [&heard](Machine& /*level*/, const Enemies& enemies) {
    for (const auto& enemy : enemies) {
      enemy.machine().observers().entered.connect([&heard](auto&& /*state*/) { ++heard; });
    }
    for (const auto& enemy : enemies) enemy.machine().send(Next{});
  });
  return heard;
}

std::int64_t applied_one_by_one(int size) {
  return with_enemies(size, [](Machine& /*level*/, const Enemies& enemies) {
    for (const auto& enemy : enemies) enemy.machine().apply_state<Ticker>();
  });
}

std::int64_t ended_in_a_visit(int size) {
  return with_enemies(size, [](Machine& level, const Enemies& /*enemies*/) {
    level.each<Ticker>([](Ticker& ticker) { ticker.finish(success()); });
  });
}

std::int64_t under_a_modal(int size) {
  return with_enemies(size, [](Machine& level, const Enemies& /*enemies*/) {
    level.send("ask");
    level.stop();
  });
}

const GrowthSuite suite{
    {"spawned_flows_hit_one_by_one", hit_one_by_one, 1},
    {"spawned_flows_each_with_an_observer", each_with_an_observer, 1},
    {"spawned_flows_applied_one_by_one", applied_one_by_one, 1},
    {"spawned_flows_ended_in_a_visit", ended_in_a_visit, 1},
    {"spawned_flows_under_a_modal", under_a_modal, 1},
};

}  // namespace
}  // namespace bench
