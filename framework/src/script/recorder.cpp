#include <sceneflow/recorder.hpp>

#include "core/event_data.hpp"
#include "introspect/probe.hpp"
#include "introspect/variable_view.hpp"
#include "script/known_names.hpp"
#include "script/payload_text.hpp"
#include "script/step.hpp"
#include "script/step_targets.hpp"
#include "script/words.hpp"

namespace sceneflow {
namespace detail {
namespace {

/// A script that grows at its end, where frames of one length merge into one step.
class ScriptWriter {
 public:
  void add_comment(const std::string& text) { add_line("# " + text); }
  void add(const Step& step) { add_line(print_step(step)); }

  void add_frame(Duration length) {
    if (frames_.length != length || frames_.repeats == Step::most_repeats) write_frames();
    frames_.length = length;
    ++frames_.repeats;
  }

  /// Notes which states the last step has led to. If that was one of several frames, the states
  /// before it are noted too, so that a replay can be neither early nor late.
  void expect(const std::vector<std::string_view>& active) {
    Step next{.kind = Step::Kind::expect, .states = {active.begin(), active.end()}};
    if (next == expected_ || active.empty()) return;
    if (frames_.repeats > 1 && !expected_.states.empty()) {
      --frames_.repeats;
      add(expected_);
      frames_.repeats = 1;
    }
    add(expected_ = std::move(next));
  }

  [[nodiscard]] std::string text() && {
    write_frames();
    return std::move(text_);
  }

 private:
  void add_line(const std::string& line) {
    write_frames();
    text_ += line + '\n';
  }

  void write_frames() {
    if (frames_.repeats > 0) text_ += print_step(frames_) + '\n';
    frames_.repeats = 0;
  }

  std::string text_;
  Step frames_{.repeats = 0};
  Step expected_;
};

}  // namespace
}  // namespace detail

/// It records one run of the machine, from its first entry to its end.
class Recorder::Listener final : public detail::Probe, detail::Alarm {
 public:
  explicit Listener(const MachineRef& recorded) : Probe(recorded) {
    if (!detail::is_unstarted(recorded)) {
      detail::refuse(
          "Recorder: a replay begins at the start, so make it before the machine starts");
    }
  }

  ~Listener() override {
    if (is_waiting_) unlink();
  }

  [[nodiscard]] std::string script() const {
    detail::ScriptWriter writer = writer_;
    if (phase_ == Phase::recording && !detail::is_in_step(machine())) {
      if (loop().now() > recorded_until_) writer.add_frame(loop().now() - recorded_until_);
      writer.expect(machine().active());
    }
    return detail::print_seed(seed()) + std::move(writer).text();
  }

 private:
  using Chart = detail::Chart;
  using Step = detail::Step;
  enum class Phase : unsigned char { idle, recording, done };

  /// A replay may change the seed until the machine starts. So it is read before the first entry,
  /// action or command, any of which may draw a number.
  [[nodiscard]] std::uint64_t seed() const {
    return seed_.value_or(detail::Access::impl(detail::generator_of(machine())));
  }

  void on_action(const Chart& /*flow*/, const detail::Action& /*action*/) override {
    seed_ = seed();
  }
  void on_command_started(const detail::CommandNode& /*command*/) override { seed_ = seed(); }

  void on_state(const Chart& /*flow*/, const detail::CompiledState& /*state*/,
                detail::Moment /*moment*/) override {
    if (phase_ == Phase::idle) {
      phase_ = Phase::recording;
      seed_ = seed();
      recorded_until_ = loop().now();
      wait_for_frame();
    }
    has_moved_ = true;
  }

  void on_sent(const Chart& flow, const Event& event, bool from_outside) override {
    if (!from_outside || phase_ != Phase::recording) return;
    if (is_spawned(flow)) {
      return note_gap(detail::as_word(event.name()) + " was sent to a spawned flow");
    }
    if (is_inner(flow)) return;
    Step step{.kind = Step::Kind::send,
              .name = std::string{event.name()},
              .text = detail::text_form_of(event)};
    // A replay would make a string into the type that has its event's name.
    if (event.payload<std::string>() && detail::find_event_kind(machine(), event.name())) {
      step.text.reset();
    }
    if (const Args* args = event.payload<Args>();
        args && detail::names_in(machine()).reads_payload_entries) {
      step.text = detail::print_payload_entries(*args);
    }
    catch_up();
    if (detail::has_data(event) && !step.text) {
      writer_.add_comment("the next event's payload has no text form");
    }
    writer_.add(step);
  }

  void on_variable_set(const Chart& flow, detail::VariableId id, bool from_outside) override {
    if (!from_outside || phase_ == Phase::done) return;
    const auto [path, value] = detail::variable_in(flow, id);
    if (phase_ == Phase::idle) {
      return writer_.add_comment(path + " was set before the start, which a replay lacks");
    }
    catch_up();
    writer_.add(detail::make_set(path, text_of(value)));
  }

  void on_signal(const detail::CommandNode& command) override {
    if (phase_ != Phase::recording) return;
    note_gap("a signal came to " + detail::as_word(name_of(command)));
  }

  void on_skip(const detail::CommandNode& command, bool from_outside) override {
    if (!from_outside || phase_ != Phase::recording) return;
    std::string name;
    if (is_own_command(command) && !is_inner(flow_of(command))) {
      name = state_of(command).name;
    } else {
      const detail::FlowView view = detail::inspect(machine());
      for (detail::StepTarget& target : step_targets(view)) {
        if (target.command->node == &command) name = std::move(target.name);
      }
    }
    if (name.empty()) return note_gap(detail::as_word(name_of(command)) + " was to be skipped");
    catch_up();
    writer_.add({.kind = Step::Kind::skip, .name = std::move(name)});
  }

  void note_gap(const std::string& what) {
    catch_up();
    writer_.add_comment(what + ", which a replay lacks");
  }

  void on_paused(bool paused) override {
    if (phase_ != Phase::recording) return;
    catch_up();
    writer_.add({.kind = paused ? Step::Kind::pause : Step::Kind::resume});
  }

  void on_finished(const Chart& flow) override {
    if (is_inner(flow) || phase_ != Phase::recording) return;
    catch_up();
    if (status_of(flow) == RunStatus::terminated) writer_.add({.kind = Step::Kind::stop});
    phase_ = Phase::done;
  }

  /// A frame has ended.
  void ring() noexcept override {
    is_waiting_ = false;
    if (phase_ != Phase::recording) return;
    add_frame();
    wait_for_frame();
  }

  void wait_for_frame() {
    loop().ring_after_frame(*this);
    is_waiting_ = true;
  }

  /// Before a step: writes the time that has passed in a frame that is still under way, or on the
  /// wall clock without a frame.
  void catch_up() {
    if (loop().now() > recorded_until_) return add_frame();
    note_states();
  }

  void add_frame() {
    writer_.add_frame(loop().now() - std::exchange(recorded_until_, loop().now()));
    note_states();
  }

  void note_states() {
    if (std::exchange(has_moved_, false)) writer_.expect(machine().active());
  }

  std::optional<std::uint64_t> seed_;
  detail::ScriptWriter writer_;
  Duration recorded_until_{};
  Phase phase_ = Phase::idle;
  bool has_moved_ = false;   // since the last `expect`
  bool is_waiting_ = false;  // for the end of a frame
};

Recorder::Recorder(const MachineRef& machine) : listener_(std::make_unique<Listener>(machine)) {}
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

std::string Recorder::script() const { return listener_ ? listener_->script() : std::string{}; }

}  // namespace sceneflow
