// `each`, `stack` and `to_string`.

#include <sceneflow/screens.hpp>

#include "command/tour.hpp"
#include "introspect/tree.hpp"
#include "machine/machine.hpp"
#include "machine/overlap.hpp"
#include "machine/suspensions.hpp"

namespace sceneflow {
namespace detail {
namespace {

/// Visits the children of `state` in the painter's order or its reverse, until `visit` gives true.
template <bool is_reversed, class Visitor>
SCENEFLOW_INLINE bool any_child(Activation& state, const Visitor& visit) {
  if (state.child->next == nullptr) return visit(*state.child);
  // Regions are listed in the painter's order, and a stack against it.
  if (state.has_regions() == is_reversed) {
    return !visit_children_backwards(state, [&](Activation* child) { return !visit(*child); });
  }
  for (Activation* child = state.child; child != nullptr; child = child->next) {
    if (visit(*child)) return true;
  }
  return false;
}

/// One call of `each`. Its functions give true once the visit is over.
template <bool is_reversed>
class Painter {
 public:
  Painter(const Scheduler& scheduler, const TypeId& type, EachVisitor visitor) noexcept
      : scheduler_(scheduler),
        type_(type),
        visitor_(visitor),
        pauses_(scheduler.paused() ? 1 : 0) {}

  /// `around` is how the chart's owner stands.
  bool visit(Chart& chart, Standing around) {
    return chart.running() && visit(chart, chart.root, around);
  }

  bool is_handled = false;

 private:
  /// Runs the parts in order, or in reverse.
  template <class First, class... Rest>
  SCENEFLOW_INLINE static bool in_order(const First& first, const Rest&... rest) {
    if constexpr (sizeof...(rest) == 0) {
      return first();
    } else {
      return is_reversed ? in_order(rest...) || first() : first() || in_order(rest...);
    }
  }

  bool visit(Chart& chart, Activation& state, Standing around) {
    // That of its commands which run. The others tell by their pauses.
    const Standing running = state.covered ? std::max(around, Standing::covered) : around;
    const bool is_held = state.under_modal || (state.suspended && !state.covered);
    const Standing own = is_held ? Standing::suspended : running;
    StateNode* node = state.node != nullptr && !state.node->ending() ? state.node : nullptr;
    return in_order(
        [&] { return chart.parts.has_any<Overlaps>() && visit_leaving(chart, state); },
        [&] { return node != nullptr && node->newest_resource() && visit_resources(*node, own); },
        [&] { return node != nullptr && node->youngest_child() && visit_children(*node, running); },
        [&] {
          return state.child != nullptr && any_child<is_reversed>(state, [&](Activation& child) {
                   return visit(chart, child, own);
                 });
        },
        [&] { return state.under_modal && visit_modals(chart, state, running); });
  }

  bool visit_resources(StateNode& node, Standing standing) {
    Resource* const newest = node.newest_resource();  // what is provided meanwhile is not visited
    Resource* resource = newest;
    while (!is_reversed && resource->older != nullptr) resource = resource->older;
    for (; resource != nullptr; resource = is_reversed ? resource->older : resource->newer) {
      if (void* object = resource->as(type_); object && call(node, object, standing)) return true;
      if (!is_reversed && resource == newest) break;
    }
    return false;
  }

  bool visit_children(const Node& parent, Standing running) {
    Node* youngest = parent.youngest_child();  // what is spawned meanwhile is not visited
    while (youngest != nullptr && youngest->ending()) youngest = youngest->older_sibling();
    if (youngest == nullptr) return false;
    Node* child = youngest;
    while (!is_reversed && child->older_sibling() != nullptr) child = child->older_sibling();
    while (true) {
      const bool is_modal = child->is_command() && child->as_command().role() == Role::modal;
      if (!is_modal && !child->ending() && visit(*child, running)) return true;
      if (is_reversed ? child->older_sibling() == nullptr : child == youngest) return false;
      if (parent.ending()) return false;
      child = is_reversed ? child->older_sibling() : child->younger_sibling();
    }
  }

  SCENEFLOW_INLINE bool visit(Node& node, Standing running) {
    if (!node.is_command()) return visit_helper(node, running);
    CommandNode& command = node.as_command();
    return in_order(
        [&] {
          if (command.command() == nullptr || (is_reversed && command.ending())) return false;
          const CommandType& type = *command.type();
          void* object = view_as(type_, type.id, type.roles, place_after(&command, type.alignment));
          return object != nullptr && call(command, object, standing_of(command, running));
        },
        [&] {
          return command.youngest_child() && !command.ending() && visit_children(command, running);
        });
  }

  SCENEFLOW_INLINE bool visit_helper(Node& helper, Standing running) {
    if (helper.youngest_child() != nullptr) return visit_children(helper, running);
    // Only a helper that waits for nothing or for events has a flow inside.
    if (helper.wait() != Wait::nothing && helper.wait() != Wait::event) return false;
    Host* inner = helper.inner_host();
    return inner != nullptr && visit(static_cast<Chart&>(*inner), standing_of(helper, running));
  }

  SCENEFLOW_NOINLINE bool visit_leaving(Chart& chart, const Activation& state) {
    return any_of(*chart.parts.find<Overlaps>(), [&](const Overlap& overlap) {
      const auto& nodes = overlap.left.nodes;
      const Node* command = overlap.youngest_child();
      for (std::size_t i = 0; i < nodes.size() && &overlap.entered == &state; ++i) {
        if (command == nullptr || command->ending()) break;
        StateNode& node = *nodes[is_reversed ? i : nodes.size() - 1 - i];
        if (node.newest_resource() && visit_resources(node, Standing::leaving)) return true;
      }
      return false;
    });
  }

  SCENEFLOW_NOINLINE bool visit_modals(Chart& chart, const Activation& state, Standing running) {
    return any_of(chart.parts.find<Suspensions>()->modals, [&](const Modal& modal) {
      if (!modal.is_open_over(state) || modal.dialog().parent() == nullptr) return false;
      for (const Node* at = &modal.dialog(); at != state.node; at = at->parent()) {
        if (at->ending()) return false;
      }
      return visit(modal.dialog(), running);
    });
  }

  template <class T, class Visitor>
  static bool any_of(const List<T, T>& list, const Visitor& visit) {
    const T* const last = list.back();
    for (const T* item = is_reversed ? last : list.front(); item != nullptr;
         item = is_reversed ? list.before(*item) : list.after(*item)) {
      if (visit(*item)) return true;
      if (!is_reversed && item == last) break;
    }
    return false;
  }

  [[nodiscard]] Standing standing_of(const Node& node, Standing running) const noexcept {
    if (node.pause_count() > pauses_) return Standing::suspended;
    return running == Standing::suspended ? Standing::active : running;  // it is exempt
  }

  /// If the call destroys the machine, nothing of it may be looked at afterwards.
  SCENEFLOW_INLINE bool call(Node& owner, void* object, Standing standing) {
    const Pin pin{owner};
    is_handled = visitor_(object, standing);
    return is_handled || scheduler_.dead();
  }

  const Scheduler& scheduler_;
  const TypeId& type_;
  EachVisitor visitor_;
  unsigned pauses_;  // that the whole machine has
};

Standing standing_of_owner(const Chart& chart) noexcept {
  Standing standing = Standing::active;
  for (const Node* owner = chart.owner(); owner != nullptr; owner = chart_of(*owner).owner()) {
    if (owner->suspended()) return Standing::suspended;
    if (Scope::is_deaf(*owner)) standing = Standing::covered;
  }
  return standing;
}

template <bool is_reversed>
bool paint(const MachineRef& machine, const TypeId& type, EachVisitor visitor) {
  Chart& chart = chart_of(machine);
  Scheduler& scheduler = chart.scheduler;
  if (!chart.running()) return false;
  const Tour tour{chart};
  if (scheduler.settles_after_every_step()) scheduler.set_quiet(true);  // drawing polls nothing
  Painter<is_reversed> painter{scheduler, type, visitor};
  painter.visit(chart, standing_of_owner(chart));
  return painter.is_handled;
}

void list_states(Activation& state, std::vector<std::string_view>& names) {
  if (state.parent != nullptr) names.push_back(state.compiled->name);
  if (state.child == nullptr) return;
  any_child<false>(state, [&](Activation& child) {
    if (!child.left) list_states(child, names);
    return false;
  });
}

}  // namespace

bool visit_bottom_first(const MachineRef& machine, const TypeId& type, EachVisitor visitor) {
  return paint<false>(machine, type, visitor);
}

bool visit_top_first(const MachineRef& machine, const TypeId& type, EachVisitor visitor) {
  return paint<true>(machine, type, visitor);
}

std::string running_tree(const MachineRef& machine) { return print_tree(machine, ""); }

}  // namespace detail

std::vector<std::string_view> MachineRef::stack() const {
  std::vector<std::string_view> names;
  detail::Chart& chart = detail::chart_of(*this);
  if (chart.running()) detail::list_states(chart.root, names);
  return names;
}

}  // namespace sceneflow
