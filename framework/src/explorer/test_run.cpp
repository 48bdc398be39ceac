#include "explorer/test_run.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "explorer/situation.hpp"
#include "explorer/stubs.hpp"
#include "explorer/traps.hpp"
#include "script/step_targets.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// Begins the reason of an injected fault. The name that follows tells such faults apart.
constexpr std::string_view injected = "injected into ";

/// A reason's words, sorted and without digits. So a fault is the same bug whatever numbers it
/// quotes, and a cycle wherever it was cut.
std::string normalized(std::string reason) {
  std::erase_if(reason, [](char letter) { return letter >= '0' && letter <= '9'; });
  std::istringstream stream{reason};
  std::set<std::string> words;
  for (std::string word; stream >> word;) words.insert(word);
  std::string sorted;
  for (const std::string& word : words) sorted += word + ' ';
  return sorted;
}

/// The game is not to blame if an injected fault gets lost, as one does that waits for a suspended
/// state which is then left. Any other goes where a loop without a handler puts it.
void report_unless_injected(const Outcome& fault) {
  if (fault.reason().starts_with(injected)) return;
  const Loop without_handler;
  core_of(without_handler).report_unobserved(fault);
}

}  // namespace

TestRun::TestRun(const ExplorerSettings& settings, FlowIndex& flows, std::uint64_t seed,
                 std::shared_ptr<void> controller)
    : settings_(settings),
      controller_(std::move(controller)),
      machine_(loop_, settings.flow, controller_.get(), {seed, settings.machine.limits}),
      driver_(loop_, machine_),
      log_(machine_, flows),
      schedule_{seed, {}} {
  loop_.on_unobserved_fault(&report_unless_injected);
  driver_.delay_offloads(settings.offload_delay);
  driver_.use_samples(settings.events);
  for (const auto& [state, command] : settings.stubs) driver_.stub(state, command);
  for (const TypeStub& stub : settings.type_stubs) install_stub(machine_, stub);
}

TestRun::TestRun(const ExplorerSettings& settings, FlowIndex& flows, std::uint64_t seed)
    : TestRun(settings, flows, seed, settings.make_controller()) {
  machine_.start();
  failure_ = check();
}

TestRun::TestRun(const TestRun& saved, const Snapshot& snapshot)
    : TestRun(saved.settings_, saved.log_.flows, saved.schedule_.seed,
              saved.settings_.copy_controller(saved.controller_.get())) {
  fixed_ = saved.fixed_;
  for (const auto& [name, value] : fixed_) fix_value(machine_, name, value);
  if (const Result<void> restored = machine_.restore(snapshot); !restored) {
    const std::string& why = restored.problems().front().message;
    failure_ = Failure{testing::Finding::Kind::save, why, why};
  } else {
    failure_ = check();
  }
}

TestRun::TestRun(const ExplorerSettings& settings, FlowIndex& flows, const Schedule& schedule)
    : TestRun(settings, flows, schedule.seed) {
  for (const Step& step : schedule.steps) take(step);
}

void TestRun::take(const Step& step) {
  if (over() || is_already_set(step) || !apply(step)) return;
  schedule_.steps.push_back(step);
  failure_ = check();
}

std::size_t TestRun::effort() const {
  constexpr std::size_t per_step = 16;
  const auto stimuli = static_cast<std::size_t>(stimulus_count(loop_));
  return schedule_.steps.size() + (stimuli + taken().size()) / per_step;
}

/// For a step that names something, the driver would search the whole flow: to check the name of a
/// `set`, or to word an error. The explorer needs neither.
bool TestRun::apply(const Step& step) {
  switch (step.kind) {
    case Step::Kind::fail:
      return inject(step.name);
    case Step::Kind::succeed:
      return end_target(machine_, step.name, success());
    case Step::Kind::set:
      fix_value(machine_, step.name, step.value);
      fixed_[step.name] = step.value;
      return true;
    default:
      return static_cast<bool>(driver_.apply(step));
  }
}

/// The route is checked again, since shrinking or another seed may have changed where the run is.
bool TestRun::inject(const std::string& name) {
  const auto may_fail = [&](const RunningCommand& command) {
    return command.name == name && (command.has_fault_route || settings_.fail_anything);
  };
  if (std::ranges::none_of(running_commands(inspect(machine_)), may_fail)) return false;
  return end_target(machine_, name, fault(std::string{injected} + name.substr(0, name.rfind('#'))));
}

void TestRun::Log::on_state(const Chart& flow, const CompiledState& state, Moment moment) {
  if (moment != Moment::enter || state.parent == nullptr) return;
  if (const FlowIndex::Entry* entry = flows.meet(flow)) {
    entered.push_back(entry->first_state + state.id);
  }
}

void TestRun::Log::before_transition(const Chart& flow, const Plan& plan, const Cause& /*cause*/) {
  const FlowIndex::Entry* entry = flows.find(running_definition(flow));
  if (entry == nullptr || plan.rule == nullptr) return;
  taken.push_back(entry->first_transition + plan.rule->transition->number);
}

bool TestRun::is_in_final_state() const {
  return exploring::is_in_final_state(inspect(machine_).root);
}

bool TestRun::is_already_set(const Step& step) const {
  if (step.kind != Step::Kind::set) return false;
  const auto found = fixed_.find(step.name);
  if (found != fixed_.end()) return found->second == step.value;
  return settings_.succeed_commands && step.value == 0;  // a stand-in's value until it is set
}

std::optional<Failure> TestRun::check() const {
  for (const auto& [name, holds] : settings_.invariants) {
    if (holds(controller_.get(), machine_)) continue;
    const std::string message = "Broken invariant: " + name;
    return Failure{testing::Finding::Kind::invariant, message, message};
  }

  if (log_.flows.has_possible_traps()) {
    const std::string trap = find_trap(inspect(machine_), log_.flows);
    if (!trap.empty()) return Failure{testing::Finding::Kind::stuck, trap, trap};
  }

  const Outcome* outcome = machine_.outcome();
  if (outcome == nullptr || outcome->ok()) return std::nullopt;
  const std::string& reason = outcome->reason();
  const auto is_allowed = [&](const std::string& text) {
    return reason.find(text) != std::string::npos;
  };
  if (std::ranges::any_of(settings_.allowed_faults, is_allowed)) return std::nullopt;
  // No route could have taken it, so there is nothing to mend.
  if (reason.starts_with(injected) && is_in_final_state()) return std::nullopt;
  if (outcome->code() == Errc::failed && ends_by_script(inspect(machine_).root)) {
    return std::nullopt;
  }
  if (outcome->code() == Errc::limit) {
    return Failure{testing::Finding::Kind::livelock, "Livelock: " + reason, normalized(reason)};
  }
  return Failure{testing::Finding::Kind::fault, "A fault reached the top: " + reason,
                 normalized(reason)};
}

}  // namespace sceneflow::detail::exploring
