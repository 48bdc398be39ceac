#include "machine/chart.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/suspensions.hpp"

namespace sceneflow::detail {
namespace {

using Shape = CompiledState::Shape;

void validate_regions(const Activation& state) {
  const Activation* region = state.child;
  for (const StateId id : state.compiled->model->children) {
    if (state.compiled->beside(id).shape == Shape::history) continue;
    SCENEFLOW_ASSERT(region != nullptr && region->compiled->id == id && !region->suspended,
                     "each region of an active parallel state is active, in order");
    region = region->next;
  }
  SCENEFLOW_ASSERT(region == nullptr, "a parallel state has only its regions");
}

void validate_stack(const Activation& state) {
  // A machine without a flow has no state until one is applied.
  SCENEFLOW_ASSERT(state.child != nullptr || state.parent == nullptr,
                   "an active compound state has an active child");
  for (const Activation* layer = state.child; layer != nullptr; layer = layer->next) {
    SCENEFLOW_ASSERT(layer->suspended == (layer != state.child),
                     "all of a stack but its top is suspended");
  }
}

void validate_pauses(const Chart& chart, const Activation& state) {
  if (const auto* suspensions = chart.parts.find<Suspensions>()) {
    return suspensions->validate(state);
  }
  state.node->for_each_node([&]([[maybe_unused]] const Node& node) {
    SCENEFLOW_ASSERT(&node.host() != &chart || node.pause_count() == state.node->pause_count(),
                     "a node is paused with its state");
  });
}

std::size_t validate_state(const Chart& chart, const Activation& state, unsigned pauses) {
  const CompiledState& compiled = *state.compiled;
  SCENEFLOW_ASSERT(&compiled == &chart.table()[compiled.id], "a state is of the chart's table");
  SCENEFLOW_ASSERT(!state.left && state.exit_actions_run == 0,
                   "between steps, no state is being left");
  SCENEFLOW_ASSERT(state.needs_leaving || state.parent == nullptr ||
                       (!state.node && !state.suspended && compiled.exit_actions.empty()),
                   "a state that has anything to clean up is marked");
  SCENEFLOW_ASSERT(!state.covered || state.suspended, "a covered state is suspended");
  SCENEFLOW_ASSERT(compiled.shape != Shape::history, "a history is never active");
  SCENEFLOW_ASSERT(compiled.shape != Shape::leaf || !state.child, "a leaf has no active child");
  if (compiled.shape == Shape::parallel) validate_regions(state);
  if (compiled.shape == Shape::compound) validate_stack(state);
  const auto* exits = chart.parts.find<GracefulExits>();
  SCENEFLOW_ASSERT(state.exiting_gracefully == (exits != nullptr && exits->find(state) != nullptr),
                   "a state is marked while it has a graceful exit under way");

  std::size_t seen = 1;
  if (state.node != nullptr) {
    SCENEFLOW_ASSERT(state.node->pause_count() == pauses + (state.is_dormant() ? 1 : 0),
                     "a state's node is paused once by its owner's pauses, and once if suspended");
    seen += state.node->validate();
    validate_pauses(chart, state);
  }
  for (const Activation* child = state.child; child != nullptr; child = child->next) {
    SCENEFLOW_ASSERT(child->parent == &state && child->compiled->parent == &compiled,
                     "the configuration follows the flow's hierarchy");
    seen += validate_state(chart, *child, pauses);
  }
  return seen;
}

}  // namespace

std::size_t Chart::validate() const noexcept {
  SCENEFLOW_ASSERT(phase != Phase::halting, "a chart is not left half ended");
  if (!running()) {
    SCENEFLOW_ASSERT(root.node == nullptr && internal_events.empty(), "an ended chart has no work");
    return 1;
  }
  const unsigned pauses = pause_count();
  internal_events.for_each([&](const InternalEvent& event) {
    SCENEFLOW_ASSERT(pauses > 0 || (event.state != nullptr && event.state->is_dormant()),
                     "between steps, an internal event waits only for a pause or a push to end");
  });
  SCENEFLOW_ASSERT((phase == Phase::ending) == (root.child && root.child->compiled->final),
                   "a chart is ending while it is in a top-level final state");
  return validate_state(*this, root, pauses);
}

}  // namespace sceneflow::detail
