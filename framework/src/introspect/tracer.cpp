#include <algorithm>
#include <map>
#include <string>

#include <sceneflow/tracer.hpp>

#include "core/event_data.hpp"
#include "introspect/explanation.hpp"
#include "introspect/probe.hpp"
#include "introspect/trace_text.hpp"
#include "introspect/variable_view.hpp"

namespace sceneflow {
namespace detail {
namespace {

/// Seconds and milliseconds, in a column.
std::string timestamp(Duration time) {
  const auto milliseconds = std::chrono::floor<std::chrono::milliseconds>(time).count();
  std::string text = std::to_string(milliseconds / 1000) + '.' +
                     std::to_string(1000 + milliseconds % 1000).substr(1) + "s  ";
  return std::string(11 - std::min<std::size_t>(text.size(), 11), ' ') + text;
}

std::string describe(const Event& event) {
  const std::optional<std::string> text = text_form_of(event);
  return std::string{event.name()} + (text ? ' ' + *text : "");
}

std::string describe(RunStatus status, const Outcome* outcome) {
  const bool has_reason = status == RunStatus::faulted && outcome != nullptr;
  return std::string{to_string(status)} + (has_reason ? ": " + outcome->reason() : "");
}

std::string describe_move(const Plan& plan) {
  const std::string from{plan.from->name};
  if (plan.to == nullptr) return from + " stays";
  const char* move = plan.move == Move::push ? " pushes " : pops(plan.move) ? " pops to " : " -> ";
  return from + move + std::string{plan.to->name};
}

}  // namespace
}  // namespace detail

/// An event from outside, a transition, a pause and the end are headings. Their effects are
/// indented.
class Tracer::Listener final : public detail::Probe {
 public:
  Listener(const MachineRef& traced, std::function<void(std::string_view)> write, Options options)
      : Probe(traced), write_(std::move(write)), options_(options) {}

 private:
  using Chart = detail::Chart;
  using CommandNode = detail::CommandNode;

  void on_sent(const Chart& flow, const Event& event, bool from_outside) override {
    if (from_outside) return heading(flow, "event " + detail::describe(event));
    item(flow, "send " + detail::describe(event));
  }

  void on_delivered(const Chart& flow, const Event& event, Delivery how) override {
    if (how == Delivery::queued) item(flow, "defer " + std::string{event.name()});
    // An inner flow is offered every event, and most are not meant for it.
    if (how != Delivery::ignored || (is_inner(flow) && !is_spawned(flow))) return;
    const std::string type{
        is_inner(flow) ? "" : detail::missing_payload(detail::inspect(machine()), event)};
    item(flow, "ignore " + std::string{event.name()} +
                   (type.empty() ? "" : " (it holds no " + type + ')'));
    if (!options_.reasons) return;
    for (const std::string& reason : detail::why_ignored(flow, event)) item(flow, "  " + reason);
  }

  void before_transition(const Chart& flow, const detail::Plan& plan, const Cause& cause) override {
    heading(flow, detail::describe_move(plan) + " (" + detail::describe_cause(plan, cause) +
                      detail::describe_modifiers(plan) + ')');
  }

  void on_state(const Chart& flow, const detail::CompiledState& state,
                detail::Moment moment) override {
    if (state.parent != nullptr) item(flow, detail::describe_moment(moment, state.name));
  }

  void on_action(const Chart& flow, const detail::Action& action) override {
    if (action.kind == detail::Action::Kind::log) item(flow, "log " + action.text);
    if (!action.callback.name.empty()) item(flow, "do " + action.callback.name);
  }

  void on_variable_set(const Chart& flow, detail::VariableId id, bool from_outside) override {
    detail::VariableView variable = detail::variable_in(flow, id);
    variable.path = running_definition(flow).model.variables[id].name;
    heading(flow, (from_outside ? "set " : "  set ") + describe_variable(variable));
  }

  void on_command_started(const CommandNode& command) override {
    item(flow_of(command),
         "start " + std::string{name_of(command)} + (is_modal(command) ? " (modal)" : ""));
  }

  void on_skip(const CommandNode& command, bool from_outside) override {
    heading(flow_of(command), (from_outside ? "skip " : "  skip ") + std::string{name_of(command)});
  }

  void on_command_stopped(const CommandNode& command) override {
    item(flow_of(command), "stop " + std::string{name_of(command)} + " (" +
                               detail::describe(status_of(command), &command_outcome(command)) +
                               ')');
  }

  void on_paused(bool paused) override { heading(chart(), paused ? "pause" : "resume"); }

  void on_finished(const Chart& flow) override {
    labels_.erase(&flow);
    if (is_inner(flow)) return;  // its command's stop is traced
    heading(flow, "end (" + detail::describe(status_of(flow), machine().outcome()) + ')');
  }

  void item(const Chart& flow, const std::string& text) { heading(flow, "  " + text); }

  void heading(const Chart& flow, const std::string& text) {
    std::string line = detail::timestamp(loop().now());
    line.append(4 * nesting_of(flow), ' ');
    // A name or a reason may hold anything, and must stay on its line.
    for (const char letter : label_of(flow) + text) {
      line += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    write_(line);
  }

  /// Tells spawned flows apart, as in "enemy#2: ".
  std::string label_of(const Chart& flow) {
    if (!is_spawned(flow)) return {};
    std::string& label = labels_[&flow];
    const std::string& name = running_definition(flow).model.name;
    if (label.empty()) label = name + '#' + std::to_string(++spawned_) + ": ";
    return label;
  }

  std::function<void(std::string_view)> write_;
  Options options_;
  std::map<const Chart*, std::string> labels_;
  std::size_t spawned_ = 0;
};

Tracer::Tracer(const MachineRef& machine, std::function<void(std::string_view line)> write)
    : Tracer(machine, std::move(write), Options{}) {}

Tracer::Tracer(const MachineRef& machine, std::function<void(std::string_view line)> write,
               const Options& options) {
  if (!write) detail::refuse("Tracer: it needs a function to write its lines");
  listener_ = std::make_unique<Listener>(machine, std::move(write), options);
}

Tracer::Tracer(Tracer&& other) noexcept = default;
Tracer& Tracer::operator=(Tracer&& other) noexcept = default;
Tracer::~Tracer() = default;

}  // namespace sceneflow
