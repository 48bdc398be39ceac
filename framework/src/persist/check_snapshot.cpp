#include <algorithm>
#include <array>
#include <cmath>
#include <memory_resource>

#include "core/names.hpp"
#include "core/utf8.hpp"
#include "flow/renames.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/histories.hpp"
#include "machine/saved_payloads.hpp"
#include "persist/carry_variables.hpp"
#include "persist/matching.hpp"
#include "persist/restore.hpp"

namespace sceneflow::detail {
namespace {

class SnapshotCheck {
  using Shape = CompiledState::Shape;

 public:
  SnapshotCheck(const Definition& flow, Findings& findings)
      : flow_(flow), renames_(flow), findings_(findings) {}

  void run(const Save& save) {
    if (!is_of_this_flow(save)) return;
    if (!std::isfinite(save.time_scale) || save.time_scale < 0) {
      refuse("its time scale is negative or not finite");
    }
    check_time(save.time);
    check_variables(flow_.model, save.variables, findings_);
    check_time(save.freeze);
    for (const SavedEvent& event : save.events) check_event(event);
    std::pmr::vector<const CompiledState*> compiled_states{&memory_};
    compiled_states.reserve(save.states.size());
    compiled_states.push_back(&flow_.table[root_state]);
    for (const Save::State& state : std::span{save.states}.subspan(1)) {
      compiled_states.push_back(find(state.name));
    }
    for (const SavedHistory& history : save.histories) check_history(history);
    if (std::ranges::count(compiled_states, nullptr) > 0) return;
    check_configuration(save.states, compiled_states);
    for (std::size_t i = 0; i < compiled_states.size(); ++i) {
      check_state(save.states[i], *compiled_states[i]);
    }
  }

 private:
  void refuse(const std::string& why) { findings_.error({}, "cannot restore the save: " + why); }

  void impossible(const std::string& why) { refuse("its set of states is impossible: " + why); }

  bool is_of_this_flow(const Save& save) {
    const std::string& own = flow_.model.name;
    if (!own.empty() && !save.flow.empty() && save.flow != own) {
      refuse("it is from another flow, " + in_quotes(save.flow) + ", not " + in_quotes(own));
      return false;
    }
    if (save.states.empty() || !save.states.front().name.empty()) {
      impossible("it does not begin with the flow itself");
      return false;
    }
    return true;
  }

  const CompiledState* find(const std::string& state) {
    const CompiledState* compiled = renames_.find(state);
    if (compiled != nullptr) return compiled;
    // A suggestion reads every name, so none is made for an error that is only counted.
    refuse(findings_.is_full()
               ? ""
               : flow_.index.unknown(state) + " (either it was renamed, and needs was(\"" +
                     abridged(state, 200) + "\"), or the save is from another flow)");
    return nullptr;
  }

  void check_time(Duration time) {
    if (time < Duration::zero() || time > longest_saved_time) {
      refuse("a time is negative or over 100 years");
    }
  }

  void check_event(const SavedEvent& event) {
    check_time(event.delay);
    if (!event.payload.empty() && !read_event(flow_, event)) {
      refuse("the flow cannot read the payload of the held event " + in_quotes(event.name));
    }
  }

  void check_cause(const std::string& cause, const CompiledState& state) {
    if (!cause.empty() && RestoredCause{flow_, cause}.empty()) {
      refuse("the flow cannot read the cause that is saved with " + name(state));
    }
  }

  void check_progress(const std::vector<Save::Entry>& progress, const std::string& command) {
    for (const Save::Entry& entry : progress) {
      if (const char* flaw = flaw_of(entry)) {
        return refuse("an entry in the progress of " + in_quotes(command) + ' ' + flaw);
      }
      check_progress(entry.progress, command);
    }
  }

  void check_configuration(const std::vector<Save::State>& states,
                           std::span<const CompiledState* const> compiled_states) {
    using Listed = std::pair<StateId, std::size_t>;  // a state, and its place in the save
    std::pmr::vector<Listed> sorted(states.size(), &memory_);
    for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = {compiled_states[i]->id, i};
    if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
    const auto first_place_of = [&](const CompiledState& state) {
      const auto found = std::ranges::lower_bound(sorted, state.id, {}, &Listed::first);
      return found != sorted.end() && found->first == state.id ? found->second : sorted.size();
    };
    std::pmr::vector<std::size_t> active_children(states.size(), &memory_);
    if (states[0].suspended) impossible("the flow itself is suspended");
    for (std::size_t i = 1; i < compiled_states.size(); ++i) {
      const CompiledState& compiled = *compiled_states[i];
      const bool suspended = states[i].suspended;
      const std::size_t parent = first_place_of(*compiled.parent);
      if (compiled.shape == Shape::history) return impossible(name(compiled) + " is a history");
      if (parent > i) {
        return impossible(name(compiled) + " is there without its parent " +
                          name(*compiled.parent));
      }
      if (compiled.parent->shape == Shape::compound ? active_children[parent] > 0 : suspended) {
        return impossible(name(compiled) + " cannot be " + (suspended ? "suspended" : "active") +
                          " beside its siblings");
      }
      active_children[parent] += suspended ? 0U : 1U;
      if (first_place_of(compiled) != i) return impossible(name(compiled) + " is there twice");
    }
    for (std::size_t i = 0; i < compiled_states.size(); ++i) {
      const CompiledState* compiled = compiled_states[i];
      const auto is_state = [&](StateId id) { return flow_.table[id].shape != Shape::history; };
      const auto needed = static_cast<std::size_t>(
          compiled->shape == Shape::compound
              ? 1
              : std::ranges::count_if(compiled->model->children, is_state));
      if (active_children[i] != needed) {
        impossible(name(*compiled) + (compiled->shape == Shape::compound
                                          ? " has no active state in it"
                                          : " lacks one of its regions"));
      }
    }
  }

  void check_state(const Save::State& state, const CompiledState& compiled) {
    check_time(state.elapsed);
    check_cause(state.cause, compiled);
    const auto check_inner = [&](const Save::Command* saved, const CommandSpec& spec) {
      if (saved == nullptr) return;
      check_time(saved->elapsed);
      check_progress(saved->progress, saved->name);
      if (!saved->inner.empty() && spec.flow) {
        check_snapshot(*spec.flow, saved->inner.front(), findings_);
      }
    };
    const State& model = *compiled.model;
    if (model.command) check_inner(saved_command(state, *model.command), *model.command);
    for (std::size_t i = 0; i < model.with.size(); ++i) {
      check_inner(saved_with(state, model, i), model.with[i]);
    }
    if (model.exit_via) check_inner(saved_exit_via(state, model), *model.exit_via);
    if (state.covered && !state.suspended) impossible(name(compiled) + " is covered by nothing");
    if (!state.via) return;
    const Save::Via& via = *state.via;
    check_cause(via.cause, compiled);
    const std::vector<StateId> targets = find_all(via.targets);
    if (targets.size() != via.targets.size()) return;
    const Rule* rule = GracefulExits::find_rule(compiled, via, via.command.name, targets);
    const std::string how = via.command.name.empty() ? "" : " via " + via.command.name;
    if (rule == nullptr) {
      refuse(name(compiled) + " was being left" + how + ", but has no such transition");
    } else if (!how.empty()) {
      check_inner(&via.command, *rule->transition->via);
    }
  }

  void check_history(const SavedHistory& history) {
    const CompiledState* compiled = find(history.name);
    const std::vector<StateId> states = find_all(history.states);
    if (compiled != nullptr && states.size() == history.states.size() &&
        !Histories::could_record(*compiled, states)) {
      impossible(name(*compiled) + " is no history that could have recorded its states");
    }
  }

  std::vector<StateId> find_all(const std::vector<std::string>& names) {
    for (const std::string& each : names) find(each);
    return renames_.find_all(names);
  }

  static std::string name(const CompiledState& compiled) {
    return compiled.parent == nullptr ? "the flow" : in_quotes(compiled.name);
  }

  const Definition& flow_;
  Renames renames_;
  Findings& findings_;
  std::array<std::byte, 1024> buffer_;  // enough for most saves
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size(),
                                              std::pmr::new_delete_resource()};
};

}  // namespace

void check_snapshot(const Definition& flow, const Save& save, Findings& findings) {
  SnapshotCheck{flow, findings}.run(save);
}

}  // namespace sceneflow::detail
