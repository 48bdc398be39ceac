#include <map>
#include <set>

#include <sceneflow/timeline.hpp>

#include "files/json/boost_json.hpp"
#include "files/support.hpp"
#include "support/random_flow.hpp"

namespace timeline_test {
namespace {

using namespace files_support;
using namespace std::chrono_literals;
using sceneflow::Timeline;
namespace json = sceneflow::detail::json;

/// A timeline as a viewer reads it. It fails the test unless the slices of each track nest.
struct Viewed {
  explicit Viewed(const Timeline& timeline) {
    const json::value trace = json::parse(timeline.json());
    for (const json::value& event : trace.at("traceEvents").as_array()) read(event.as_object());
    for (const auto& [id, track] : tracks_) {
      EXPECT_THAT(track.open, IsEmpty());
      if (!track.text.empty()) lines.push_back(track.label + ':' + track.text);
    }
  }

  Lines lines;  // for each track, such as "states: 0[a 5]", with times in milliseconds
  std::size_t size = 0;
  std::multiset<std::string> running_states;

 private:
  struct Track {
    std::string label;
    std::string text;
    Lines open;
    std::int64_t time = 0;
  };

  static std::string text_at(const json::value& object, const char* key) {
    return std::string{object.at(key).as_string()};
  }

  void read(const json::object& event) {
    Track& track = tracks_[event.at("tid").as_int64()];
    const std::string name = text_at(event, "name");
    const std::string phase = text_at(event, "ph");
    if (name == "thread_name" && phase == "M") track.label = text_at(event.at("args"), "name");
    if (phase == "M") return;
    ++size;
    const std::int64_t time = event.at("ts").as_int64();
    EXPECT_GE(time, std::exchange(track.time, time));
    track.text += ' ' + std::to_string(time / 1000);
    if (phase == "B") {
      track.open.push_back(name);
      track.text += '[' + name;
    } else if (phase == "E") {
      ASSERT_THAT(track.open, testing::Not(IsEmpty()));
      EXPECT_EQ(track.open.back(), name);
      track.open.pop_back();
      track.text += ']';
      if (text_at(event, "cat") == "state" && event.contains("args")) running_states.insert(name);
    } else {
      track.text += '!' + name;
      if (!event.contains("args")) return;
      for (const auto& fact : event.at("args").as_object()) {
        track.text += '/' + std::string{fact.value().as_string()};
      }
    }
  }

  std::map<std::int64_t, Track> tracks_;
};

struct Running {
  explicit Running(std::string_view text) { machine.emplace(*loop, parsed(text).value(), game); }

  void after_1ms(const sceneflow::Event& event) {
    loop->advance(1ms);
    machine->send(event);
  }
  void after_1ms(std::string_view name) { after_1ms(sceneflow::Event{name}); }

  NoGame game;
  std::optional<sceneflow::Loop> loop{std::in_place};
  std::optional<sceneflow::StateMachine<NoGame>> machine;
};

constexpr std::string_view game_flow = R"(sceneflow: 2
states:
  play:
    with: [Music]
    on: {pause: {push: menu}}
    fault: over
    regions:
      legs: {states: {stand: {run: Idle, on: {go: walk}}, walk: {}}}
      talk: {script: [{any: [{run: Say}, {run: Wave}, {wait_for: go}]}, {wait: 5ms}, {fail: mute}]}
  menu: {on: {pause: {pop: true}}}
  over: {script: [{fail: lost}], final: true}
)";

TEST(Timeline, WhatRunsSideBySideGetsTracksOfItsOwn) {
  Running run{game_flow};
  const Timeline timeline{*run.machine};
  run.machine->start();
  for (const char* event : {"go", "pause", "go", "pause"}) run.after_1ms(event);
  run.loop->advance(1s);
  EXPECT_THAT(
      Viewed{timeline}.lines,
      ElementsAre(
          "events: 1!go/handled 2!suspend talk 2!suspend walk 2!suspend legs 2!suspend play "
          "2!pause/handled 3!go/ignored 4!resume play 4!resume legs 4!resume walk "
          "4!resume talk 4!pause/handled 8!fault of script/mute "
          "8!fault routed from talk/mute 8!fault of script/lost 8!fault of the flow/lost",
          "states: 0[play 8] 8[over 8[script 8] 8]", "Music: 0[Music 8]",
          "legs: 0[legs 0[stand 0[Idle 1] 1] 1[walk 8] 8]", "talk: 0[talk 0[script 0[Say 1] 8] 8]",
          "Wave: 0[Wave 1]", "states: 2[menu 4]"));
  EXPECT_EQ(run.machine->status(), sceneflow::RunStatus::faulted);
}

TEST(Timeline, ItBeginsWithWhatRunsAndOutlivesTheMachineAndTheLoop) {
  Running run{game_flow};
  run.machine->start();
  run.after_1ms("go");
  run.after_1ms("pause");
  const sceneflow::MachineRef machine = *run.machine;
  // [timeline]
  sceneflow::Timeline timeline{machine};  // keep it beside the machine
  const auto write = [&timeline](const std::filesystem::path& file) {
    std::ofstream{file} << timeline.json();  // at any time, also after the machine has gone
  };
  // [/timeline]
  run.loop->advance(1ms);
  const Lines lines{"states: 2[play 3]", "Music: 2[Music 3]", "legs: 2[legs 2[walk 3] 3]",
                    "talk: 2[talk 2[script 3] 3]", "states: 2[menu 3]"};
  EXPECT_EQ(Viewed{timeline}.lines, lines);
  run.machine.reset();
  run.loop->advance(1ms);
  run.loop.reset();
  EXPECT_EQ(Viewed{timeline}.lines, lines);
  const Folder folder;
  write(folder / "run.json");
  EXPECT_EQ(text_of(folder / "run.json"), timeline.json());
  EXPECT_THAT(Viewed{Timeline{machine}}.lines, IsEmpty());
}

TEST(Timeline, TheBoundKeepsTheNewestEventsAndTheBeginningsThatTheyNeed) {
  Running run{"states: {top: {states: {a: {on: {go: b}}, b: {on: {go: a}}}}}"};
  const Timeline timeline{*run.machine, 4};
  std::optional<Timeline> gone{*run.machine};
  run.machine->start();
  gone.reset();
  for (int i = 0; i < 100; ++i) run.after_1ms("go");
  EXPECT_THAT(Viewed{timeline}.lines, ElementsAre("events: 99!go/handled 100!go/handled",
                                                  "states: 0[top 99[b 100] 100[a 100] 100]"));
  EXPECT_THROW((Timeline{*run.machine, 0}), std::invalid_argument);
}

TEST(Timeline, AnyNameStaysText) {
  Running run{R"(states: {'a "b" \ 城': {}})"};
  const Timeline timeline{*run.machine};
  run.machine->start();
  using namespace std::string_literals;
  run.after_1ms({"\"}]\n\x1b\0\xff\xed\xa0\x80"s, "\xc3"s});
  EXPECT_THAT(Viewed{timeline}.lines,
              ElementsAre("events: 1!\"}]\n\x1b\0����/ignored/�"s, R"(states: 0[a "b" \ 城 1])"));
}

TEST(Timeline, AStateThatAReloadRenamesStillEnds) {
  Running run{"states: {a: {on: {go: z}}, z: {}}"};
  const Timeline timeline{*run.machine};
  run.machine->start();
  ASSERT_TRUE(run.machine->reload(parsed("states: {b: {was: a, on: {go: z}}, z: {}}").value()));
  run.after_1ms("go");
  EXPECT_THAT(Viewed{timeline}.lines, testing::Contains("states: 0[a 1] 1[z 1]"));
}

TEST(Timeline, InRandomRunsWithRestoresAndReloadsTheOpenSlicesAreTheStatesThatRun) {
  using namespace random_flows;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Plan plan = random_plan(seed);
    RandomRun run{flow_of(plan)};
    run.loop.on_unobserved_fault([](const sceneflow::Outcome& /*fault*/) {});
    const Timeline whole{run.machine, 1 + seed * seed};
    for (std::uint64_t step = 0; step < 30; ++step) {
      run.step(seed * 30 + step);
      if (const auto saved = run.machine.snapshot(); saved && step % 7 == 0) {
        EXPECT_TRUE(run.machine.restore(saved.value()));
      }
      if (step % 11 != 10) continue;
      run.flow = flow_of(plan = edited(plan, seed + step));
      EXPECT_TRUE(run.machine.reload(run.flow));
    }
    const auto running = Viewed{whole}.running_states;
    EXPECT_EQ(running, Viewed{Timeline{run.machine}}.running_states);
    for (const std::string_view state : run.machine.stack()) {
      EXPECT_TRUE(run.machine.finished() || running.contains(std::string{state})) << state;
    }
  }
}

}  // namespace
}  // namespace timeline_test
