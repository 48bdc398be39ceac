#include "testing/trial.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "loop/loop_core.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// A reason's words, sorted and without digits. So a fault is the same bug whatever numbers it
/// quotes, and a cycle wherever it was cut.
std::string gist_of(std::string reason) {
  std::erase_if(reason, [](char letter) { return letter >= '0' && letter <= '9'; });
  std::istringstream stream{reason};
  std::set<std::string> words;
  for (std::string word; stream >> word;) words.insert(word);
  std::string gist;
  for (const std::string& word : words) gist += word + ' ';
  return gist;
}

/// Tells apart the injected faults that reach the top.
Step with_reason(Step fail) {
  fail.text = "injected into " + fail.name.substr(0, fail.name.rfind('#'));
  return fail;
}

}  // namespace

Trial::Trial(const ExplorerSettings& settings, std::uint64_t seed)
    : settings_(settings),
      controller_(settings.make_controller()),
      machine_(loop_, settings.flow, controller_.get(), {seed, settings.machine.limits}),
      rig_(loop_, machine_, settings.flow),
      schedule_{seed, {}} {
  rig_.use_samples(settings.events);
  for (const auto& [state, command] : settings.stubs) rig_.stub(state, command);
  machine_.start();
  failure_ = check();
}

Trial::Trial(const ExplorerSettings& settings, const Schedule& schedule)
    : Trial(settings, schedule.seed) {
  for (const Step& step : schedule.steps) take(step);
}

void Trial::take(const Step& step) {
  if (over() || is_already_set(step)) return;
  if (!(step.kind == Step::Kind::fail ? rig_.apply(with_reason(step)) : rig_.apply(step))) return;
  if (step.kind == Step::Kind::set) fixed_[step.name] = step.value;
  schedule_.steps.push_back(step);
  failure_ = check();
}

std::size_t Trial::effort() const {
  constexpr std::size_t to_a_step = 16;
  const auto rings = static_cast<std::size_t>(core_of(loop_).stimulus());
  return schedule_.steps.size() + (rings + rig_.taken().size()) / to_a_step;
}

bool Trial::is_already_set(const Step& step) const {
  if (step.kind != Step::Kind::set) return false;
  const auto found = fixed_.find(step.name);
  if (found != fixed_.end()) return found->second == step.value;
  return settings_.succeed_commands && step.value == 0;  // a stand-in's value until it is set
}

std::optional<Failure> Trial::check() const {
  for (const auto& [name, holds] : settings_.invariants) {
    if (holds(controller_.get(), machine_)) continue;
    const std::string message = "Broken invariant: " + name;
    return Failure{testing::Finding::Kind::invariant, message, message};
  }

  const Outcome* outcome = machine_.outcome();
  if (outcome == nullptr || outcome->ok()) return std::nullopt;
  const std::string& reason = outcome->reason();
  const auto is_allowed = [&](const std::string& text) {
    return reason.find(text) != std::string::npos;
  };
  if (std::ranges::any_of(settings_.allowed_faults, is_allowed)) return std::nullopt;
  if (outcome->code() == Errc::limit) {
    return Failure{testing::Finding::Kind::livelock, "Livelock: " + reason, gist_of(reason)};
  }
  return Failure{testing::Finding::Kind::fault, "A fault reached the top: " + reason,
                 gist_of(reason)};
}

}  // namespace sceneflow::detail::exploring
