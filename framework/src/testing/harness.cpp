#include <algorithm>
#include <ostream>

#include <sceneflow/detail/stub.hpp>
#include <sceneflow/testing/harness.hpp>

#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "explorer/stubs.hpp"
#include "introspect/trace_text.hpp"
#include "introspect/tree.hpp"
#include "testing/harness_parts.hpp"

namespace sceneflow::testing {
namespace {

using detail::Step;

void take_or_refuse(detail::TestDriver& driver, const Step& step) {
  const Result<void> taken = driver.apply(step);
  if (!taken) detail::refuse(print_step(step) + ": " + taken.problems().front().message);
}

/// Notices an event of a script that is ignored since the script could not give its payload. A
/// replay that passed over it would seem to show that a bug is gone.
class PayloadCheck final : public detail::Probe {
 public:
  PayloadCheck(const MachineRef& machine, const detail::Script& script)
      : Probe(machine), script_(script) {}

  std::string error;

 private:
  void on_delivered(const detail::Chart& flow, const Event& event, Delivery how) override {
    if (how != Delivery::ignored || is_inner(flow)) return;
    const std::string type{detail::missing_payload(detail::inspect(machine()), event)};
    const auto sends_it = [&](const Step& step) {
      return step.kind == Step::Kind::send && step.name == event.name();
    };
    if (type.empty() || std::ranges::none_of(script_, sends_it)) return;
    error = detail::in_quotes(event.name()) + " was ignored, since it holds no " + type +
            "; give replay the samples that the explorer had, or the step a text";
  }

  const detail::Script& script_;
};

}  // namespace

AnyHarness::AnyHarness() = default;
AnyHarness::~AnyHarness() = default;

void AnyHarness::watch(detail::MachineBase& machine) {
  impl_ = std::make_unique<Parts>(loop_, machine);
}

Handle AnyHarness::follow(Handle command) {
  if (detail::has_named_states(base_machine())) return command;
  return impl_->command.emplace(std::move(command));
}

void AnyHarness::stub_type(const detail::TypeStub& stub) { install_stub(base_machine(), stub); }

const MachineRef& AnyHarness::base_machine() const noexcept { return impl_->driver.machine(); }

void AnyHarness::stub(std::string_view state, Outcome outcome, detail::AnyDuration delay) {
  stub_with(state, detail::stub_command(std::move(outcome), delay));
}

void AnyHarness::stub(std::string_view state) { stub(state, success(), detail::never); }

void AnyHarness::stub_with(std::string_view state, detail::CommandSpec command) {
  impl_->driver.stub(state, std::move(command));
}

void AnyHarness::delay_offloads(detail::AnyDuration delay) {
  impl_->driver.delay_offloads(delay.value());
}

void AnyHarness::start() { base_machine().start(); }

void AnyHarness::start_at(std::string_view state) {
  if (base_machine().status() == RunStatus::running) {
    detail::refuse("start_at: the machine is running; machine().apply_state() moves it");
  }
  impl_->driver.require_state("start_at", state);
  base_machine().apply_state(state);
}

void AnyHarness::advance(detail::AnyDuration total) {
  Duration left = total.value();
  if (left <= Duration::zero() || left == detail::never) return loop_.advance(total);

  const Duration frame = detail::frame_length_of(loop_);
  // The first frame is never skipped, since Asio may have handlers ready.
  for (bool is_first = true; left > Duration::zero(); is_first = false) {
    Duration step = std::min(frame, left);
    if (!is_first && !detail::needs_frame(loop_)) {
      const Duration idle =
          std::min(loop_.next_deadline().value_or(detail::never) - loop_.now(), left);
      step = std::min(left, ((idle - Duration{1}) / frame + 1) * frame);
    }
    loop_.advance(step);
    left -= step;
  }
}

void AnyHarness::succeed(std::string_view state) {
  if (base_machine().finished()) detail::refuse("succeed: the machine has ended");
  take_or_refuse(impl_->driver, {.kind = Step::Kind::succeed, .name = std::string{state}});
}

void AnyHarness::fail(std::string_view name, std::string_view reason) {
  if (base_machine().finished()) detail::refuse("fail: the machine has ended");
  Step step{.kind = Step::Kind::fail, .name = std::string{name}};
  if (!reason.empty()) step.text = reason;
  take_or_refuse(impl_->driver, step);
}

Result<void> AnyHarness::replay(std::string_view script, const std::vector<Event>& events) {
  Result<detail::Script> steps = detail::parse_script(script);
  if (!steps) return steps;

  if (const std::optional<std::uint64_t> seed = detail::parse_seed(script)) {
    if (Result<void> seeded = impl_->driver.use_seed(*seed); !seeded) return seeded;
  }
  impl_->driver.use_samples(events);
  if (!base_machine().finished()) start();
  PayloadCheck payloads{base_machine(), steps.value()};
  std::size_t number = 0;
  for (const Step& step : steps.value()) {
    ++number;
    Result<void> taken = impl_->driver.apply(step);
    if (!payloads.error.empty()) taken = detail::failure(payloads.error, step.place);
    if (taken) continue;
    Problem problem = taken.problems().front();
    problem.message = "the replay departs at step " + std::to_string(number) + ", " +
                      detail::format_duration(loop_.now()) + " in: " + problem.message;
    return Result<void>{{std::move(problem)}};
  }
  return {};
}

std::vector<std::string> AnyHarness::visited() const {
  std::vector<std::string> states;
  for (const detail::VisitLog::Visit& visit : impl_->log.visits()) states.push_back(visit.state);
  return states;
}

const std::vector<std::string>& AnyHarness::trace() const noexcept { return impl_->lines; }
const Coverage& AnyHarness::coverage() const noexcept { return impl_->log.coverage(); }

std::ostream& operator<<(std::ostream& out, const AnyHarness& harness) {
  out << "a machine at " << detail::format_duration(harness.loop_.now()) << "\nTrace:\n";
  for (const std::string& line : harness.trace()) out << line << '\n';
  return out << "Running:\n" << detail::print_tree(harness.base_machine(), "  ");
}

}  // namespace sceneflow::testing
