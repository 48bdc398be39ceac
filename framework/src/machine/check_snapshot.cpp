#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "machine/departures.hpp"
#include "machine/history.hpp"
#include "machine/matching.hpp"
#include "machine/restore.hpp"

namespace sceneflow::detail {
namespace {

class SnapshotCheck {
  using Shape = Row::Shape;

 public:
  SnapshotCheck(const Definition& flow, Findings& findings)
      : flow_(flow), renames_(flow), findings_(findings) {}

  void run(const Save& save) {
    if (!is_of_this_flow(save)) return;
    if (!std::isfinite(save.time_scale) || save.time_scale < 0) {
      refuse("its time scale is negative or not finite");
    }
    check_time(save.time);
    for (const Save::HeldEvent& event : save.events) check_time(event.delay);
    std::vector<const Row*> rows{&flow_.table[root_state]};
    for (const Save::State& state : std::span{save.states}.subspan(1)) {
      rows.push_back(find(state.name));
    }
    for (const Save::History& history : save.histories) check_history(history);
    if (std::ranges::count(rows, nullptr) > 0) return;
    check_configuration(save.states, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) check_state(save.states[i], *rows[i]);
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

  const Row* find(const std::string& state) {
    const Row* row = renames_.find(state);
    if (row == nullptr) {
      refuse(flow_.index.unknown(state) + " (either it was renamed, and needs was(\"" + state +
             "\"), or the save is from another flow)");
    }
    return row;
  }

  void check_time(Duration time) {
    if (time < Duration::zero() || time > longest_saved_time) {
      refuse("a time is negative or over 100 years");
    }
  }

  void check_configuration(const std::vector<Save::State>& states,
                           const std::vector<const Row*>& rows) {
    std::unordered_map<const Row*, std::size_t> active_children{{rows[0], 0}};
    if (states[0].suspended) impossible("the flow itself is suspended");
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const Row& row = *rows[i];
      const bool suspended = states[i].suspended;
      const auto parent = active_children.find(row.parent);
      if (row.shape == Shape::history) return impossible(name(row) + " is a history");
      if (parent == active_children.end()) {
        return impossible(name(row) + " is there without its parent " + name(*row.parent));
      }
      if (row.parent->shape == Shape::compound ? parent->second > 0 : suspended) {
        return impossible(name(row) + " cannot be " + (suspended ? "suspended" : "active") +
                          " beside its siblings");
      }
      parent->second += suspended ? 0U : 1U;
      if (!active_children.emplace(&row, 0).second) {
        return impossible(name(row) + " is there twice");
      }
    }
    for (const Row* row : rows) {
      const auto is_state = [&](StateId id) { return flow_.table[id].shape != Shape::history; };
      const auto children = std::ranges::count_if(row->state->children, is_state);
      const auto needed = row->shape == Shape::compound ? 1 : static_cast<std::size_t>(children);
      if (active_children[row] != needed) {
        impossible(name(*row) + (row->shape == Shape::compound ? " has no active state in it"
                                                               : " lacks one of its regions"));
      }
    }
  }

  void check_state(const Save::State& state, const Row& row) {
    check_time(state.elapsed);
    const auto check_inner = [&](const Save::Command* saved, const CommandSpec& spec) {
      if (saved != nullptr && !saved->inner.empty() && spec.flow) {
        check_snapshot(*spec.flow, saved->inner.front(), findings_);
      }
    };
    const State& model = *row.state;
    if (model.command) check_inner(saved_command(state, *model.command), *model.command);
    for (std::size_t i = 0; i < model.with.size(); ++i) {
      check_inner(saved_with(state, model, i), model.with[i]);
    }
    if (!state.via) return;
    const Save::Via& via = *state.via;
    const std::vector<StateId> targets = find_all(via.targets);
    if (targets.size() != via.targets.size()) return;
    if (const Rule* rule = find_graceful_rule(row, via.trigger, via.command.name, targets)) {
      check_inner(&via.command, *rule->transition->via);
    } else {
      refuse(name(row) + " was being left via " + via.command.name +
             ", but has no such transition");
    }
  }

  void check_history(const Save::History& history) {
    const Row* row = find(history.name);
    const std::vector<StateId> states = find_all(history.states);
    if (row != nullptr && states.size() == history.states.size() && !could_record(*row, states)) {
      impossible(name(*row) + " is no history that could have recorded its states");
    }
  }

  std::vector<StateId> find_all(const std::vector<std::string>& names) {
    for (const std::string& each : names) find(each);
    return renames_.find_all(names);
  }

  static std::string name(const Row& row) {
    return row.parent == nullptr ? "the flow" : in_quotes(row.name);
  }

  const Definition& flow_;
  Renames renames_;
  Findings& findings_;
};

}  // namespace

void check_snapshot(const Definition& flow, const Save& save, Findings& findings) {
  SnapshotCheck{flow, findings}.run(save);
}

}  // namespace sceneflow::detail
