// The prover on random flows: against a search that shares nothing with it but the interpreter, and
// against itself without its cache. SCENEFLOW_PROOFS=5000 makes these longer tests.

#include <cstdlib>
#include <map>

#include "cli/random_quests.hpp"
#include "flow_file.hpp"
#include "introspect/view_queries.hpp"
#include "machine/inner_flows.hpp"
#include "machine/machine.hpp"
#include "machine/variables.hpp"
#include "prover/prover.hpp"
#include "prover/survey.hpp"
#include "script/step_targets.hpp"

namespace brute_force_test {
namespace {

using namespace std::chrono_literals;
using namespace cli_support;
using namespace sceneflow;
using namespace sceneflow::detail;
using cli::BareFlow;

/// It never saves or restores: it plays each way from the start, tries every move everywhere, and
/// tells situations apart by what a tool sees of a machine.
class BruteForce {
 public:
  explicit BruteForce(const BareFlow& flow) : flow_(flow) {
    const proving::Survey survey{*definition_of(flow)};
    for (const char* event : {"x", "y", "z", "up", "junk"}) {
      if (!survey.own_events.contains(event) &&
          (event != std::string_view{"up"} || survey.wanted_events.contains(event))) {
        moves_.push_back({event});
      }
    }
    for (const char* other : {"wait", "0", "1", "2"}) moves_.push_back({other});
    for (std::size_t i = moves_.size(); survey.asks_the_game && i-- > 0;) {
      moves_.push_back({moves_[i].name, true});
    }
  }

  /// Nothing if there are too many situations.
  std::optional<bool> can_always_end(std::size_t most) {
    std::map<std::string, std::vector<std::string>> sources{{situation_after({}), {}}};
    std::vector<std::pair<std::vector<Move>, std::string>> ways{{{}, sources.begin()->first}};
    for (std::size_t i = 0; i < ways.size(); ++i) {
      if (i == most) return std::nullopt;
      const auto [way, from] = ways[i];
      for (const Move& move : from != "end" ? moves_ : std::vector<Move>{}) {
        std::vector<Move> longer = way;
        longer.push_back(move);
        const auto [reached, is_new] = sources.try_emplace(situation_after(longer));
        reached->second.push_back(from);
        if (is_new) ways.emplace_back(longer, reached->first);
      }
    }
    for (std::vector<std::string> ending{"end"}; !ending.empty();) {
      const auto taken = sources.extract(ending.back());
      ending.pop_back();
      if (taken) ending.insert(ending.end(), taken.mapped().begin(), taken.mapped().end());
    }
    return sources.empty();
  }

 private:
  /// An event, a quarter of a second, or the number of a stand-in that succeeds.
  struct Move {
    std::string name;
    bool is_lucky = false;
  };

  std::string situation_after(const std::vector<Move>& way) {
    NoGame game;
    Loop loop;
    StateMachine<NoGame> machine{loop, flow_, game};
    machine.start();
    for (const auto& [name, is_lucky] : way) {
      fix_value(machine, "lucky", is_lucky ? 1 : 0);
      if (name == "wait") {
        loop.advance(250ms);
      } else if (name.front() <= '9') {
        end_target(machine, "Say#" + std::to_string(name.front() - '0' + 1), success());
      } else {
        machine.send(name);
      }
    }
    return machine.finished() ? "end" : describe(machine);
  }

  static std::string describe(const MachineRef& machine) {
    std::string key;
    const auto add_state = [&](const FlowView& flow, const StateView& view) {
      (key += view.state->name) += view.suspended ? '-' : view.succeeded ? '!' : '+';
      if (view.state->parent != nullptr && view.state->parent->parent == nullptr) {
        key += flow.running ? 'r' : 'o';
      }
      return true;
    };
    visit_view(inspect(machine), add_state, [&](const CommandView& command) {
      ((key += '(') += command.name) += command.step;
      key += command.wait.event.name;
    });
    for_each_chart(chart_of(machine), [&](const Chart& chart) {
      for (const Value& value : variables_of(chart)) key += ' ' + text_of(value);
      chart.internal_events.for_each(
          [&](const InternalEvent& held) { (key += " held by ") += held.state->compiled->name; });
    });
    std::map<std::tuple<Wait, std::uint64_t>, std::string> line;
    chart_of(machine).for_each_node([&](const Node& node) {
      if (!node.is_in_line() || node.wait() == Wait::frame_end) return;
      const auto left = node.wait() == Wait::timer ? node.time_left() / 250ms : 0;
      line[{node.wait(), node.order}] = std::to_string(line.size()) + ':' + std::to_string(left);
    });
    for (const auto& [place, waiter] : line) key += ' ' + waiter;
    return key;
  }

  const BareFlow& flow_;
  std::vector<Move> moves_;
};

class ProveRandomFlows : public Program {
 protected:
  static std::optional<std::uint64_t> asked_for() {
    const char* const asked = std::getenv("SCENEFLOW_PROOFS");  // NOLINT(concurrency-mt-unsafe)
    return asked != nullptr ? std::optional{std::stoull(asked)} : std::nullopt;
  }

  BareFlow make(std::uint64_t seed, bool has_more) {
    QuestMaker maker{seed, has_more};
    const std::string outer = maker.outer();
    const std::string inner = maker.inner();
    folder_.write("outer.yaml", outer);
    folder_.write("inner.yaml", inner);
    text_ = "seed " + std::to_string(seed) + '\n' + outer + inner;
    return cli::load_bare_flow("outer.yaml", Exits::slow).value();
  }

  std::string text_;
};

TEST_F(ProveRandomFlows, BruteForceAgrees) {
  const std::size_t most = asked_for() ? 1500 : 40;
  std::map<bool, std::uint64_t> compared;
  for (std::uint64_t seed = 0; seed < asked_for().value_or(24); ++seed) {
    const BareFlow flow = make(seed, false);
    const Proof proof = prove(flow, {.limit = most}).value();
    const bool is_sound = proof.verdict == Proof::Verdict::sound;
    if (proof.situations > most || (!is_sound && proof.verdict != Proof::Verdict::soft_lock)) {
      continue;
    }
    if (proof.script.find("# run cannot") != std::string::npos) {
      // Nor can brute force set a guard without a `when` seeing it at once.
      EXPECT_THAT(text_, HasSubstr("when: {lucky")) << "its script must play";
      continue;
    }
    const std::optional<bool> expected = BruteForce{flow}.can_always_end(most);
    if (!expected) continue;
    EXPECT_EQ(is_sound, *expected) << text_ << proof.script << proof.situation;
    ++compared[is_sound];
  }
  EXPECT_GT(compared[true], 0U);
  EXPECT_GT(compared[false], 0U);
  RecordProperty("compared", std::to_string(compared[true]) + " sound, " +
                                 std::to_string(compared[false]) + " not");
}

TEST_F(ProveRandomFlows, TheCacheChangesNothing) {
  for (std::uint64_t seed = 0; seed < asked_for().value_or(3); ++seed) {
    const BareFlow flow = make(seed, true);
    ProofSettings settings{.limit = asked_for() ? 1500U : 100U};
    if (seed % 3 == 1) settings.always = {"n < 2 or not f or not in p1"};
    if (seed % 3 == 2) settings.reach = "d";
    const Proof cached = prove(flow, settings).value();
    settings.cache_bytes = 0;
    const Proof played = prove(flow, settings).value();
    EXPECT_EQ(std::tie(cached.verdict, cached.situations, cached.steps, cached.script),
              std::tie(played.verdict, played.situations, played.steps, played.script))
        << text_;
  }
}

}  // namespace
}  // namespace brute_force_test
