#include "files/yaml/transitions.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "files/common/vocabulary.hpp"
#include "files/yaml/actions.hpp"
#include "files/yaml/commands.hpp"
#include "files/yaml/keys.hpp"
#include "files/yaml/values.hpp"

namespace sceneflow::detail {
namespace {

class YamlTransitionReader {
 public:
  YamlTransitionReader(ReadContext& context, std::vector<Transition>& transitions)
      : context_(context), values_(context), actions_(context), transitions_(transitions) {}

  void read(Trigger trigger, const Args& entry) {
    if (trigger == Trigger::event) {
      read_cases(trigger, entry, "a map from events to transitions, such as {quit: over}");
    } else if (trigger == Trigger::after) {
      read_cases(trigger, entry, "a map from durations to transitions, such as {60s: lost}");
    } else if (trigger == Trigger::when) {
      read_cases(trigger, entry, "a map from guards to transitions, such as {is_dead: lost}");
    } else {
      read_alternatives(trigger, entry);
    }
  }

 private:
  void read_cases(Trigger trigger, const Args& value, std::string_view wanted) {
    for (const Args& entry : values_.entries(value, wanted)) read_alternatives(trigger, entry);
  }

  void read_alternatives(Trigger trigger, const Args& entry) {
    const Token key = YamlValues::key_of(entry);
    if (entry.is_list() && entry.empty()) values_.report_mismatch(entry, "at least one transition");
    for (const Args& item : YamlValues::one_or_many(entry)) {
      Transition transition =
          context_.transition(trigger, entry.is_list() ? node_of(item).place : key.place);
      if (trigger == Trigger::event) transition.events.push_back(context_.event(key));
      if (trigger == Trigger::after) {
        transition.delay_variable = context_.delay_variable(key);
        if (!transition.delay_variable) transition.delay = context_.duration(key);
      }
      if (trigger == Trigger::when) transition.guards.push_back(actions_.guard(key));
      if (item.is_map()) {
        const std::vector<Args> parts =
            values_.known_entries(item, transition_keys, "a transition");
        for (const Args& part : parts) read_part(part, transition);
        transition.actions = actions_.actions_among(parts);
      } else if (auto target = values_.name(item, "a target, or {} to stay")) {
        transition.move = Move::to;
        transition.targets.push_back(context_.target(std::move(*target)));
      }
      transitions_.push_back(std::move(transition));
    }
  }

  void read_part(const Args& part, Transition& transition) {
    const std::string_view key = part.key();
    if (const std::optional<Move> move = value_for(move_names, key)) {
      read_move(*move, part, transition);
    } else if (key == "if") {
      std::ranges::move(actions_.guards(part), std::back_inserter(transition.guards));
    } else if (key == "via" || key == "overlap") {
      (key == "via" ? transition.via : transition.overlap) =
          YamlCommands{context_}.command(part, ReadContext::Role::brief);
    } else if (key == "reenter") {
      transition.reenter = values_.flag(part);
    } else if (key == "consume") {
      transition.consume = values_.flag(part);
    } else if (key == "keep_running") {
      transition.keep_running = values_.flag(part);
    }
  }

  void read_move(Move move, const Args& part, Transition& transition) {
    const bool is_flag = move == Move::pop || move == Move::back || move == Move::skip;
    if (is_flag && !values_.flag(part)) return;
    if (transition.move != Move::stay) {
      context_.findings.error(key_node_of(part).place,
                              in_quotes(part.key()) + " cannot stand beside " +
                                  in_quotes(keyword_for(move_names, transition.move)) +
                                  "; a transition makes one move");
      return;
    }
    const std::size_t errors = context_.findings.error_count();
    if (!is_flag) transition.targets = read_targets(move, part);
    // After an error in the targets the move is left out, to avoid a second error for having none.
    if (!transition.targets.empty() || context_.findings.error_count() == errors) {
      transition.move = move;
    }
  }

  std::vector<Target> read_targets(Move move, const Args& part) {
    std::vector<Target> targets;
    if (move == Move::to) {
      for (Token& state : values_.names(part, "a state's name")) {
        targets.push_back(context_.target(std::move(state)));
      }
    } else if (has_one_target(move)) {
      if (auto state = values_.name(part, "a state's name")) {
        targets.push_back(context_.target(std::move(*state)));
      }
    } else {
      const bool scored = move == Move::best;
      for (const Args& choice : values_.entries(
               part, scored ? "a map from states to scores" : "a map from states to weights")) {
        Target& target = targets.emplace_back(context_.target(YamlValues::key_of(choice)));
        const auto text = values_.name(choice, scored ? "a score's name" : "a weight");
        if (text && scored) read_score(*text, target);
        if (text && !scored) target.weight = context_.weight(*text);
      }
    }
    return targets;
  }

  void read_score(const Token& text, Target& target) {
    // One word may be a variable, and `near-far` a difference, which `compile` finds out.
    const bool has_spaces = text.name.find(' ') != std::string::npos;
    const bool is_name = context_.has_score(text.name)
                             ? !is_one_word(text.name)
                             : has_spaces && is_only_words(text.name, context_.variable_names());
    if (context_.is_version_2() && !is_name) {
      target.expression = context_.expression(text);
    } else {
      target.score = context_.score(text);
    }
  }

  ReadContext& context_;
  YamlValues values_;
  YamlActions actions_;
  std::vector<Transition>& transitions_;
};

/// The map that was probably meant by "pop" or "push menu". Empty for any other text.
std::string as_move_map(const std::string& text) {
  if (text == "pop" || text == "back" || text == "skip") return '{' + text + ": true}";
  for (const std::string word : {"push", "replace", "pop_to"}) {
    if (text.starts_with(word + ' ')) return '{' + word + ':' + text.substr(word.size()) + '}';
  }
  return {};
}

}  // namespace

void explain_yaml_moves(ReadContext& context) {
  std::unordered_set<std::string_view> names;
  for (const State& state : context.model.states) names.insert(state.name);
  for (State& state : context.model.states) {
    for (Transition& transition : state.transitions) {
      if (transition.move != Move::to || transition.targets.size() != 1) continue;
      const Reference& target = transition.targets.front().state;
      const std::string meant = names.contains(target.name) ? "" : as_move_map(target.name);
      if (meant.empty()) continue;
      context.findings.error(target.place, "there is no state " + in_quotes(target.name) +
                                               "; for that move, write " + meant);
      transition.targets.clear();
      transition.move = Move::stay;
    }
  }
}

void read_yaml_transitions(const Args& entry, ReadContext& context,
                           std::vector<Transition>& transitions) {
  if (const std::optional<Trigger> trigger = value_for(trigger_names, entry.key())) {
    YamlTransitionReader{context, transitions}.read(*trigger, entry);
  }
}

}  // namespace sceneflow::detail
