// Drawing, and enemies that are flows of their own.

#include <deque>

#include <sceneflow/screens.hpp>

#include "harness/game.hpp"

namespace bench {
namespace {

constexpr int horde_size = 10'000;

struct Drawn : sceneflow::Role<Drawn> {
  virtual void draw(Game& game) = 0;
};
struct Prop : Drawn {
  void draw(Game& game) override { ++game.count; }
};
struct Sprite : Command, Prop {};

struct Tree : Prop {};
struct Bird : Sprite {};

/// The unit is a thing: half are resources and half subcommands, on a stack of ten states. If they
/// are mixed, no two neighbours are of the same type.
template <bool is_top_first, bool are_mixed = false>
void visit(Meter& meter) {
  constexpr int states = 10;
  constexpr int things = 100;
  Builder flow;
  for (int i = 0; i < states; ++i) {
    const auto state = flow.state(std::to_string(i), [](Context& self) -> Task {
      for (int made = 0; made < things; made += 2) {
        const bool is_other = are_mixed && made % 4 == 0;
        is_other ? self.provide<Tree>() : self.provide<Prop>();
        is_other ? self.spawn<Bird>() : self.spawn<Sprite>();
      }
      co_await self.until_stopped();
      co_return success();
    });
    if (i + 1 < states) state.template on<Next>().push(std::to_string(i + 1));
  }
  Scene scene{flow};
  for (int i = 1; i < states; ++i) scene.machine.send(Next{});
  const auto draw = [&scene](Drawn& drawn) { drawn.draw(scene.game); };
  meter.rounds(states * things, scene.game.count, 1, [&] {
    is_top_first ? scene.machine.each<Drawn>(sceneflow::top_first, draw)
                 : scene.machine.each<Drawn>(draw);
  });
}

/// It updates each frame, and may look out for three conditions.
Flow enemy(bool looks_out) {
  Builder flow;
  const auto state = flow.state<Move>("patrol");
  for (const char* name : {"chase", "flee", "dead"}) {
    if (!looks_out) break;
    state.when(never).to(name);
    flow.state(name);
  }
  return flow.build().value();
}

/// The unit is one enemy's frame.
void run_frames(Meter& meter, Loop& loop, const Game& game) {
  constexpr int frames = 4;
  meter.rounds(horde_size * frames, game.count, 1, [&] {
    for (int i = 0; i < frames; ++i) loop.advance(16ms);
  });
}

template <bool looks_out>
void plain_horde(Meter& meter) {
  Game game;
  Loop loop;
  const Flow flow = enemy(looks_out);
  std::deque<Machine> machines;
  for (int i = 0; i < horde_size; ++i) machines.emplace_back(loop, flow, game).start();
  run_frames(meter, loop, game);
}

template <bool looks_out>
void spawned_horde(Meter& meter) {
  Builder level;
  level.state("level", [flow = enemy(looks_out)](Context& self) -> Task {
    for (int i = 0; i < horde_size; ++i) sceneflow::spawn_flow(self, flow, self.controller());
    co_await self.until_stopped();
    co_return success();
  });
  Scene scene{level};
  run_frames(meter, scene.loop, scene.game);
}

const Suite suite{"sceneflow",
                  {{"each", visit<false>},
                   {"each_top_first", visit<true>},
                   {"each_mixed", visit<false, true>},
                   {"horde", plain_horde<false>},
                   {"horde_spawned", spawned_horde<false>},
                   {"horde_3_when", plain_horde<true>},
                   {"horde_3_when_spawned", spawned_horde<true>}}};

}  // namespace
}  // namespace bench
