#include <filesystem>
#include <fstream>
#include <sstream>

#include "files/version1/kinds/scenes.hpp"
#include "fuzz/restore_script.hpp"
#include "loop/pool.hpp"
#include "steps/script_stage.hpp"

namespace stage {
namespace {

using Saves = ScriptStage;
using ::testing::StartsWith;

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream read;
  read << std::ifstream{path, std::ios::binary}.rdbuf();
  return read.str();
}

TEST(SavesOfVersion1, EachKindIsStillWrittenAsItWasAndOpensWhole) {
  for (const version1::Scene& scene : version1::scenes()) {
    SCOPED_TRACE(scene.name);
    const std::string saved = contents_of(SCENEFLOW_SOURCE_DIR "/tests/files/version1/kinds/" +
                                          std::string{scene.name} + ".json");
    version1::Showing live{scene};
    EXPECT_EQ(to_json(live.machine.snapshot().value()).value(), saved);

    version1::Showing restored{{scene.name, scene.flow, {}, {}}};
    restored.game.log.clear();
    EXPECT_EQ(restored.machine.restore(parse_snapshot(saved).value()).message(), "");
    live.game.log.clear();
    for (version1::Showing* each : {&live, &restored}) {
      each->pause = {};
      each->play(scene.after);
      each->loop.advance(20s, 1s);
    }
    EXPECT_NE(live.game.log, "");
    EXPECT_EQ(restored.game.log, live.game.log);
    EXPECT_EQ(restored.machine.active(), live.machine.active());
  }
}

TEST_F(Saves, SubcommandsWithNothingToSaveLeaveItAtVersion1) {
  play([](Self& self) -> Task {
    co_await self.spawn<Actor>("first", 1s);
    co_return co_await self.all(self.spawn<Actor>("second"), self.wait(5s));
  });
  loop->advance(2s);
  EXPECT_THAT(json(), StartsWith(R"({"sceneflow_save":1,)"));
}

TEST_F(Saves, AFreezeGoesOnForWhatWasLeftOfIt) {
  play([](Self& self) -> Task {
    co_await step(self, "beat", 100ms);
    co_return success();
  });
  machine->freeze(1s);
  advance_with_checkpoints(500ms);
  EXPECT_THAT(json(), StartsWith(R"({"sceneflow_save":2,)"));
  machine->restore(machine->snapshot().value()).value();
  loop->advance(499ms);
  EXPECT_TRUE(machine->paused());
  loop->advance(101ms);
  EXPECT_THAT(game.news(), ElementsAre("success"));
}

void note_gold(Game& game, const Loot& loot) { game.note(loot.to_text() + " gold"); }

TEST_F(Saves, ATypedActionAfterARestoredViaGetsItsPayload) {
  FlowBuilder<Game> scene;
  scene.state("chest").on<Loot>().via<Actor>("lid", 1s).act(&note_gold).to("open");
  scene.state<Actor>("open", "key", 1s, "stuck")
      .on_fault()
      .via<Actor>("curse", 1s)
      .act([](Game& noted, const Outcome& outcome) { noted.note(text(outcome)); })
      .to("end");
  scene.state("end").final();
  begin(scene);
  machine->send(Loot{7});
  checkpoint();
  loop->advance(2500ms);
  checkpoint();
  loop->advance(1s);
  EXPECT_THAT(game.news(), ElementsAre("start lid", "start lid", "lid succeeded", "7 gold",
                                       "start key", "key faulted", "start curse", "start curse",
                                       "curse succeeded", "fault: stuck"));
}

TEST_F(Saves, HeldEventsKeepAPayloadThatHasATextFormWhetherOrNotTheFlowNamesItsType) {
  for (const bool is_named : {false, true}) {
    FlowBuilder<Game> scene;
    scene.state("busy").defer("loot").defer("say").on("go").to("free");
    const auto free = scene.state("free", [](Self& self) -> Task {
      self.listen<Loot>([&self](const Loot& loot) { note_gold(self.controller(), loot); });
      co_await self.until_stopped();
      co_return success();
    });
    free.on("say")
        .act([](Game& noted, const Event& said) { noted.note(*said.payload<std::string>()); })
        .stay();
    if (is_named) free.on<Loot>().stay();
    begin(scene);
    machine->send(Loot{1});
    machine->send(Event{"say", "hello"});
    machine->freeze(1s);
    machine->send(Loot{2});
    EXPECT_EQ(machine->snapshot().message(), "");
    checkpoint();
    checkpoint();
    loop->advance(1s);
    machine->send("go");
    EXPECT_THAT(game.news(), ElementsAre("1 gold", "hello", "2 gold"));
  }
}

TEST_F(Saves, ARebuiltStateRunsItsFinishedCommandsAgainWithTheirCauseAndTheirSteps) {
  FlowBuilder<Game> scene;
  scene.state("map").on<Loot>().to("level");
  const auto level = scene.state("level", [](Self& self) -> Task {
    self.provide<int>(self.cause().event<Loot>()->gold);
    co_await effect(self, "bonus");
    co_await step(self, "intro", 1s);
    co_return success();
  });
  level.rebuild().with<Actor>("lights", 0s).on_success().act(noting("routed")).stay();
  level.state("play", [](Self& self) -> Task {
    self.controller().note("found " + std::to_string(*self.find<int>()));
    co_await self.until_stopped();
    co_return success();
  });
  begin(scene);
  machine->send(Loot{3});
  loop->advance(1s);
  EXPECT_THAT(game.news(),
              ElementsAre("start lights", "lights succeeded", "bonus at 0", "found 3", "routed"));
  for (int i = 0; i < 2; ++i) {
    checkpoint();
    loop->advance(2s);
    EXPECT_THAT(game.news(), ElementsAre("start lights", "lights succeeded", "found 3"));
  }
}

Task paid_after_a_second(Self& self) {
  co_await step(self, "beat", 1s);
  co_await effect(self, "paid");
  co_return success();
}

TEST_F(Saves, AScriptThatHasEndedUnderAMenuGivesItsOutcomeAgainAndNothingElse) {
  FlowBuilder<Game> scene;
  scene.state("scene", &paid_after_a_second).then("done").on("menu").keep_running().push("menu");
  scene.state("menu").on("back").pop();
  scene.state("done").final();
  begin(scene);
  machine->send("menu");
  advance_with_checkpoints(2s);
  machine->send("back");
  EXPECT_THAT(game.news(), ElementsAre("paid at 1000"));
  EXPECT_TRUE(machine->finished());
}

Task paid_at_the_menu_key(Self& self) {
  co_await step(self, "key", [&] { return self.next("menu"); });
  co_await effect(self, "paid");
  co_return success();
}

TEST_F(Saves, WhatTheEventOfAPushHasEndedDoesNotPayAgain) {
  FlowBuilder<Game> inner;
  inner.state("paying", &paid_at_the_menu_key).final();
  for (const bool is_inner_flow : {false, true}) {
    FlowBuilder<Game> scene;
    auto first = is_inner_flow
                     ? scene.state<sceneflow::RunFlow<Game>>("scene", inner.build().value())
                     : scene.state("scene", &paid_at_the_menu_key);
    first.then("done").on("menu").push("menu");
    scene.state("menu").on("back").pop();
    scene.state("done").final();
    begin(scene);
    machine->send("menu");
    EXPECT_THAT(game.news(), ElementsAre("paid at 0"));
    advance_with_checkpoints(100ms);
    machine->send("back");
    EXPECT_THAT(game.news(), ElementsAre());
    EXPECT_TRUE(machine->finished()) << is_inner_flow;
  }
}

std::string with_progress(const std::string& entries, int version = 2) {
  return R"({"sceneflow_save":)" + std::to_string(version) +
         R"(,"states":[{},{"name":"scene","command":{"name":"lambda","progress":[)" + entries +
         "]}}]}";
}

TEST_F(Saves, DamagedProgressIsRefusedWithItsPlace) {
  const std::pair<const char*, const char*> cases[]{
      {R"({"count":0})", "[0]' must have a count of 1 or more"},
      {R"({},{"fate":"running","count":2})", "[1]' is running, and so must have a count of 1"},
      {R"({"fate":"lost"})", "[0].fate' is no fate"},
      {R"({"kind":"loop"})", "[0].kind' is no kind of entry"},
      {R"({"fate":"again"})", "[0]' has a fate that its kind cannot have"},
      {R"({"kind":"race","fate":"running"})", "[0]' has a fate that its kind cannot have"},
      {R"({"time_ns":9000000000000000000})", "[0]' has a time that is negative or over 100 years"},
      {R"({"progress":[{}]})", "[0]' has progress, but is not running"},
      {R"({"fate":"running","saved":"x"})", "[0]' has what only a running subcommand has"},
      {R"({"kind":"unknown","position":4294967295,"count":2})", "[0]' counts spawns that cannot"},
      {R"({"kind":"subcommand","fate":"running","inner":[{},{}]})", "[0]' has more than one inner"},
      {R"({"kind":"branch","progress":[{"count":-1}]})", "[0].progress[0].count' must be a whole"},
      {R"({"count":15000000},{"count":15000000})", "[1]'"}};
  for (const auto& [entries, problem] : cases) {
    EXPECT_THAT(parse_snapshot(with_progress(entries)).message(),
                HasSubstr(std::string{"'states[1].command.progress"} + problem));
  }
  EXPECT_THAT(parse_snapshot(with_progress("{}", 1)).message(),
              HasSubstr("'states[1].command' has the unknown key 'progress'"));
}

TEST_F(Saves, APayloadOrACauseThatCannotBeReadIsRefusedAndTheMachineStaysAsItWas) {
  play(&paid_after_a_second);
  const std::string before = json();
  const auto refusal_of = [this](const std::string& state, const std::string& rest) {
    const std::string save =
        R"({"sceneflow_save":2,"states":[{},{"name":"scene")" + state + "}]" + rest + '}';
    return machine->restore(parse_snapshot(save).value()).message();
  };
  EXPECT_THAT(refusal_of("", R"(,"events":[{"name":"loot","payload":"text:much"}])"),
              HasSubstr("cannot read the payload of the held event 'loot'"));
  std::string deep = "outcome:";
  for (int i = 0; i < 10'000; ++i) deep += "winner:0:";
  EXPECT_THAT(refusal_of(R"(,"cause":")" + deep + '"', ""),
              HasSubstr("cannot read the cause that is saved with 'scene'"));
  EXPECT_THAT(refusal_of("", R"(,"freeze_ns":9000000000000000000)"), HasSubstr("over 100 years"));
  EXPECT_EQ(json(), before);
}

TEST_F(Saves, ASubcommandsFlowThatNoLongerFitsIsThatCommandsFault) {
  const auto play_with = [this](const char* state) {
    FlowBuilder<Game> inner;
    inner.state(state, &paid_after_a_second).final();
    play([errand = inner.build().value()](Self& self) -> Task {
      co_return co_await self.spawn<RunFlow<Game>>(errand);
    });
  };
  play_with("old");
  const std::string saved = json();
  play_with("new");
  load(saved);
  EXPECT_THAT(game.news(),
              ElementsAre(HasSubstr("cannot restore the save: there is no state 'old'")));
}

TEST(ScriptSaveCorpus, EachInputIsRestoredSoundly) {
  std::size_t inputs = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator{SCENEFLOW_SOURCE_DIR "/tests/fuzz/corpus/script_save"}) {
    const std::string input = contents_of(entry.path());
    EXPECT_EQ(parse_snapshot(input).message(), "") << entry.path();
    EXPECT_EQ(script_save_fuzz::read_and_restore(input), "") << entry.path();
    ++inputs;
  }
  EXPECT_GT(inputs, 0U);
}

#if defined(__cpp_exceptions) && SCENEFLOW_DETAIL_ASSERTS
/// A block that is not given back, or is used afterwards, fails an assertion of the pool.
TEST(ScriptsWithoutMemory, AnyAllocationOfASaveARestoreOrASkipMayFail) {
  static int until_failure = 0;
  int failures = 0;
  for (std::uint64_t seed = 0, scripts = 0; scripts < 6; ++seed) {
    const random_script::Script script = random_script::make_script(seed);
    if (script.lines < 8 || script.lines > 16) continue;
    ++scripts;
    for (int number = 1; number == 1 || until_failure <= 0; number += 3, ++failures) {
      random_script::World world;
      Loop loop;
      loop.on_unobserved_fault([](const Outcome& /*fault*/) {});
      StateMachine<random_script::World> machine{loop, script.flow, world};
      until_failure = number;
      detail::Pool::before_take = [] {
        if (--until_failure == 0) throw std::bad_alloc{};
      };
      try {
        machine.start();
        loop.advance(60ms, 20ms);
        if (const Result<Snapshot> saved = machine.snapshot()) {
          machine.restore(saved.value()).value();
        }
        machine.skip("scene");
      } catch (const std::bad_alloc&) {
        EXPECT_LE(until_failure, 0);
      }
      detail::Pool::before_take = nullptr;
      EXPECT_TRUE(until_failure <= 0 || machine.is_in("done")) << script.text;
    }
  }
  EXPECT_GT(failures, 100);
}
#endif

}  // namespace
}  // namespace stage
