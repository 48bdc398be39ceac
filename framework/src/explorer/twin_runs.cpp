#include "explorer/twin_runs.hpp"

#include <algorithm>
#include <set>

#include "command/command_node.hpp"
#include "core/names.hpp"
#include "explorer/comma_list.hpp"
#include "explorer/watch.hpp"
#include "introspect/view_queries.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// The first state of that name in or below `top`, or null.
const StateView* find_state(const FlowView& flow, const StateView& top, std::string_view name) {
  const StateView* found = nullptr;
  const auto look = [&](const FlowView& /*flow*/, const StateView& view) {
    if (found == nullptr && view.state->name == name) found = &view;
    return found == nullptr;
  };
  const auto pass = [](const CommandView& /*command*/) {};
  ViewVisitor<decltype(look), decltype(pass)>{look, pass}.visit(flow, top);
  return found;
}

/// The own command of that state, if a skip of it would begin at once. Otherwise it is empty.
Handle skippable_command(const MachineRef& machine, std::string_view name) {
  const FlowView view = inspect(machine);
  const StateView* state = machine.paused() ? nullptr : find_state(view, view.root, name);
  if (state == nullptr || state->covered) return {};
  for (const CommandView& command : state->commands) {
    if (!command.decides_state || !is_own_command(*command.node)) continue;
    bool goes_on = false;  // itself, or in a modal
    visit_commands(command, [&](const CommandView& each) { goes_on = goes_on || !each.suspended; });
    if (goes_on) return Access::make<Handle>(*command.node);
  }
  return {};
}

/// Whether that state is the region, lies in it, or lies in a flow that it runs.
bool is_region_of(const FlowView& flow, const StateView& region, std::string_view state) {
  const StateId id = flow.definition->index.find(state);
  return id == no_state ? find_state(flow, region, state) != nullptr
                        : id == region.state->id || region.state->contains(id);
}

/// Cuts two long texts down to the place at which they part.
void cut_to_difference(std::string& left, std::string& right) {
  constexpr std::size_t margin = 60;
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
  for (std::string* text : {&left, &right}) {
    if (const std::size_t end = text->find(", ", same + margin); end != std::string::npos) {
      text->replace(end, std::string::npos, ", ...");
    }
    const std::size_t start = same > margin ? text->rfind(", ", same - margin) : std::string::npos;
    if (start != std::string::npos) text->replace(0, start, "...");
  }
}

}  // namespace

TwinRuns::TwinRuns(const ExplorerSettings& settings, FlowIndex& flows,
                   const StimulusSource& stimuli, const TwinCheck& check, std::uint64_t seed)
    : settings_(settings),
      stimuli_(stimuli),
      check_(check),
      plain_(settings, flows, seed),
      changed_(std::make_unique<TestRun>(settings, flows, seed)),
      schedule_{seed, {}} {}

std::string TwinRuns::location() const {
  return comma_list(innermost_states(inspect(plain_.driver().machine())));
}

void TwinRuns::take(const Step& step) {
  if (over()) return;
  if (step == check_.step) return check_.skips() ? skip() : checkpoint();
  const std::size_t before = plain_.schedule().steps.size();
  plain_.take(step);
  if (plain_.schedule().steps.size() == before) return;
  changed_->take(step);
  schedule_.steps.push_back(step);
  if (changed_at_) compare();
}

/// No save holds a pause, nor the delay that a test has given to an offload.
bool TwinRuns::can_be_saved() const {
  bool has_delayed_offload = false;
  if (settings_.offload_delay > Duration::zero()) {
    visit_commands(inspect(changed_->driver().machine()), [&](const CommandView& command) {
      has_delayed_offload = has_delayed_offload || command.wait.kind == WaitKind::offload;
    });
  }
  return !has_delayed_offload && !is_held_by_a_token(changed_->driver().machine());
}

void TwinRuns::checkpoint() {
  if (!can_be_saved()) return;
  schedule_.steps.push_back(check_.step);
  changed_at_ = location();
  const Result<Snapshot> snapshot = changed_->snapshot();
  if (!snapshot.warnings().empty()) warning_ = snapshot.warnings().front().message;
  if (!snapshot) {
    const std::string message =
        "A save in " + *changed_at_ + " fails: " + snapshot.problems().front().message;
    difference_ = Failure{testing::Finding::Kind::save, message, *changed_at_};
    return;
  }
  changed_ = std::make_unique<TestRun>(*changed_, snapshot.value());
  compare();
}

void TwinRuns::skip() {
  const Handle watched = skippable_command(plain_.driver().machine(), check_.step.name);
  if (watched.status() != RunStatus::running) return;
  schedule_.steps.push_back(check_.step);
  changed_at_ = check_.step.name;
  const Skip reached = skippable_command(changed_->driver().machine(), check_.step.name).skip();
  obstacle_ =
      reached == Skip::limit ? "it does not come to an end" : watch(plain_, watched, stimuli_);
  is_over_ = !obstacle_.empty();
  if (!is_over_) compare();
}

/// A skip leaves the rest of the machine standing, so the regions beside it are left out.
std::string TwinRuns::states_of(const TestRun& run) const {
  const MachineRef& machine = run.driver().machine();
  if (const Outcome* outcome = machine.outcome(); outcome != nullptr && !outcome->ok()) {
    return "a fault: " + outcome->reason();
  }
  std::vector<std::string> names;
  std::set<const StateView*> left_out;
  const auto add = [&](const FlowView& flow, const StateView& view) {
    if (left_out.contains(&view) || (flow.spawned && check_.skips())) return false;
    const auto is_skipped = [&](const StateView& region) {
      return is_region_of(flow, region, check_.step.name);
    };
    if (check_.skips() && view.state->shape == CompiledState::Shape::parallel &&
        std::ranges::any_of(view.children, is_skipped)) {
      for (const StateView& region : view.children) {
        if (!is_skipped(region)) left_out.insert(&region);
      }
    }
    if (view.state->parent == nullptr) return true;
    names.push_back(std::string{view.state->name} + (view.suspended ? " (suspended)" : ""));
    return true;
  };
  visit_view(inspect(machine), add, [](const CommandView& /*command*/) {});
  return comma_list(names) + (machine.finished() ? " (ended)" : "");
}

void TwinRuns::compare() {
  if (plain_.failure()) return;  // the search reports that
  has_compared_ = true;
  const std::string states = states_of(plain_);
  if (const std::string others = states_of(*changed_); others != states) {
    differ("the states", states, others);
  } else if (auto views = check_.compare(plain_.side(), changed_->side())) {
    cut_to_difference(views->first, views->second);
    differ("the view", views->first, views->second);
  } else if (changed_->failure()) {
    differ("the run", "no finding", in_quotes(changed_->failure()->message));
  }
  if (!check_.skips()) return;
  // Once the state has been left, the time that the skip has saved may show.
  const FlowView view = inspect(plain_.driver().machine());
  is_over_ = find_state(view, view.root, check_.step.name) == nullptr;
}

void TwinRuns::differ(const std::string& what, const std::string& plain,
                      const std::string& changed) {
  const std::string change = *changed_at_ + " changes " + what + ": " + changed;
  std::string message =
      check_.skips() ? "A skip of " + change + " when skipped, and " + plain + " when watched"
                     : "A save in " + change + " when restored, and " + plain + " otherwise";
  if (!warning_.empty()) message += "; " + warning_;
  const auto kind = check_.skips() ? testing::Finding::Kind::skip : testing::Finding::Kind::save;
  difference_ = Failure{kind, message, *changed_at_};
}

}  // namespace sceneflow::detail::exploring
