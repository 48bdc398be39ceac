#include <cstdlib>
#include <map>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sceneflow/tracer.hpp>

#include "introspect/explanation.hpp"
#include "introspect/probe.hpp"
#include "introspect/trace_text.hpp"
#include "support/referee.hpp"

// The seed is fixed. For other or more cases: RC_PARAMS="seed=7 max_success=20000".

namespace random_flows {
namespace {

using Steps = std::vector<std::uint64_t>;

std::uint64_t any_seed() {
  return *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
}

Steps any_steps() {
  return *rc::gen::resize(60, rc::gen::container<Steps>(rc::gen::noShrink(
                                  rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()))));
}

void expect_that_always(void (*property)()) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {
    parameters.seed = 1;
    parameters.maxSuccess = 25;
  }
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

void play_fairly(RandomRun& run, Referee& referee, const Plan& plan, const Steps& steps) {
  referee.expect(&plan);
  for (const std::uint64_t step : steps) {
    run.step(step);
    const std::string objection = referee.judge(run, plan);
    if (!objection.empty()) RC_FAIL(objection);
  }
}

void stop_fairly(RandomRun& run, Referee& referee, const Plan& plan) {
  run.machine.stop();
  run.loop.advance(1h);
  RC_ASSERT(referee.judge(run, plan) == "");
  RC_ASSERT(!run.loop.next_deadline());
}

void play_alike(RandomRun& one, RandomRun& other, const Steps& steps) {
  for (const std::uint64_t step : steps) {
    one.step(step);
    other.step(step);
    const std::string trace = one.trace();
    RC_LOG() << trace << '\n';
    RC_ASSERT(trace == other.trace());
  }
}

TEST(RandomFlows, TheyReachEveryKindOfNoteAndAllThatASnapshotHolds) {
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    RandomRun run{flow_of(random_plan(seed))};
    for (std::uint64_t step = 0; step < 30; ++step) {
      run.step(seed * 30 + step);
      const auto taken = run.machine.snapshot();
      if (!taken) continue;
      const auto& saved = sceneflow::detail::save_of(taken.value());
      if (!saved.histories.empty()) seen.insert("history");
      if (!saved.events.empty()) seen.insert("deferred");
      if (run.machine.active().size() > 1) seen.insert("regions");
      for (const auto& state : saved.states) {
        if (state.via) seen.insert("via");
        if (state.command && !state.command->inner.empty()) seen.insert("inner");
      }
    }
    for (const Note& note : run.world.notes) seen.insert(note.what);
  }
  EXPECT_EQ(seen, (std::set<std::string>{"act", "deferred", "enter", "exit", "history", "inner",
                                         "pause", "regions", "resume", "start", "stop", "suspend",
                                         "via", "wake", "work"}));
}

TEST(RandomFlows, TheConfigurationIsLegalEntriesPairWithExitsAndOnlyActiveStatesWork) {
  expect_that_always([] {
    const Plan plan = random_plan(any_seed());
    RandomRun run{flow_of(plan)};
    Referee referee;
    play_fairly(run, referee, plan, any_steps());
    stop_fairly(run, referee, plan);
  });
}

TEST(RandomFlows, ThatHoldsTooIfActionsAndCommandsDestroyTheMachine) {
  expect_that_always([] {
    const Plan plan = random_plan(any_seed());
    Random random{any_seed()};
    RandomRun run{flow_of(plan)};
    run.world.after_note = [&] {
      if (one_in(random, 40)) run.machine = {run.loop, run.flow, run.world, RandomRun::options(0)};
    };
    Referee referee;
    play_fairly(run, referee, plan, any_steps());
    stop_fairly(run, referee, plan);
  });
}

TEST(RandomFlows, TheSameSeedGivesTheSameTrace) {
  expect_that_always([] {
    const std::uint64_t seed = any_seed();
    RandomRun one{flow_of(random_plan(seed)), seed};
    RandomRun other{flow_of(random_plan(seed)), seed};
    play_alike(one, other, any_steps());
  });
}

// A machine that is watched plans every transition, and one that is not takes hops where it can.
TEST(RandomFlows, WatchingAMachineChangesNothing) {
  expect_that_always([] {
    const std::uint64_t seed = any_seed();
    RandomRun plain{flow_of(random_plan(seed)), seed};
    RandomRun watched{flow_of(random_plan(seed)), seed};
    const sceneflow::Tracer tracer{watched.machine, [](std::string_view /*line*/) {}};
    play_alike(plain, watched, any_steps());
  });
}

TEST(RandomFlows, ExplainingAndTracingWithReasonsChangeNothing) {
  expect_that_always([] {
    const std::uint64_t seed = any_seed();
    RandomRun plain{flow_of(random_plan(seed)), seed};
    RandomRun asked{flow_of(random_plan(seed)), seed};
    const sceneflow::Tracer tracer{asked.machine, [](std::string_view) {}, {.reasons = true}};
    const auto ask = [&](const char* event) { RC_ASSERT(!asked.machine.explain(event).empty()); };
    asked.world.after_note = [&] {
      if (const std::size_t notes = asked.world.notes.size(); notes % 3 == 1) {
        ask(event_names[notes % 5]);
      }
    };
    for (const std::uint64_t step : any_steps()) {
      play_alike(plain, asked, {step});
      ask(event_names[step % 5]);
    }
    asked.world.after_note = nullptr;
  });
}

/// The transitions that the machine's own flow takes at once for one event.
class Takings : sceneflow::detail::Probe {
 public:
  using Probe::Probe;
  std::multimap<std::string, std::string> moves;  // from each source to its target

 private:
  using Chart = sceneflow::detail::Chart;

  void before_transition(const Chart& flow, const sceneflow::detail::Plan& plan,
                         const sceneflow::Cause& /*cause*/) override {
    if (is_over_ || flow.is_inner) return;
    const std::string_view source = plan.source->compiled->name;
    moves.emplace(source.empty() ? "the" : source, plan.to != nullptr ? plan.to->name : "stays");
  }
  void on_delivered(const Chart& flow, const sceneflow::Event& /*event*/,
                    sceneflow::Delivery /*how*/) override {
    is_over_ = is_over_ || !flow.is_inner;
  }

  bool is_over_ = false;
};

TEST(RandomFlows, AnExplanationAgreesWithWhatSendThenDoes) {
  expect_that_always([] {
    RandomRun run{flow_of(random_plan(any_seed())), any_seed()};
    for (const std::uint64_t step : any_steps()) {
      Random random{~step};
      const sceneflow::Event event{pick(random, event_names)};
      const auto said = sceneflow::detail::explanation_of(run.machine, event);
      RC_LOG() << run.machine.explain(event) << '\n';
      const Takings takings{run.machine};
      const std::string delivery = sceneflow::detail::delivery_word(run.machine.send(event));
      RC_ASSERT(delivery == sceneflow::detail::delivery_word(said.delivery));
      RC_ASSERT(said.headline.find(" would be " + delivery) != std::string::npos);

      // What hears the event first may change what the guards say.
      const auto is_heard = [](const std::string& line) {
        return line.ends_with("hears it") || line.ends_with("its flow:");
      };
      if (std::ranges::none_of(said.reasons, is_heard)) {
        std::size_t taken = 0;
        for (const std::string& line : said.reasons) {
          if (line.find(": taken") == line.npos || line.find(", after") != line.npos) continue;
          ++taken;
          const auto move = takings.moves.find(line.substr(0, line.find(' ')));
          RC_ASSERT(move != takings.moves.end());
          RC_ASSERT(line.ends_with(' ' + move->second + ": taken") ||
                    line.find(", to '" + move->second + "'") != line.npos);
        }
        RC_ASSERT(taken == takings.moves.size());
      }
      run.step(step);
    }
  });
}

TEST(RandomFlows, ARestoredMachineGoesOnAsTheOriginalDoes) {
  expect_that_always([] {
    const Plan plan = random_plan(any_seed());
    RandomRun original{flow_of(plan), 1};
    original.machine.start();
    for (const std::uint64_t step : any_steps()) original.step(step);
    RC_PRE(!original.machine.finished());
    RC_LOG() << original.trace() << "\nsaved\n";
    const auto taken = original.machine.snapshot();
    const sceneflow::Snapshot& saved = taken.value();
    RC_PRE(!repeats_a_command(saved) && taken.warnings().empty());

    RandomRun restored{flow_of(plan), 2};
    restored.loop.advance(123ms);
    restored.world.facts = original.world.facts;
    RC_ASSERT(restored.machine.restore(saved).message() == "");
    RC_LOG() << restored.trace() << "\nrestored\n";
    RC_ASSERT(restored.machine.snapshot().value() == saved);
    play_alike(original, restored, any_steps());
  });
}

TEST(RandomFlows, AReloadOfAnUnchangedFlowIsInvisible) {
  expect_that_always([] {
    const Plan plan = random_plan(any_seed());
    RandomRun untouched{flow_of(plan)};
    RandomRun reloaded{flow_of(plan)};
    for (int round = 0; round < 2; ++round) {
      play_alike(untouched, reloaded, any_steps());
      RC_LOG() << "reloaded\n";
      RC_ASSERT(reloaded.machine.reload(flow_of(plan)).message() == "");
    }
    play_alike(untouched, reloaded, any_steps());
  });
}

TEST(RandomFlows, AReloadOfAnEditedFlowLeavesALegalConfigurationWithEntriesAndExitsPaired) {
  expect_that_always([] {
    Plan plan = random_plan(any_seed());
    RandomRun run{flow_of(plan)};
    Referee referee;
    for (int round = 0; round < 3; ++round) {
      play_fairly(run, referee, plan, any_steps());
      referee.expect(nullptr);
      plan = edited(plan, any_seed());
      run.flow = flow_of(plan);
      RC_ASSERT(run.machine.reload(run.flow).message() == "");
      RC_ASSERT(referee.judge(run, plan) == "");
    }
    play_fairly(run, referee, plan, any_steps());
    stop_fairly(run, referee, plan);
  });
}

TEST(RandomFlows, ASaveFromAnEditedFlowIsRefusedWithoutATraceOrElseRunsAndSavesAgain) {
  expect_that_always([] {
    const Plan before = random_plan(any_seed());
    RandomRun original{flow_of(before)};
    original.machine.start();
    for (const std::uint64_t step : any_steps()) original.step(step);
    RC_PRE(!original.machine.finished());

    const Plan after = edited(before, any_seed());
    RandomRun patched{flow_of(after)};
    patched.machine.start();
    RC_PRE(!patched.machine.finished());
    patched.trace();
    const sceneflow::Snapshot present = patched.machine.snapshot().value();
    if (!patched.machine.restore(original.machine.snapshot().value())) {
      RC_ASSERT(patched.world.notes.empty());
      RC_ASSERT(patched.machine.snapshot().value() == present);
      return;
    }
    for (const std::uint64_t step : any_steps()) {
      const auto saved = patched.machine.snapshot();
      if (saved) RC_ASSERT(RandomRun{patched.flow}.machine.restore(saved.value()).message() == "");
      patched.step(step);
    }
  });
}

}  // namespace
}  // namespace random_flows
