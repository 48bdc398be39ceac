// `each`, `stack` and `to_string`.

#include <array>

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

/// Finds the part of an object that has the type or role which `each` is asked for.
class Matcher {
 public:
  explicit Matcher(const TypeId& wanted) noexcept : wanted_(wanted) {}

  /// Calls `use` with that part of the object after `record`, if it has one, and gives the result.
  /// `Type` is a `CommandType` or a `ResourceType`.
  template <class Record, class Type, class Use>
  SCENEFLOW_INLINE bool with_part(Record& record, const Type& type, const Use& use) {
    Known& known = known_[reinterpret_cast<std::uintptr_t>(&type) / sizeof(Known) % known_.size()];
    if (known.type != &type) [[unlikely]] {
      if (type.roles == nullptr && type.id.size != wanted_.size) return false;
      void* part = view_as(wanted_, type.id, type.roles, place_after(&record, type.alignment));
      if (part == nullptr) return false;
      known = {type.alignment <= Pool::alignment ? &type : nullptr,
               static_cast<std::byte*>(part) - reinterpret_cast<std::byte*>(&record)};
    }
    return use(reinterpret_cast<std::byte*>(&record) + known.offset);
  }

 private:
  /// All objects of a type have the part at the same distance from their record, unless they need
  /// more alignment than the pool gives.
  struct Known {
    const void* type;
    std::ptrdiff_t offset;
  };

  const TypeId& wanted_;
  std::array<Known, 16> known_{};  // by the type's address
};

/// One call of `each`. Its functions give true once the visit is over.
template <bool is_reversed>
class Painter {
 public:
  Painter(Chart& chart, const TypeId& type, EachVisitor& visitor) noexcept
      : tour_(chart, visitor.is_over),
        matcher_(type),
        visitor_(visitor),
        pauses_(chart.scheduler.paused() ? 1 : 0) {}

  /// `around` is how the chart's owner stands.
  bool visit(Chart& chart, Standing around) {
    return chart.running() && visit(chart, chart.root, around);
  }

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

  SCENEFLOW_NOINLINE bool visit_resources(StateNode& node, Standing standing) {
    Resource* const newest = node.newest_resource();  // what is provided meanwhile is not visited
    Resource* resource = newest;
    while (!is_reversed && resource->older != nullptr) resource = resource->older;
    tour_.current = &node;
    const auto give = [&visitor = visitor_, standing](void* part) {
      return call(visitor, part, standing);
    };
    while (true) {
      if (matcher_.with_part(*resource, *resource->type, give)) return true;
      if (!is_reversed && resource == newest) return false;
      resource = is_reversed ? resource->older : resource->newer;
      if (is_reversed && resource == nullptr) return false;
    }
  }

  SCENEFLOW_NOINLINE bool visit_children(const Node& parent, Standing running) {
    if (running == Standing::suspended) running = Standing::active;  // for one that is exempt
    Node* youngest = parent.youngest_child();  // what is spawned meanwhile is not visited
    while (youngest != nullptr && youngest->ending()) youngest = youngest->older_sibling();
    if (youngest == nullptr) return false;
    Node* child = youngest;
    while (!is_reversed && child->older_sibling() != nullptr) child = child->older_sibling();
    EachVisitor& visitor = visitor_;
    const auto pauses = static_cast<std::uint16_t>(parent.pause_count());
    const Standing usual = standing_of(parent, running);
    while (true) {
      // Most are plain subcommands, without any of their own.
      if (child->is_command() && child->life() == Life::running && child->pause_count() == pauses &&
          child->youngest_child() == nullptr && child->as_command().role() != Role::modal)
          [[likely]] {
        if (visit_itself(visitor, child->as_command(), usual)) return true;
      } else if (visit_child(*child, running)) {
        return true;
      }
      if (!is_reversed && child == youngest) return false;
      child = is_reversed ? child->older_sibling() : child->younger_sibling();
      if (is_reversed && child == nullptr) return false;
    }
  }

  SCENEFLOW_NOINLINE bool visit_child(Node& node, Standing running) {
    if (node.ending()) return false;
    if (!node.is_command()) return visit_helper(node, running);
    return node.as_command().role() != Role::modal && visit(node.as_command(), running);
  }

  SCENEFLOW_INLINE bool visit(CommandNode& command, Standing running) {
    return in_order(
        [&] {
          return !command.ending() &&
                 visit_itself(visitor_, command, standing_of(command, running));
        },
        [&] { return visit_children(command, running); });
  }

  SCENEFLOW_INLINE bool visit_itself(EachVisitor& visitor, CommandNode& command,
                                     Standing standing) {
    return command.command() != nullptr &&
           matcher_.with_part(command, *command.type(), [&](void* part) {
             tour_.current = &command;
             return call(visitor, part, standing);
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
      if (modal.dialog().ending()) return false;
      return visit(modal.dialog(), running == Standing::suspended ? Standing::active : running);
    });
  }

  template <class T, class Tag, class Visitor>
  static bool any_of(const List<T, Tag>& list, const Visitor& visit) {
    const T* const last = list.back();
    for (const T* item = is_reversed ? last : list.front(); item != nullptr;
         item = is_reversed ? list.before(*item) : list.after(*item)) {
      if (visit(*item)) return true;
      if (!is_reversed && item == last) break;
    }
    return false;
  }

  [[nodiscard]] Standing standing_of(const Node& node, Standing running) const noexcept {
    return node.pause_count() > pauses_ ? Standing::suspended : running;
  }

  /// If the call destroys the machine, nothing of it may be looked at afterwards.
  SCENEFLOW_INLINE static bool call(EachVisitor& visitor, void* part, Standing standing) {
    visitor.call(part, standing, visitor);
    return visitor.is_over;
  }

  Tour tour_;
  Matcher matcher_;
  EachVisitor& visitor_;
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
void paint(const MachineRef& machine, const TypeId& type, EachVisitor& visitor) {
  Chart& chart = chart_of(machine);
  Scheduler& scheduler = chart.scheduler;
  if (!chart.running()) return;
  Painter<is_reversed> painter{chart, type, visitor};
  if (scheduler.settles_after_every_step()) scheduler.set_quiet(true);  // drawing polls nothing
  painter.visit(chart, standing_of_owner(chart));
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

void visit_bottom_first(const MachineRef& machine, const TypeId& type, EachVisitor& visitor) {
  paint<false>(machine, type, visitor);
}

void visit_top_first(const MachineRef& machine, const TypeId& type, EachVisitor& visitor) {
  paint<true>(machine, type, visitor);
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
