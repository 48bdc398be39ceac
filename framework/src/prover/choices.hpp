#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "machine/chart.hpp"
#include "prover/survey.hpp"

namespace sceneflow::detail::proving {

/// The value of one guard or score, or the result of one draw, during a step.
struct Answer {
  std::string_view name;  // of a guard or score; empty for a draw
  double value = 0;       // for a draw, the least share of all weights that leads to its target
  double end = 0;         // and the share at which the next target begins
};

/// Answers for the game's guards and scores, and for chance. A step is taken again and again, until
/// it has had every combination of answers to what it asks. Within one step, the same question gets
/// the same answer.
class Choices {
 public:
  /// One question of a step: how many answers it can have, and which it gets.
  struct Fork {
    std::size_t taken;
    std::size_t ways;
  };
  using Forks = std::vector<Fork>;

  explicit Choices(const Survey& survey) noexcept : survey_(survey) {}

  /// Outside a step, no guard holds and no score counts.
  void begin_step() noexcept;
  void end_step() noexcept { is_in_step_ = false; }

  // These two implement the calls of `Oracle`.
  double answer(const Chart& flow, const Callback& asked, const Args* args);
  double draw(std::span<const Target> targets);

  /// Another flow may take its place in memory.
  void forget_answers_to(const Chart& flow) noexcept;
  /// The variable has been set, so a guard with its `$name` in the args is a new question.
  void forget_answers_about(std::string_view variable);

  /// Of the last step.
  [[nodiscard]] std::span<const Answer> answers() const noexcept { return answers_; }

  /// Prepares the next combination. After the last it gives false, and is ready for another step.
  bool try_next() noexcept;

  Forks forks;  // for the next step; any further question gets its first answer

 private:
  struct Asked {
    const Args* args = nullptr;
    const Chart* flow = nullptr;  // whose variables are in the args, if any are
    bool is_outdated = false;     // a variable in the args has been set since
  };

  std::size_t choose(std::size_t ways);

  const Survey& survey_;
  std::vector<Answer> answers_;
  std::vector<Asked> asked_;  // by answer
  bool is_in_step_ = false;
};

}  // namespace sceneflow::detail::proving
