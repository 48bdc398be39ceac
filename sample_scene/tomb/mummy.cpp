// A mummy's mind. Its senses run beside its states and talk to them by events. The amulet is a
// transition on the root, and `back()` returns from it to whatever it interrupted.

#include "mummy.hpp"

#include <algorithm>

#include <sceneflow/sceneflow.hpp>

namespace tomb {
namespace {

using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Task;

constexpr int range_of_sensing = 5;

struct Perceive : Command<Mummy> {
  Task run() override {
    const auto& [tomb, at] = controller();
    while (true) {
      co_await wait(250ms);
      if (tomb.shows_hero_to(at)) {
        send("hero.seen");
      } else if (distance(at, tomb.hero) <= range_of_sensing) {
        send("hero.sensed");
      } else {
        send("hero.lost");
      }
    }
  }
};

enum class Heading { anywhere, to_hero, from_hero };

/// Every state is a walk. They differ only in where to, and how fast.
struct Walk : Command<Mummy> {
  Walk(Heading where, sceneflow::Duration time_per_step) : heading(where), pace(time_per_step) {}

  Task run() override {
    auto& [tomb, at] = controller();
    while (true) {
      co_await wait(pace);
      at = choose(tomb.ways_from(at), tomb.hero);
    }
  }

  Cell choose(const std::vector<Cell>& ways, Cell hero) {
    const auto gap = [hero](Cell way) { return distance(way, hero); };
    if (heading == Heading::to_hero) return std::ranges::min(ways, {}, gap);
    if (heading == Heading::from_hero) return std::ranges::max(ways, {}, gap);
    return ways[static_cast<std::size_t>(random()() % ways.size())];
  }

  Heading heading;
  sceneflow::Duration pace;
};

}  // namespace

sceneflow::Flow<Mummy> make_flow() {
  sceneflow::FlowBuilder<Mummy> flow;
  flow.with<Perceive>();
  flow.on("amulet").to("cower");

  auto wander = flow.state<Walk>("wander", Heading::anywhere, 800ms);
  wander.on("hero.sensed").to("seek").on("hero.seen").to("chase");

  // The hunt has two states within it. They share its way out, and it resumes in the one it left.
  auto hunt = flow.state("hunt").initial("as before");
  hunt.on("hero.lost").to("wander");
  hunt.state<Walk>("seek", Heading::to_hero, 700ms).on("hero.seen").to("chase");
  hunt.state<Walk>("chase", Heading::to_hero, 400ms).on("hero.sensed").to("seek");
  hunt.history("as before").initial("seek");

  flow.state<Walk>("cower", Heading::from_hero, 600ms).after(3s).back();

  return flow.build().value();
}

}  // namespace tomb
