#include "prover/prover.hpp"

#include <algorithm>

#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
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
constexpr int most_refinements = 4;
constexpr std::size_t most_values_counted = 20'000;

class Prover {
 public:
  Prover(const Flow<NoGame>& flow, const ProofSettings& settings, const Question& question)
      : flow_(flow),
        settings_(settings),
        question_(question),
        survey_(*definition_of(flow)),
        payloads_(survey_.flows) {}

  Proof run() {
    if (!survey_.obstacle.empty()) {
      return {.verdict = Verdict::undecided, .detail = survey_.obstacle};
    }
    sends_ = sends_with({});
    Proof proof = search_until_settled();
    // A finer search takes the place of a coarser one only if it decides, and decides otherwise.
    for (int round = 0; round < most_refinements && can_refine(proof); ++round) {
      pace_.tick /= 2;
      Proof finer = search_until_settled();
      if (finer.verdict == Verdict::undecided) break;
      if (finer.verdict == Verdict::soft_lock && proof.verdict == Verdict::soft_lock &&
          std::ranges::count(finer.script, '\n') >= std::ranges::count(proof.script, '\n') &&
          finer.situation == proof.situation) {
        finer.script = proof.script;  // its times are rounder
      }
      proof = std::move(finer);
    }
    return proof;
  }

 private:
  [[nodiscard]] bool can_refine(const Proof& proof) const {
    return (proof.verdict == Verdict::sound || proof.verdict == Verdict::soft_lock) &&
           proof.situations < settings_.refine_below && pace_.tick > Duration::zero() &&
           pace_.tick.count() % 2 == 0;
  }

  Proof search_until_settled() {
    while (true) {
      if (const std::string* event = overloaded_event()) {
        return {.verdict = Verdict::undecided,
                .detail = in_quotes(*event) + " would have to be tried with over " +
                          std::to_string(Payloads::most) + " payloads"};
      }
      Search search{flow_, settings_, survey_, question_, sends_, pace_};
      Proof proof = search.run();
      const bool is_certain = proof.verdict == Verdict::broken || proof.verdict == Verdict::fault;
      if (!is_certain && proof.verdict != Verdict::undecided && widen(search)) continue;
      if (proof.verdict == Verdict::undecided) {
        if (search.has_met_limit()) proof.detail += what_grew(search);
      } else if (proof.verdict != Verdict::sound) {
        add_witness(proof, search, flow_, survey_);
      }
      proof.assumptions = assumptions(search);
      return proof;
    }
  }

  /// Whether the next search has more to try.
  bool widen(Search& search) {
    if (Pace needed = search.moves().needed_pace(); needed != pace_) {
      pace_ = std::move(needed);
      return true;
    }
    if (payloads_.variables().empty() || payload_rounds_++ >= most_payload_rounds) return false;
    SeenValues seen;
    search.count_values(&seen, most_values_as_payloads);
    std::vector<Step> sends = sends_with(seen);
    return std::exchange(sends_, std::move(sends)) != sends_;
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

  [[nodiscard]] std::string what_grew(Search& search) const {
    const std::map<std::string, std::size_t> counts =
        search.count_values(nullptr, most_values_counted);
    std::vector<std::pair<std::string, std::size_t>> largest{counts.begin(), counts.end()};
    std::ranges::stable_sort(largest, std::greater{}, [](const auto& each) { return each.second; });
    std::string text;
    for (const auto& [name, count] :
         std::span{largest}.first(std::min<std::size_t>(largest.size(), 3))) {
      if (count <= 2 || count < largest.front().second / 10) break;
      text += ". " + in_quotes(name) + " grew to " +
              (count == most_values_counted ? "at least " : "") + std::to_string(count) + " values";
    }
    if (largest.empty() || search.controls() > largest.front().second) {
      text += ". The states, timers and held events came in " + std::to_string(search.controls()) +
              " combinations";
    }
    return text;
  }

  [[nodiscard]] std::vector<std::string> assumptions(const Search& search) const {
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
    if (pace_.tick > Duration::zero()) {
      lines.push_back("Where timers race, the game acts at multiples of " +
                      format_duration(pace_.tick) + '.');
    }
    if (search.has_left_out_deferrals()) {
      lines.push_back("No event is sent again while " + std::to_string(most_held_alike) +
                      " of it are deferred.");
    }
    return lines;
  }

  const Flow<NoGame>& flow_;
  const ProofSettings& settings_;
  const Question& question_;
  const Survey survey_;
  const Payloads payloads_;
  std::vector<Step> sends_;
  Pace pace_;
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
