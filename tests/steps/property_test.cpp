#include <cstdlib>

#include <gtest/gtest.h>

#include <sceneflow/saves.hpp>
#include <sceneflow/scripts.hpp>

#include "support/random_script.hpp"

namespace script_property_test {
namespace {

using namespace sceneflow;
using namespace random_script;

constexpr Duration frame{16'666'667};  // as in a skip
constexpr int most_frames = 3'000;

/// A script on a loop of its own.
class Showing {
 public:
  explicit Showing(const Script& script) : flow_(script.flow) { machine_->start(); }

  [[nodiscard]] bool is_over() const { return machine_->is_in("done") || frames >= most_frames; }
  void advance() {
    loop_.advance(frame);
    ++frames;
  }

  /// Goes on in a new machine, from the text of a save.
  void checkpoint() {
    const Result<Snapshot> snapshot = machine_->snapshot();
    EXPECT_EQ(snapshot.message(), "");
    const std::string text = to_json(snapshot.value()).value();
    machine_.emplace(loop_, flow_, world);
    EXPECT_EQ(machine_->restore(parse_snapshot(text).value()).message(), "");
  }

  void checkpoint_under_a_menu() {
    machine_->send("menu");
    checkpoint();
    checkpoint();
    machine_->send("back");
  }

  Skip skip() { return machine_->skip("scene"); }

  World world;
  int frames = 0;

 private:
  Flow<World> flow_;
  Loop loop_;
  std::optional<StateMachine<World>> machine_{std::in_place, loop_, flow_, world};
};

/// How many effects there have been after each frame, and what they were.
struct Seen {
  std::vector<std::size_t> counts;
  std::vector<std::string> effects;
  bool operator==(const Seen&) const = default;
};

template <class BetweenFrames>
Seen show(const Script& script, const BetweenFrames& between_frames) {
  Showing showing{script};
  Seen seen;
  while (!showing.is_over()) {
    between_frames(showing);
    seen.counts.push_back(showing.world.effects.size());
    showing.advance();
  }
  seen.effects = showing.world.effects;
  return seen;
}

Seen watch(const Script& script) {
  return show(script, [](Showing& /*showing*/) {});
}

/// Longer ones take long, and are hard to read in a failure.
std::vector<Script> short_scripts(std::size_t count) {
  std::vector<Script> scripts;
  for (std::uint64_t seed = 0; scripts.size() < count; ++seed) {
    if (Script script = make_script(seed); script.lines <= 30) scripts.push_back(std::move(script));
  }
  return scripts;
}

/// SCENEFLOW_SCRIPTS asks for more.
std::size_t script_count() {
  const char* asked = std::getenv("SCENEFLOW_SCRIPTS");  // NOLINT(concurrency-mt-unsafe)
  return asked != nullptr ? std::stoul(asked) : 100;
}

TEST(RandomScripts, WatchedSavedAndSkippedTheyHaveTheSameEffectsInTheSameOrder) {
  std::size_t effects = 0;
  Random random{1};
  for (const Script& script : short_scripts(script_count())) {
    if (HasFailure()) return;
    SCOPED_TRACE(script.text);
    const Seen watched = watch(script);
    const auto frames = static_cast<int>(watched.counts.size());
    ASSERT_LT(frames, most_frames);
    effects += watched.effects.size();

    const Seen saved = show(script, [&](Showing& showing) {
      const int draw = random.between(0, frames / 3);
      if (draw == 0) showing.checkpoint();
      if (draw == 1) showing.checkpoint_under_a_menu();
    });
    EXPECT_EQ(saved.effects, watched.effects);
    EXPECT_EQ(saved.counts, watched.counts);

    Showing skipped{script};
    for (int i = random.between(0, frames); i > 0; --i) skipped.advance();
    if (random.between(0, 1) == 0) skipped.checkpoint();
    EXPECT_EQ(skipped.skip(), Skip::finished);
    EXPECT_TRUE(skipped.is_over());
    EXPECT_EQ(skipped.world.effects, watched.effects);
  }
  EXPECT_GT(effects, 5 * script_count());
}

TEST(RandomScripts, ATweenStandsWhereItStoodAfterARestoreAndEndsWhereItWouldAfterASkip) {
  for (const Script& script : short_scripts(script_count() / 5)) {
    SCOPED_TRACE(script.text);
    Showing watched{script};
    Showing saved{script};
    while (!watched.is_over() && !HasFailure()) {
      watched.advance();
      saved.checkpoint();
      saved.advance();
      EXPECT_EQ(saved.world, watched.world) << "in frame " << watched.frames;
    }
    Showing skipped{script};
    skipped.skip();
    EXPECT_EQ(skipped.world, watched.world);
  }
}

TEST(RandomScripts, OneThatBreaksARuleIsChangedByASave) {
  for (const Flaw flaw :
       {Flaw::wait_outside_step, Flaw::effect_outside_step, Flaw::effect_beside_wait}) {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      const Script script = make_script(seed, flaw);
      const auto save_once = [](Showing& showing) {
        if (showing.frames == 1) showing.checkpoint();
      };
      EXPECT_NE(show(script, save_once), watch(script)) << script.text;
    }
  }
}

}  // namespace
}  // namespace script_property_test
