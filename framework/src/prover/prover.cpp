#include "prover/prover.hpp"

#include <algorithm>

#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "prover/search.hpp"
#include "prover/witness.hpp"

// Which payloads and which steps of time must be tried shows only during a search. So the search is
// repeated until it has all that it needs.

namespace sceneflow::detail {
namespace proving {
namespace {

using exploring::Payloads;
using exploring::SeenValues;
using Verdict = Proof::Verdict;

constexpr int most_payload_rounds = 3;
constexpr std::size_t most_values_as_payloads = 32;  // of one variable
constexpr std::size_t most_named = 3;                // of what has grown

class Prover {
 public:
  Prover(const Flow<NoGame>& flow, const ProofSettings& settings, const Question& question)
      : flow_(flow),
        settings_(settings),
        question_(question),
        survey_(*definition_of(flow)),
        layout_(*definition_of(flow)),
        payloads_(survey_.flows) {}

  Proof run() {
    if (!survey_.obstacle.empty()) {
      return {.verdict = Verdict::undecided, .detail = survey_.obstacle};
    }
    sends_ = sends_with({});
    while (true) {
      if (const std::string* event = overloaded_event()) {
        return {.verdict = Verdict::undecided,
                .detail = in_quotes(*event) + " would have to be tried with over " +
                          std::to_string(Payloads::most) + " payloads"};
      }
      Stepper stepper{{flow_, settings_, survey_, layout_, question_}, sends_, refinements_};
      Search search{stepper, settings_};
      Proof proof = search.run();
      if (stepper.needs_more()) {
        refinements_ = stepper.needed_refinements();
      } else if (!adds_payloads(proof, stepper)) {
        conclude(proof, search, stepper);
        return proof;
      }
    }
  }

 private:
  bool adds_payloads(const Proof& proof, const Stepper& stepper) {
    const bool may_change = proof.verdict == Verdict::sound || proof.verdict == Verdict::soft_lock;
    if (!may_change || payloads_.variables().empty() || payload_rounds_++ >= most_payload_rounds) {
      return false;
    }
    std::vector<Step> sends = sends_with(stepper.growth().samples(most_values_as_payloads));
    return std::exchange(sends_, std::move(sends)) != sends_;
  }

  void conclude(Proof& proof, const Search& search, Stepper& stepper) const {
    proof.assumptions = assumptions(stepper);
    const Timing& timing = refinements_.timing;
    if (proof.verdict == Verdict::sound) {
      if (timing.is_sampled) proof.verdict = Verdict::sampled;
    } else if (proof.verdict != Verdict::undecided) {
      add_witness(proof, search.way_to_finding(), stepper);
    } else if (search.has_met_limit()) {
      if (const std::string grown = stepper.growth().describe(most_named); !grown.empty()) {
        proof.detail += ". " + grown;
      }
      if (timing.unit > Duration::zero()) {
        proof.detail +=
            ". Timers race, and each " + format_duration(timing.unit) + " of theirs counts";
      }
    }
  }

  /// Sorted by name.
  [[nodiscard]] std::vector<Step> sends_with(const SeenValues& seen) const {
    std::vector<Step> sends;
    for (const std::string& event : survey_.wanted_events) {
      if (survey_.own_events.contains(event)) continue;
      for (std::optional<std::string>& payload : payloads_.of(event, seen)) {
        sends.push_back({.kind = Step::Kind::send, .name = event, .text = std::move(payload)});
      }
    }
    return sends;
  }

  [[nodiscard]] const std::string* overloaded_event() const {
    for (std::size_t i = Payloads::most; i < sends_.size(); ++i) {
      if (sends_[i].name == sends_[i - Payloads::most].name) return &sends_[i].name;
    }
    return nullptr;
  }

  [[nodiscard]] std::vector<std::string> assumptions(const Stepper& stepper) const {
    std::vector<std::string> lines;
    if (survey_.asks_the_game) {
      lines.emplace_back("The game's guards and scores can go either way at any time.");
    }
    if (!survey_.own_events.empty()) {
      lines.push_back("Only the flow itself sends " +
                      join_text(survey_.own_events, ", ", in_quotes) + '.');
    }
    std::map<std::string_view, std::vector<std::string_view>> payloads;
    for (const Step& send : sends_) {
      if (send.text) payloads[send.name].push_back(*send.text);
    }
    for (const auto& [event, texts] : payloads) {
      const std::span shown = std::span{texts}.first(std::min<std::size_t>(texts.size(), 12));
      lines.push_back("The payload of " + in_quotes(event) + " is one of " +
                      join_text(shown, ", ", in_quotes) +
                      (shown.size() < texts.size()
                           ? " and " + std::to_string(texts.size() - shown.size()) + " more."
                           : "."));
    }
    if (refinements_.timing.is_sampled) {
      lines.push_back("Where timers race, the game acts at multiples of " +
                      format_duration(refinements_.timing.tick()) + '.');
    }
    if (stepper.has_left_out_deferrals()) {
      lines.push_back("No event is sent again while " + std::to_string(most_held_alike) +
                      " of it are deferred.");
    }
    return lines;
  }

  const Flow<NoGame>& flow_;
  const ProofSettings& settings_;
  const Question& question_;
  const Survey survey_;
  const Layout layout_;
  const Payloads payloads_;
  std::vector<Step> sends_;
  Refinements refinements_;
  int payload_rounds_ = 0;
};

}  // namespace
}  // namespace proving

Result<Proof> prove(const Flow<NoGame>& flow, const ProofSettings& settings) {
  const Result<proving::Question> question = proving::read_question(*definition_of(flow), settings);
  if (!question) return Result<Proof>{static_cast<const Result<void>&>(question)};
  return {proving::Prover{flow, settings, question.value()}.run(), {}};
}

}  // namespace sceneflow::detail
