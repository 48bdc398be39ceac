#include <algorithm>
#include <unordered_map>

#include <sceneflow/detail/make_command.hpp>
#include <sceneflow/scripts.hpp>

#include "flow/walk.hpp"
#include "machine/actions.hpp"
#include "machine/state_node.hpp"
#include "machine/variables.hpp"
#include "quest/commands.hpp"
#include "quest/script_steps.hpp"

SCENEFLOW_BEGIN_COROUTINES

namespace sceneflow::detail {
namespace {

struct ScriptController {};

/// Runs the lines of a `script`. Each is one step, named by its key, and a line that waits has its
/// condition and its timer as steps inside that. Its actions come last in its step, with no wait
/// between, so no save can fall between them and the step's end.
class ScriptCommand final : public Command<ScriptController> {
  using Kind = Line::Kind;

 public:
  explicit ScriptCommand(std::shared_ptr<Lines> script) noexcept : script_(std::move(script)) {}

 private:
  Task run() override {
    flow_ = chart().definition();
    Async<> all = play_in_turn(script_->lines);
    co_await all;
    co_return success();
  }

  Async<> play_in_turn(const std::vector<Line>& lines) {
    for (const Line& line : lines) {
      Async<> one = play(line, false);
      co_await one;
    }
  }

  Async<> play(const Line& line, bool is_allowed) {
    if (line.kind == Kind::act || line.kind == Kind::fail) {
      const auto at_once = [&] {
        if (is_allowed || allows(line)) conclude(line, Cause{});
      };
      auto quick = step(*this, line.key, at_once);
      co_await quick;
    } else {
      const auto body = [&] { return perform(line, is_allowed); };
      Async<> waiting = step(*this, line.key, body);
      co_await waiting;
    }
    if (!goes_on()) co_await until_stopped();
  }

  Async<> perform(const Line& line, bool is_allowed) {
    if (!is_allowed) {
      Async<bool> asked = ask(line);
      is_allowed = co_await asked;
      if (!is_allowed) co_return;
    }
    if (line.kind == Kind::wait_for) {
      const Event event = co_await next(line.event.name);
      Cause cause;
      Access::impl(cause).event = &event;
      conclude(line, cause);
      co_return;
    }
    Async<> main = main_part_of(line);
    co_await main;
    conclude(line, Cause{});
  }

  Async<bool> ask(const Line& line) {
    bool holds = true;
    if (!line.guards.empty()) {
      const auto condition = [&] { return allows(line); };
      auto quick = step(*this, condition_step, condition);
      holds = co_await quick;
    }
    if (!goes_on()) co_await until_stopped();
    co_return holds;
  }

  Async<> main_part_of(const Line& line) {
    if (line.kind == Kind::run) return run_command(line);
    if (line.kind == Kind::wait) return pass_time(line);
    if (line.kind == Kind::skipped) return skipped(*this);
    return line.kind == Kind::sequence ? play_in_turn(line.lines) : play_together(line);
  }

  Async<> run_command(const Line& line) {
    const CommandSpec* spec = state_node().with_values(*current(line).command);
    if (spec == nullptr) co_return finish(expansion_fault());
    Handle command = spawn_from(*spec);
    Outcome outcome = co_await command;
    if (!outcome.ok()) finish(std::move(outcome));
  }

  Handle spawn_from(const CommandSpec& spec) {
    CommandNode& script = command_node_of(*this);
    CommandNode& line = owner_for(script);
    CommandNode& made = create_command(line.host(), spec);
    auto handle = Access::make<Handle>(made);
    made.start_at_once(line, Role::subcommand, ++script.spawned);
    return handle;
  }

  Async<> pass_time(const Line& line) {
    Duration delay = line.delay;
    if (line.delay_variable) {
      const auto read = [&] {
        return read_variable(chart(), current(line).delay_variable->id).whole;
      };
      auto quick = step(*this, delay_step, read);
      delay = Duration{co_await quick};
    }
    Async<> timer = step(*this, timer_step, delay);
    co_await timer;
  }

  /// A branch whose `if` does not hold takes no part, so it cannot win a race.
  Async<> play_together(const Line& line) {
    std::vector<Async<>> branches;
    for (const Line& branch : line.lines) {
      Async<bool> asked = ask(branch);
      const bool takes_part = co_await asked;
      if (takes_part) branches.push_back(play(branch, true));
    }
    if (branches.empty()) co_return;
    Outcome outcome = success();
    if (line.kind == Kind::all) {
      Task joined = all(branches);
      outcome = co_await joined;
    } else {
      Async<Winner> race = any(branches);
      Winner winner = co_await race;
      outcome = std::move(winner.outcome);
    }
    if (!outcome.ok()) finish(std::move(outcome));
  }

  // A fault of a guard or an action has gone to the state already, so the script only stops.

  bool allows(const Line& line) {
    if (!goes_on()) return false;
    for (const Guard& guard : current(line).guards) {
      if (command_node_of(*this).ending()) return false;
      const Enabled answer = ask_guard(chart(), Cause{}, {}, guard, *state_node().state());
      if (answer == Enabled::failed) command_node_of(*this).terminate();
      if (answer != Enabled::yes) return false;
    }
    return true;
  }

  void conclude(const Line& line, const Cause& cause) {
    if (!goes_on()) return;
    if (!run_actions(chart(), current(line).actions, *state_node().state(), cause)) {
      command_node_of(*this).terminate();
    } else if (line.kind == Kind::fail) {
      finish(fault(line.reason));
    }
  }

  /// A reload lets a script run on if it is the same. But the numbers of its variables and states
  /// are those of the new flow, so it looks its lines up there. Gives false if the script has
  /// ended, as an overlap does here if the new flow lacks it.
  bool goes_on() {
    CommandNode& node = command_node_of(*this);
    if (node.ending() || flow_ == chart().definition()) return !node.ending();
    flow_ = chart().definition();
    counterparts_.clear();
    const auto look = [this](const CommandSpec& spec) {
      if (spec.script && spec.script->content == script_->content) {
        pair_up(script_->lines, spec.script->lines);
      }
    };
    Walk{look}.state(*state_node().state()->compiled->model);
    if (counterparts_.empty()) Walk{look}.model(flow_->model);
    if (counterparts_.empty()) node.terminate();
    return !node.ending();
  }

  [[nodiscard]] const Line& current(const Line& line) const {
    return counterparts_.empty() ? line : *counterparts_.find(&line)->second;
  }

  void pair_up(const std::vector<Line>& own, const std::vector<Line>& reloaded) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      counterparts_[&own[i]] = &reloaded[i];
      pair_up(own[i].lines, reloaded[i].lines);
    }
  }

  [[nodiscard]] Chart& chart() const { return chart_of(command_node_of(*this)); }
  [[nodiscard]] StateNode& state_node() const {
    return static_cast<StateNode&>(Scope::around(command_node_of(*this)));
  }

  std::shared_ptr<const Lines> script_;
  SharedDefinition flow_;  // in which it has last looked its lines up
  std::unordered_map<const Line*, const Line*> counterparts_;
};

}  // namespace

CommandSpec script_command(std::vector<Line> lines) {
  using Arguments = std::tuple<std::shared_ptr<Lines>>;
  const auto script = std::make_shared<Lines>(Lines{std::move(lines)});
  CommandSpec spec = make_command<ScriptController, ScriptCommand>(script);
  spec.name = "script";
  spec.script = script;
  spec.equal = [](const Box& left, const Box& right) {
    return std::get<0>(*left.get<Arguments>())->content ==
           std::get<0>(*right.get<Arguments>())->content;
  };
  return spec;
}

bool is_script(const CommandType& type) noexcept {
  return type.id == command_type<ScriptCommand>.id;
}

}  // namespace sceneflow::detail

SCENEFLOW_END_COROUTINES
