#include "simulation/flows.hpp"

#include <algorithm>
#include <chrono>
#include <functional>

#include "simulation/actor.hpp"
#include "simulation/world.hpp"
#include "support/random_plan.hpp"

namespace simulation {

namespace {

using random_flows::one_in;
using random_flows::pick;
using random_flows::Plan;
using sceneflow::Cause;
using sceneflow::Random;
using State = sceneflow::StateBuilder<World>;

// Guards and actions are of one type each, which keeps this file quick to compile.
using Guard = std::function<bool(World&, const Cause&)>;
using Action = std::function<void(World&, const Cause&)>;

Action visiting(Place place) {
  return [place](World& world, const Cause& /*cause*/) { world.visit_or_throw(place); };
}

/// Notes that a rule is asked about a fault, which so has not been routed by an earlier one.
bool note_asked(World& world, const Cause& cause) {
  if (cause.outcome() != nullptr) world.audit.set_routed(cause.outcome()->reason(), false);
  return true;
}

/// The last guard of each rule.
bool note_taken(World& world, const Cause& cause) {
  if (cause.outcome() != nullptr) world.audit.set_routed(cause.outcome()->reason(), true);
  if (cause.event() != nullptr) world.note_delivered(*cause.event());
  return true;
}

bool random_guard(World& world, const Cause& cause) {
  world.visit(Place::guard);
  if (!world.is_asking() && world.is_unlucky()) {
    if (cause.event() != nullptr) world.note_delivered(*cause.event());  // it ends in this fault
    world.throw_fault("a guard");
  }
  return world.one_in(cause.event() != nullptr || cause.outcome() != nullptr ? 2 : 6);
}

double random_score(World& world, const Cause& cause) {
  note_asked(world, cause);
  world.visit(Place::score);
  if (!world.is_asking() && world.is_unlucky()) world.throw_fault("a score");
  note_taken(world, cause);
  return world.random.unit();
}

/// Makes a flow of a plan. All that belongs to a state follows from that state's own seeds.
class SceneWriter {
 public:
  SceneWriter(const Plan& root, Level level) : level_(level) {
    add(root, builder_, nullptr);
    for (const Entry& entry : entries_) add_rules(entry);
    add_last_rules(root);
  }

  Scene finish() { return {builder_.build().value(), states_, audited_, deferring_, endings_}; }

 private:
  struct Entry {
    const Plan* plan;
    const Plan* parent;
    State state;
  };

  void add(const Plan& plan, const State& state, const Plan* parent) {
    entries_.push_back({&plan, parent, state});
    Random random{plan.commands};
    const bool is_final = parent != nullptr && plan.children.empty() &&
                          one_in(random, parent == entries_.front().plan ? 16 : 4);
    if (is_final) state.final();
    const bool ends_flow = parent == nullptr || (is_final && parent == entries_.front().plan);
    if (ends_flow) add_interruption(state, is_final);
    if (ends_flow && is_final) endings_.push_back(plan.name);
    if (parent != nullptr) add_actions(plan.name, state);
    if (one_in(random, 5)) {
      state.with<Actor>(Part{.level = level_, .may_be_of_root = parent == nullptr});
    }
    if (parent != nullptr && one_in(random, 6)) state.exit_via<Actor>(Part{level_});
    if (parent != nullptr && one_in(random, 5)) {
      state.defer(level_ == Level::main ? deferred_event : inner_deferred_event);
      deferring_.push_back(plan.name);
    }
    if (plan.children.empty() || (parent != nullptr && plan.is(Plan::Kind::host))) return;
    for (const Plan& child : plan.children) add(child, make_state(state, child), &plan);
    if (parent != nullptr && one_in(random, 2)) {
      targets_.push_back(plan.name + " again");
      state.history(targets_.back(), one_in(random, 2) ? sceneflow::deep : sceneflow::shallow);
    }
  }

  State make_state(const State& above, const Plan& plan) {
    states_.push_back(plan.name);
    targets_.push_back(plan.name);
    if (plan.is(Plan::Kind::parallel)) return above.parallel(plan.name);
    if (plan.is(Plan::Kind::host)) {
      const Level level = level_ == Level::main    ? Level::inner
                          : level_ == Level::inner ? Level::deeper
                                                   : level_;
      const Scene inner = SceneWriter{plan, level}.finish();
      endings_.insert(endings_.end(), inner.endings.begin(), inner.endings.end());
      return above.state<sceneflow::RunFlow<World>>(plan.name, inner.flow);
    }
    // `apply_state<S>` needs a command that only one state runs.
    if (plan.name == "s1") return above.state<UpdatingActor>(plan.name, Part{level_});
    if (plan.commands % (plan.children.empty() ? 3 : 8) > 1) return above.state(plan.name);
    return above.state<Actor>(plan.name, Part{level_});
  }

  /// Tells the audit when the flow does not take events.
  void add_interruption(const State& state, bool is_final) {
    if (level_ > Level::inner) return;
    const bool is_inner = level_ == Level::inner;
    const Action note = [is_inner](World& world, const Cause& /*cause*/) {
      world.audit.interrupted(is_inner);
    };
    if (is_final || !is_inner) state.on_enter(note);
    state.on_exit(note);
  }

  /// A state without actions takes other paths of the engine. It has none in any edition.
  void add_actions(const std::string& name, const State& state) {
    if (name.back() == '3' || name.back() == '7') return;
    audited_.push_back(name);
    const std::string key = level_ == Level::main ? name : inner_key(name);
    const bool is_main = level_ <= Level::deeper;
    state.on_enter(Action{[=](World& world, const Cause&) { world.audit.entered(key, is_main); }});
    state.on_exit(Action{[=](World& world, const Cause&) { world.audit.exited(key, is_main); }});
    state.on_enter(visiting(Place::entry_action)).on_exit(visiting(Place::exit_action));
    state.on_suspend(visiting(Place::suspend_action)).on_resume(visiting(Place::resume_action));
  }

  [[nodiscard]] std::string inner_key(const std::string& name) const {
    return entries_.front().plan->name + '/' + name;
  }

  void add_rules(const Entry& entry) {
    Random random{entry.plan->rules};
    const State& state = entry.state;
    if (one_in(random, 2)) state.on(pick(random, event_names)).when(Guard{note_taken}).pop();
    for (int left = random.between(2, 5); left > 0; --left) {
      const int trigger = random.between(entry.parent == nullptr ? 2 : 0, 10);
      if (trigger <= 2) {
        const auto rule = trigger == 0   ? state.on_success()
                          : trigger == 1 ? state.then()
                                         : state.on_fault();
        complete(rule.when(Guard{note_asked}), entry, random);
      } else if (trigger == 3) {
        complete(state.after(std::chrono::milliseconds{50 * random.between(0, 4)}), entry, random);
      } else if (trigger == 4) {
        complete(state.when(Guard{random_guard}), entry, random);
      } else {
        complete(state.on(pick(random, event_names)), entry, random);
      }
    }
  }

  /// What no other rule has taken comes to these.
  void add_last_rules(const Plan& root) {
    if (root.rules % 4 != 0) {
      builder_.on_fault().when(Guard{note_taken}).to(root.children.back().name);
    }
    const Guard climbs_on = [](World& world, const Cause& cause) {
      return !note_asked(world, cause);
    };
    builder_.on_fault().when(climbs_on).stay();
    const Guard passes_by = [level = level_](World& world, const Cause& cause) {
      const auto* ticket = cause.event<Ticket>();
      if (ticket != nullptr && ticket->level == level) world.audit.delivered(ticket->id);
      return false;
    };
    builder_.on("*").when(passes_by).stay();
  }

  template <class Rule>
  void complete(Rule rule, const Entry& source, Random& random) {
    if (one_in(random, 3)) rule = rule.when(Guard{random_guard});
    rule = rule.when(Guard{note_taken});
    if (one_in(random, 3)) rule = rule.act(visiting(Place::transition_action));
    if (one_in(random, 8)) rule = rule.reenter();
    if (one_in(random, 8)) rule = rule.consume();
    if (one_in(random, 6)) {
      rule = rule.template via<Actor>(
          Part{.level = level_, .may_be_of_root = source.parent == nullptr});
    }

    const int move = random.between(0, 11);
    const std::string& target = pick(random, targets_);
    const std::string& other = pick(random, targets_);
    const bool takes_turns = source.parent != nullptr && !is_parallel(*source.parent);
    const Plan* sibling = takes_turns ? &pick(random, source.parent->children) : source.plan;
    if (move > 6 && one_in(random, 5)) rule = rule.template overlap<Actor>(Part{level_});
    const bool stacks = move <= 4 && sibling != source.plan;
    if (move == 0) {
      rule.stay();
    } else if (stacks && move < 4) {
      (move == 3 ? rule.keep_running() : rule).push(sibling->name);
      pushed_over_.push_back(source.plan);
    } else if (move == 6 && may_pop_to_last_pushed_over(*source.plan)) {
      rule.pop_to(pushed_over_.back()->name);
    } else if (move == 5 || move == 6) {
      rule.pop();
    } else if (stacks) {
      rule.replace(sibling->name);
    } else if (move == 7 && takes_turns) {
      rule.back();
    } else if (move == 8) {
      rule.to_best({{target, &random_score}, {other, &random_score}});
    } else if (move == 9) {
      rule.to_random({{target, 2}, {other, 1}});
    } else {
      rule.to(target);
    }
  }

  [[nodiscard]] bool may_pop_to_last_pushed_over(const Plan& source) const {
    return !pushed_over_.empty() && !holds(*pushed_over_.back(), source);
  }

  [[nodiscard]] static bool holds(const Plan& outer, const Plan& inner) {
    return &outer == &inner || std::ranges::any_of(outer.children, [&](const Plan& child) {
      return holds(child, inner);
    });
  }

  [[nodiscard]] static bool is_parallel(const Plan& plan) { return plan.is(Plan::Kind::parallel); }

  Level level_;
  sceneflow::FlowBuilder<World> builder_;
  std::vector<Entry> entries_;
  std::vector<const Plan*> pushed_over_;
  std::vector<std::string> states_;
  std::vector<std::string> targets_;
  std::vector<std::string> audited_;
  std::vector<std::string> deferring_;
  std::vector<std::string> endings_;
};

Plan grown_plan(Random& random, int states) {
  Plan root{"", Plan::Kind::ordinary, random(), random(), {}};
  for (int i = 0; i < states; ++i) random_flows::grow(root, random, 's' + std::to_string(i));
  return root;
}

void edit(Plan& root, Random& random, const std::string& new_name) {
  const std::vector<Plan*> all = random_flows::flatten(root);
  Plan& plan = *pick(random, all);
  const int kind = random.between(0, 3);
  if (kind == 0) plan.commands = random();
  if (kind == 1) plan.rules = random();
  if (kind == 2 && plan.children.size() > 1) plan.children.erase(plan.children.begin());
  if (kind == 3) random_flows::grow(root, random, new_name);
}

}  // namespace

Scene make_scene(std::uint64_t seed, int edition) {
  Random random{seed};
  Plan plan = grown_plan(random, random.between(3, 12));
  for (int i = 0; i < 3 * edition; ++i) edit(plan, random, 'n' + std::to_string(i));
  return SceneWriter{plan, Level::main}.finish();
}

sceneflow::Flow<World> make_side_flow(std::uint64_t seed, Level level) {
  Random random{seed};
  return SceneWriter{grown_plan(random, 3), level}.finish().flow;
}

}  // namespace simulation
