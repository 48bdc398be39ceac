#pragma once

#include <functional>
#include <string>
#include <vector>

#include <sceneflow/files.hpp>
#include <sceneflow/sceneflow.hpp>

// A scene for each kind of thing that a save of version 1 holds. Release 1.0 has written the
// snapshot of each `Showing` into the file of its name, so this uses nothing newer.

namespace version1 {

using namespace std::chrono_literals;

struct Game {
  std::string log;
};

using Builder = sceneflow::FlowBuilder<Game>;
using Machine = sceneflow::StateMachine<Game>;

/// Counts seconds up to `most`, and goes on from its own text, which is not UTF-8.
struct Count : sceneflow::Command<Game> {
  explicit Count(char up_to) : most(up_to) {}
  sceneflow::Task run() override {
    if (!cause().saved().empty()) count = cause().saved()[1];
    for (; count < most; ++count) {
      co_await wait(1s);
      controller().log += std::to_string(count) + ' ';
    }
    co_return sceneflow::success();
  }
  [[nodiscard]] std::string on_save() const override { return {'\xff', count}; }

  char most;
  char count = 0;
};

inline auto say(const char* word) {
  return [word](Game& game) { (game.log += word) += ' '; };
}

struct Scene {
  const char* name;
  sceneflow::Flow<Game> flow;
  /// Sent before the save, with a second after each. After "pause" they are queued.
  std::vector<const char*> before;
  std::vector<const char*> after;
};

inline sceneflow::Flow<Game> flow_of(const std::function<void(const Builder&)>& describe) {
  const Builder flow{"kinds"};
  describe(flow);
  return flow.build().value();
}

inline void add_commands(const Builder& flow) {
  flow.state<Count>("a", char{9}).with<Count>(char{1}).with<Count>(char{4}).then("b");
  flow.state("b").on_enter(say("b"));
}

inline void add_timers(const Builder& flow) {
  const auto a = flow.state("a").after(1s).act(say("early")).stay();
  a.after(3s).to_random({{"b", 1}, {"c", 1}});
  flow.state("b").on_enter(say("b")).after(1s).to("a");
  flow.state("c").on_enter(say("c")).when([](Game& game) { return game.log.size() < 20; }).to("a");
}

inline void add_stack(const Builder& flow) {
  flow.state<Count>("a", char{5}).defer("loot").on("menu").push("menu").on("go").to("b");
  flow.state("menu").on("more").replace("more");
  flow.state("more").on("back").pop();
  flow.state("b").on("loot").act(say("loot")).back();
}

inline void add_regions(const Builder& flow) {
  const auto both = flow.parallel("both").on_success("b");
  both.state<Count>("fast", char{1});
  both.state<Count>("slow", char{4});
  flow.state("b").on_enter(say("b"));
}

inline void add_histories(const Builder& flow) {
  const auto level = flow.state("level").on("leave").to("map");
  const auto cave = level.state("cave");
  cave.state("mouth").on_enter(say("mouth")).on("in").to("depth");
  cave.state("depth").on_enter(say("depth"));
  level.history("deep", sceneflow::deep);
  level.history("shallow");
  flow.state("map").on("deep").to("deep").on("shallow").to("shallow");
}

inline void add_via(const Builder& flow) {
  flow.state("a").on("go").via<Count>(char{3}).act(say("gone")).to("b");
  flow.state("b");
}

inline void add_inner_flow(const Builder& flow) {
  flow.state<sceneflow::RunFlow<Game>>("inner", flow_of(add_stack));
}

#ifndef SCENEFLOW_TEST_SAVES_ONLY  // which lacks the reader of SCXML
inline sceneflow::Flow<Game> fuse() {
  sceneflow::Registry<Game> registry;
  registry.action("bang", say("bang"));
  return sceneflow::parse_flow(R"(<scxml xmlns="http://www.w3.org/2005/07/scxml"><state id="lit">
      <onentry><send id="fuse" event="bang" delay="3s"/></onentry>
      <transition event="bang"><script>bang</script></transition>
    </state></scxml>)",
                               registry)
      .value();
}
#endif

inline std::vector<Scene> scenes() {
  return {
      {"commands", flow_of(add_commands), {"", ""}, {}},
      {"timers", flow_of(add_timers), {"", "", "", "", "", "slow"}, {}},
      {"stack", flow_of(add_stack), {"loot", "menu", "loot", "more"}, {"back", "go"}},
      {"queued", flow_of(add_stack), {"loot", "pause", "go"}, {}},
      {"regions", flow_of(add_regions), {"", ""}, {}},
      {"histories", flow_of(add_histories), {"in", "leave"}, {"deep", "leave", "shallow"}},
      {"via", flow_of(add_via), {"go"}, {}},
      {"inner_flow", flow_of(add_inner_flow), {"loot", "menu"}, {"more", "back", "go"}},
#ifndef SCENEFLOW_TEST_SAVES_ONLY
      {"delayed", fuse(), {""}, {}},
#endif
  };
}

/// A machine that has been played up to the scene's save.
struct Showing {
  explicit Showing(const Scene& scene) : machine(loop, scene.flow, game, {.seed = 7}) {
    machine.start();
    play(scene.before);
  }

  void play(const std::vector<const char*>& events) {
    for (const std::string_view event : events) {
      if (event == "pause") pause = machine.pause();
      if (event == "slow") machine.set_time_scale(0.5);
      if (!event.empty() && event != "pause" && event != "slow") machine.send(event);
      loop.advance(1s);
    }
  }

  Game game;
  sceneflow::Loop loop;
  Machine machine;
  sceneflow::PauseToken pause;
};

}  // namespace version1
