// The prover against a search that shares nothing with it but the interpreter. That search never
// saves or restores: it plays each way from the start, tries every move everywhere, and tells
// situations apart by what a game can ask of a machine.

#include <cstdlib>
#include <map>

#include "cli/program.hpp"
#include "prover/prover.hpp"

namespace brute_force_test {
namespace {

using namespace std::chrono_literals;
using namespace cli_support;
using namespace sceneflow;

/// Two regions of two states, a dialog that one of them may push, two variables and a guard.
class FlowMaker {
 public:
  explicit FlowMaker(std::uint64_t seed) : random_(seed) {}

  std::string make() {
    std::string text = "sceneflow: 2\nvars: {n: 0, f: false}\nstates:\n  play:\n    regions:\n";
    text += "      left:\n        states:\n" + state("a", {"b", "b", "{push: m}"});
    text += state("b", {"a", "end"});
    text += state("m", {"{pop: true}"});
    text += "      right:\n        states:\n" + state("c", {"d"});
    return text + state("d", {"c", "c", "end"}) + "  end: {final: true}\n";
  }

 private:
  std::string state(const std::string& name, const Lines& moves) {
    std::string text = "          " + name + ": {on: {" + pick({"x", "y"}) + ": " + rule(moves);
    if (one_in(2)) text += ", z: " + rule(moves);
    text += '}';
    if (one_in(3)) text += ", after: {" + pick({"1s", "2s"}) + ": " + rule(moves) + '}';
    return text + "}\n";
  }

  std::string rule(const Lines& moves) {
    const std::string move = pick(moves);
    std::string text =
        '{' + (move.starts_with('{') ? move.substr(1, move.size() - 2) : "to: " + move);
    if (one_in(2)) {
      text += ", if: " + pick({"n < 2", "n != 1", "f", "not f", "n == 2 or f", "lucky",
                               "not lucky and n > 0", "in c", "in b"});
    }
    if (one_in(2)) {
      text += ", set: {" + pick({"n: (n + 1) % 3", "n: 0", "f: not f", "f: true"}) + '}';
    }
    return text + '}';
  }

  std::string pick(const Lines& choices) { return choices[random_() % choices.size()]; }
  bool one_in(unsigned cases) { return random_() % cases == 0; }

  Random random_;
};

struct Luck {
  bool is_lucky = false;
};

/// A move is a digit: three events and a quarter of a second, each with and without luck.
std::string situation_after(const Flow<Luck>& flow, const std::string& moves) {
  Luck luck;
  Loop loop;
  StateMachine<Luck> machine{loop, flow, luck};
  machine.start();
  for (const char move : moves) {
    luck.is_lucky = move >= '4';
    const int kind = (move - '0') % 4;
    kind == 3 ? loop.advance(250ms) : static_cast<void>(machine.send(std::string(1, "xyz"[kind])));
  }
  if (machine.finished()) return "end";
  std::string key = std::to_string(machine.var<int>("n")) + (machine.var<bool>("f") ? 'f' : '-');
  for (const char* state : {"a", "b", "m", "c", "d"}) {
    key += machine.is_in(state) ? '+' : machine.is_suspended(state) ? 's' : '-';
    key += std::to_string(machine.time_left(state).value_or(0s) / 250ms);
  }
  return key;
}

bool can_always_end(const std::string& text) {
  Registry<Luck> names;
  names.guard("lucky", [](const Luck& luck) { return luck.is_lucky; });
  const Flow<Luck> flow = parse_flow(text, names).value();
  const char last_move = text.find("lucky") != std::string::npos ? '7' : '3';
  std::map<std::string, Lines> sources{{situation_after(flow, ""), {}}};
  std::vector<std::pair<std::string, std::string>> ways{{"", sources.begin()->first}};
  for (std::size_t i = 0; i < ways.size(); ++i) {
    const auto [way, from] = ways[i];
    for (char move = '0'; move <= last_move && from != "end"; ++move) {
      const auto [reached, is_new] = sources.try_emplace(situation_after(flow, way + move));
      reached->second.push_back(from);
      if (is_new) ways.emplace_back(way + move, reached->first);
    }
  }
  for (Lines ending{"end"}; !ending.empty();) {
    const auto taken = sources.extract(ending.back());
    ending.pop_back();
    if (taken) ending.insert(ending.end(), taken.mapped().begin(), taken.mapped().end());
  }
  return sources.empty();
}

// SCENEFLOW_PROOFS=5000 makes it a longer test.
TEST(ProveByBruteForce, BothAgreeOnSmallRandomFlows) {
  const char* const asked = std::getenv("SCENEFLOW_PROOFS");  // NOLINT(concurrency-mt-unsafe)
  const std::uint64_t flows = asked != nullptr ? std::stoull(asked) : 12;
  std::uint64_t sound = 0;
  for (std::uint64_t seed = 0; seed < flows; ++seed) {
    const std::string text = FlowMaker{seed}.make();
    const detail::Proof proof = detail::prove(parsed(text).value(), {.refine_below = 100}).value();
    const auto expected =
        can_always_end(text) ? detail::Proof::Verdict::sound : detail::Proof::Verdict::soft_lock;
    EXPECT_EQ(proof.verdict, expected) << "seed " << seed << '\n'
                                       << text << proof.script << proof.detail;
    EXPECT_THAT(proof.script, Not(HasSubstr("#"))) << "its script must play: seed " << seed;
    sound += expected == detail::Proof::Verdict::sound ? 1 : 0;
  }
  EXPECT_GT(sound, flows / 10);
  EXPECT_LT(sound, flows - flows / 10);
}

}  // namespace
}  // namespace brute_force_test
