#include <sceneflow/observers.hpp>

#include "files/arena.hpp"
#include "files/support.hpp"

namespace watcher_test {
namespace {

using namespace arena;
using namespace files_support;
namespace fs = std::filesystem;

/// The event "go" leads from `hall`, where music plays, to the room of that name.
std::string map_with(const std::string& room) {
  return "states:\n  hall: {run: Music, on: {go: " + room + "}}\n  " + room +
         ": {on: {back: hall}}\n";
}

class Watcher : public testing::Test {
 protected:
  void watch(const std::string& text) {
    folder.write("map.yaml", text);
    watcher.emplace(loop, folder / "map.yaml", make_registry(),
                    [this](const sceneflow::Result<void>& result) {
                      reports.push_back(result ? "loaded" : problems_in(result).front());
                      if (on_report) on_report();
                    });
  }

  sceneflow::StateMachine<Game> running_machine() {
    sceneflow::StateMachine<Game> machine{loop, watcher->flow().value(), game};
    machine.start();
    watcher->add(machine);
    return machine;
  }

  static std::string way_from_hall(const sceneflow::MachineRef& machine) {
    return machine.choices().at(0).targets.at(0);
  }

  Folder folder;
  Game game;
  Lines reports;
  std::function<void()> on_report;
  sceneflow::Loop loop;
  std::optional<sceneflow::FlowWatcher<Game>> watcher;
};

TEST_F(Watcher, WorksAsTheManualShows) {
  folder.write("map.yaml", map_with("yard"));
  const fs::path path = folder / "map.yaml";
  const sceneflow::Registry<Game> registry = make_registry();
  std::string console;
  // [watch]
  const auto report = [&](const sceneflow::Result<void>& result) { console += result.message(); };
  sceneflow::FlowWatcher<Game> map{loop, path, registry, report};
  sceneflow::StateMachine<Game> machine{loop, map.flow().value(), game};
  map.add(machine);
  machine.start();
  // [/watch]
  folder.write("map.yaml", "states: {hall: {run: Musik}}");
  loop.advance(1s);
  EXPECT_THAT(console, HasSubstr("map.yaml:1:22: error: the registry has no command 'Musik'"));
}

TEST_F(Watcher, ReloadsEveryMachineOnceTheFileHasSettled) {
  watch(map_with("yard"));
  const auto first = running_machine();
  const auto second = running_machine();
  folder.write("map.yaml", map_with("moat"));  // of the same size, and perhaps the same time
  loop.advance(399ms);
  EXPECT_EQ(way_from_hall(first), "yard");
  loop.advance(1ms);
  EXPECT_EQ(way_from_hall(first), "moat");
  EXPECT_EQ(way_from_hall(second), "moat");
  loop.advance(2s);
  EXPECT_THAT(reports, ElementsAre("loaded"));
  EXPECT_THAT(game.log, ElementsAre("music silence", "music silence"));
}

TEST_F(Watcher, AHalfSavedFileLeavesTheOldFlowRunningUntilTheGoodOneLoadsOnce) {
  watch(map_with("yard"));
  const auto machine = running_machine();
  const std::string good = map_with("cellar");
  // The last of these is a valid flow, but not the one that is meant.
  for (const std::size_t length : {std::size_t{0}, std::size_t{30}, good.find(" {on: {back")}) {
    folder.write("map.yaml", good.substr(0, length));
    loop.advance(250ms);
    EXPECT_EQ(way_from_hall(machine), "yard");
  }
  fs::remove(folder / "map.yaml");
  folder.write("map.tmp", good);
  loop.advance(250ms);
  fs::rename(folder / "map.tmp", folder / "map.yaml");
  loop.advance(2s);
  EXPECT_EQ(way_from_hall(machine), "cellar");
  EXPECT_THAT(reports, ElementsAre("loaded"));
  EXPECT_THAT(game.log, ElementsAre("music silence"));
}

TEST_F(Watcher, ReportsAProblemOnceWhileTheOldFlowRunsOn) {
  watch(map_with("yard"));
  const auto machine = running_machine();
  folder.write("map.yaml", "states: {hall: {on: {go: nowhere}}}");
  loop.advance(2s);
  EXPECT_EQ(way_from_hall(machine), "yard");
  EXPECT_THAT(watcher->flow().value().states(), testing::Contains("yard"));
  folder.write("map.yaml", map_with("cellar"));
  loop.advance(2s);
  EXPECT_EQ(way_from_hall(machine), "cellar");
  EXPECT_THAT(reports, ElementsAre("1:26: there is no state 'nowhere'", "loaded"));
}

TEST_F(Watcher, SavingTheSameTextAgainReloadsNothing) {
  watch(map_with("yard"));
  folder.write("map.yaml", "");
  loop.advance(100ms);
  folder.write("map.yaml", map_with("yard"));
  loop.advance(2s);
  EXPECT_THAT(reports, IsEmpty());
}

TEST_F(Watcher, RestartsAnIncludedFlowOnlyWhenItsOwnFilesChange) {
  const std::string main =
      "states: {a: {flow: part.yaml, with: {run: FadeOut, args: {length: 1h}}}}";
  folder.write("part.yaml", "states: {b: {flow: song.yaml}}");
  folder.write("song.yaml", "states: {c: {run: Music, args: {track: one}}}");
  watch(main);
  const auto machine = running_machine();
  folder.write("map.yaml", main + "\non: {quit: a}");
  loop.advance(1s);
  EXPECT_THAT(game.log, ElementsAre("music one"));
  folder.write("song.yaml", "states: {c: {run: Music, args: {track: two}}}");
  loop.advance(1s);
  EXPECT_THAT(game.log, ElementsAre("music one", "hush", "music two"));
  EXPECT_THAT(reports, ElementsAre("loaded", "loaded"));
}

TEST_F(Watcher, WaitsForAnIncludeThatIsMissingAndForgetsOneThatIsDropped) {
  watch("states: {a: {flow: part.yaml}}");
  EXPECT_THAT(watcher->flow().message(), HasSubstr("cannot read the file"));
  folder.write("part.yaml", map_with("yard"));
  loop.advance(1s);
  EXPECT_TRUE(watcher->flow());
  folder.write("map.yaml", map_with("yard"));
  loop.advance(1s);
  folder.write("part.yaml", "broken");
  loop.advance(1s);
  EXPECT_THAT(reports, ElementsAre("loaded", "loaded"));
}

TEST_F(Watcher, CheckReloadsAtOnceAndPassesOverMachinesThatAreGone) {
  watch(map_with("yard"));
  running_machine();
  const auto machine = running_machine();
  folder.write("map.yaml", map_with("cellar"));
  watcher->check();
  EXPECT_EQ(way_from_hall(machine), "cellar");
  loop.advance(1s);
  EXPECT_THAT(reports, ElementsAre("loaded"));
}

TEST_F(Watcher, OneThatWasMovedFromRefusesCalls) {
  watch(map_with("yard"));
  const sceneflow::FlowWatcher<Game> moved = std::move(*watcher);
  EXPECT_TRUE(moved.flow());
  EXPECT_THROW(watcher->check(), std::invalid_argument);
}

TEST_F(Watcher, ReportsNothingOnceAReloadHasDestroyedIt) {
  watch(map_with("yard"));
  const auto machine = running_machine();
  machine.observers().exited.connect([this](std::string_view) { watcher.reset(); });
  folder.write("map.yaml", "states: {cellar: }");
  loop.advance(1s);
  EXPECT_EQ(active_in(machine), "cellar");
  EXPECT_THAT(reports, IsEmpty());
}

TEST_F(Watcher, MayBeDestroyedFromItsOwnReport) {
  watch(map_with("yard"));
  on_report = [this] { watcher.reset(); };
  folder.write("map.yaml", map_with("cellar"));
  loop.advance(1s);
  EXPECT_THAT(reports, ElementsAre("loaded"));
  EXPECT_EQ(loop.next_deadline(), std::nullopt);
}

}  // namespace
}  // namespace watcher_test
