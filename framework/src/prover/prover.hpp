#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sceneflow/detail/function_ref.hpp>
#include <sceneflow/flow.hpp>
#include <sceneflow/result.hpp>

#include "files/stand_ins.hpp"

// Searches all situations of a flow that runs on stand-ins. A situation is the save of a machine at
// rest, cut into cells (layout.hpp). `Search` goes through the situations breadth first, and
// `Stepper` tells it where each move of the game leads. For that the stepper drives the real
// interpreter: it restores the situation, plays the move, and saves the result. Most results come
// from a cache instead, and step_cache.hpp says why that is sound.

namespace sceneflow::detail {

struct ProofSettings {
  std::optional<std::string> reach{};  // the state that must stay within reach, in place of the end
  std::vector<std::string> unless{};   // states after which there is no soft lock
  std::vector<std::string> always{};   // expressions that must hold whenever the flow is at rest
  std::size_t limit = 2'000'000;       // situations
  bool fail_anything = false;          // also fail the commands that have no fault route
  std::size_t cache_bytes = std::size_t{128} << 20U;  // for the steps that it remembers
  /// `growth` says what has had the most values so far.
  std::function<void(std::size_t searched, std::size_t found, FunctionRef<std::string()> growth)>
      progress{};
};

struct Proof {
  enum class Verdict : unsigned char {
    sound,
    sampled,    // nothing was found, but not every timing was tried
    soft_lock,  // the end, or the state to reach, cannot be reached from some situation
    broken,     // an expression of `always` does not hold
    fault,      // a fault reaches the top, outside a final state
    undecided,  // a limit was met, or the flow has something that the search cannot follow
  };

  Verdict verdict = Verdict::sound;
  std::size_t situations = 0;
  std::size_t steps = 0;  // between them
  std::string detail{};   // the expression, the fault's reason, or why it is undecided
  /// The shortest way to what was found, and the states and variables there.
  std::string script{};
  std::string situation{};
  /// What the search has taken the game to do, where that was its choice.
  std::vector<std::string> assumptions{};
};

/// The flow is loaded with stand-ins that all wait. It fails for a mistake in the settings.
Result<Proof> prove(const Flow<NoGame>& flow, const ProofSettings& settings);

}  // namespace sceneflow::detail
